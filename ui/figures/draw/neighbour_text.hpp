#pragma once

#include <QString>

#include "core/pattern/pattern_space.hpp"
#include "ui/figures/export/table.hpp"

// How figures name neighbours, and the pixels that a number was measured on. Offsets are in pixels.
namespace lbpw::figures {

/// "(−1, 2)", "(−1, 2, 1)" in a neighbourhood with time, "(−4, 8) above, scale 4" or "ring 2 edge, scale 1".
QString neighbourText(const Neighbour& neighbour, const Neighbourhood& neighbourhood);
QString neighboursText(const Structure& structure, const Neighbourhood& neighbourhood);
/// The offset and, in the wide pool, a sentence on when the bit is 1, with its threshold if the space has them.
QString neighbourTip(const Neighbour& neighbour, const PatternSpace& space);
/// "Sign", "Edge" and so on.
QString kindTitle(BitKind kind);
/// "Grey", "Red–green" or "Yellow–blue".
QString channelTitle(Channel channel);
/// "t − 1", "t" or "t + 1".
QString frameText(int dt);
/// "z − 1", "z" or "z + 1".
QString sectionText(int dz);

/// dx, dy and dt; with `wide` also the scale, kind and channel. Each column starts with `prefix`.
void addNeighbourColumns(Table& table, bool wide, const std::string& prefix = {});
void addNeighbourCells(std::vector<Cell>& row, const std::optional<Neighbour>& neighbour, bool wide);

/// What structure number `index` describes: "the whole sample, at full size" or "level 0, at ¼ size".
QString patchText(const PatternSpace& space, int index);
/// "Measured on level 0, at ¼ size, in `samples`."
QString measuredText(const PatternSpace& space, int index, const QString& samples);

}  // namespace lbpw::figures
