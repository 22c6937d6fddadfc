#include "core/pattern/tiling.hpp"

#include <algorithm>
#include <map>

namespace lbpw {

void forEachTile(const Planes& planes, const Box& centres, const Neighbourhood& margin, const Job& job,
                 const std::function<void(Tile&)>& visit, int tileCentres) {
  if (centres.volume() == 0) return;
  thread_local Tile kept;
  Tile tile = std::move(kept);  // A visitor may tile too.
  // A wide margin is copied with every tile, so its tiles are squarer.
  const int width = std::min(centres.width, tileCentres / std::clamp(8 * margin.radius, 24, 96));
  const int height = std::min(centres.height, tileCentres / width);
  const int frames = std::max(1, tileCentres / (width * height));
  for (int t = 0; t < centres.frames; t += frames) {
    for (int y = 0; y < centres.height; y += height) {
      job.throwIfCancelled();
      for (int x = 0; x < centres.width; x += width) {
        tile.load(planes,
                  {centres.x + x, centres.y + y, centres.t + t, std::min(width, centres.width - x),
                   std::min(height, centres.height - y), std::min(frames, centres.frames - t)},
                  margin);
        if (tile.countedCentres() > 0) visit(tile);
      }
    }
  }
  kept = std::move(tile);
}

void forEachPatchBox(const Media& media, const Layout& layout, const Neighbourhood& margin, const PatchFilter& wanted,
                     const std::function<void(int patch, const Planes&, const Box&)>& visit) {
  const std::vector<Patch>& patches = layout.patches();
  media.forEachRun(2 * margin.timeRadius, [&](const Picture& run, int firstFrame) {
    std::map<int, Planes> shrunk;
    for (int index = 0; index < int(patches.size()); ++index) {
      if (!wanted(index)) continue;
      const Patch& patch = patches[index];
      Box box = centresOf(patch, media.shape(), margin.radius, margin.timeRadius);
      const int end = std::min(box.t + box.frames - firstFrame, int(run.frames.size()) - margin.timeRadius);
      box.t = std::max(box.t - firstFrame, margin.timeRadius);
      box.frames = end - box.t;
      if (box.frames <= 0 || box.volume() == 0) continue;
      visit(index, shrunk.try_emplace(patch.shrink, run, margin, patch.shrink).first->second, box);
    }
  });
}

void forEachPatchTile(const Media& media, const Layout& layout, const Neighbourhood& margin, const PatchFilter& wanted,
                      const Job& job, const std::function<void(int patch, Tile&)>& visit, int tileCentres) {
  forEachPatchBox(media, layout, margin, wanted, [&](int patch, const Planes& planes, const Box& box) {
    forEachTile(
        planes, box, margin, job, [&](Tile& tile) { visit(patch, tile); }, tileCentres);
  });
}

}  // namespace lbpw
