#pragma once

#include "core/pattern/pattern_space.hpp"
#include "ui/figures/draw/panel_flow.hpp"

// One structure of any neighbourhood: a Grid for a square pool, TestTiles for the wide one.
namespace lbpw::figures {

Slot structureSlot(const Neighbourhood& neighbourhood, std::size_t bits, bool labels);

struct StructureLook {
  bool labels = false;  ///< Of frames, in the slot's margins, and of wide tests.
  /// Of a square pool's cells; if absent, blue.
  std::function<QColor(const Neighbour&)> fill;
  /// In place of the numbers. Where its bit is 1 a neighbour is white, and else black; a wide test is else faded.
  std::optional<std::uint32_t> code;
};

/// In the middle of `box`, with its neighbours numbered from 1.
void drawStructure(Canvas& canvas, const QRectF& box, const Neighbourhood& neighbourhood, const Structure& structure,
                   const StructureLook& how = {});
/// A GridCell for each place in a drawing with labels: every candidate of a square pool, and a wide structure's own
/// tests.
void addStructureParts(Canvas& canvas, const QRectF& box, int panel, const PatternSpace& space,
                       const Structure& structure, const std::function<QString(const Neighbour&)>& describe);

}  // namespace lbpw::figures
