#pragma once

#include <functional>

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/pattern/tile.hpp"

namespace lbpw {

// The centres in a tile, so that it stays in the cache: where codes are bytes, and where they are blended in floats.
constexpr int kByteTileCentres = 24 * 1024;
constexpr int kBlendedTileCentres = 8 * 1024;

/// Covers `centres` with tiles, one at a time, leaving out those of which the mask leaves nothing.
void forEachTile(const Planes& planes, const Box& centres, const Neighbourhood& margin, const Job& job,
                 const std::function<void(Tile&)>& visit, int tileCentres = kByteTileCentres);

using PatchFilter = std::function<bool(int patch)>;
inline bool everyPatch(int /*patch*/) { return true; }

/// Visits the centres of every patch that is `wanted`, as a box of the planes that they are in: a run of the sample,
/// shrunk as the patch asks. A long clip is streamed, and gives a patch several boxes.
void forEachPatchBox(const Media& media, const Layout& layout, const Neighbourhood& margin, const PatchFilter& wanted,
                     const std::function<void(int patch, const Planes&, const Box&)>& visit);

/// `forEachTile` for each box of `forEachPatchBox`.
void forEachPatchTile(const Media& media, const Layout& layout, const Neighbourhood& margin, const PatchFilter& wanted,
                      const Job& job, const std::function<void(int patch, Tile&)>& visit,
                      int tileCentres = kByteTileCentres);

}  // namespace lbpw
