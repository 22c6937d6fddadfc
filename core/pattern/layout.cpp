#include "core/pattern/layout.hpp"

#include <array>
#include <map>
#include <mutex>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

constexpr int kMostPatches = 256;
constexpr std::array<float, 3> kLevelWeights{2.4F, 1.2F, 1.0F};

std::vector<Patch> pyramidPatches() {
  std::vector<Patch> patches;
  for (int level = 0; level < 3; ++level) {
    const int cells = 1 << level;
    for (int shifted = 0; shifted < 2; ++shifted) {
      const auto extent = [&](int cell) { return Extent{2 * cell + shifted, 2 * cell + shifted + 2, 2 * cells}; };
      for (int row = 0; row < cells - shifted; ++row) {
        for (int column = 0; column < cells - shifted; ++column) {
          const std::string name = level == 0 ? "level 0"
                                              : fmt::format("level {}{}, row {}, column {}", level,
                                                            shifted != 0 ? " shifted" : "", row + 1, column + 1);
          patches.push_back({extent(column), extent(row), {}, 4 / cells, kLevelWeights[level], name});
        }
      }
    }
  }
  return patches;
}

std::vector<Patch> gridPatches(int rows, int columns, int slices) {
  std::vector<Patch> grid;
  for (int slice = 0; slice < slices; ++slice) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        std::vector<std::string> words;
        if (slices > 1) words.push_back(fmt::format("time slice {}", slice + 1));
        if (rows * columns > 1) words.push_back(fmt::format("row {}, column {}", row + 1, column + 1));
        if (words.empty()) words.emplace_back("whole sample");
        grid.push_back({{column, column + 1, columns},
                        {row, row + 1, rows},
                        {slice, slice + 1, slices},
                        1,
                        1,
                        fmt::to_string(fmt::join(words, ", "))});
      }
    }
  }
  return grid;
}

/// The first centre and the number of centres.
std::pair<int, int> centresAlong(const Extent& extent, int length, int margin) {
  const std::int64_t centres = std::max(0, length - 2 * margin);
  const int first = int(centres * extent.from / extent.parts);
  return {margin + first, int(centres * extent.to / extent.parts) - first};
}

}  // namespace

const std::vector<Patch>& Layout::patches() const {
  // Asked for with every sample, so each layout's are made once.
  static std::mutex mutex;
  static std::map<std::tuple<bool, int, int, int>, std::vector<Patch>> known;
  const std::scoped_lock lock(mutex);
  std::vector<Patch>& all = known[{pyramid, rows, columns, slices}];
  if (all.empty()) all = pyramid ? pyramidPatches() : gridPatches(rows, columns, slices);
  return all;
}

std::string Layout::name() const {
  if (pyramid) return "pyramid";
  if (rows * columns == 1) return slices == 1 ? "whole" : fmt::format("{}t", slices);
  return slices == 1 ? fmt::format("{}x{}", rows, columns) : fmt::format("{}x{}x{}t", rows, columns, slices);
}

Layout Layout::parse(std::string_view name) {
  const std::string plain = plainName(name);
  if (plain == "whole") return {};
  if (plain == "pyramid") return {.pyramid = true};
  const auto refusal = [&] {
    return Error(
        "\"{}\" is not a layout. Use whole, pyramid, a grid such as 3x4, time slices such as 2t, or both as 3x4x2t, "
        "with at most {} patches.",
        name, kMostPatches);
  };
  const auto count = [&](std::string_view digits) {
    const int value = numberIn<int>(digits).value_or(0);
    if (value < 1 || value > kMostPatches) throw refusal();
    return value;
  };
  std::vector<std::string> parts = splitAt(plain, 'x');
  Layout layout;
  if (parts.back().ends_with('t')) {
    parts.back().pop_back();
    layout.slices = count(parts.back());
    parts.pop_back();
  }
  if (!parts.empty()) {
    if (parts.size() != 2) throw refusal();
    layout.rows = count(parts[0]);
    layout.columns = count(parts[1]);
  }
  if (layout.rows * layout.columns * layout.slices > kMostPatches) throw refusal();
  return layout;
}

Box centresOf(const Patch& patch, const Shape& shape, int margin, int timeMargin) {
  const auto [x, width] = centresAlong(patch.x, shape.width / patch.shrink, margin);
  const auto [y, height] = centresAlong(patch.y, shape.height / patch.shrink, margin);
  const auto [t, frames] = centresAlong(patch.t, shape.frames, timeMargin);
  return {x, y, t, width, height, frames};
}

Shape leastShape(const Layout& layout, int margin, int timeMargin) {
  Shape least{1, 1, 1};
  const auto length = [](const Extent& extent, int edge) {
    return extent.parts / (extent.to - extent.from) + 2 * edge;
  };
  for (const Patch& patch : layout.patches()) {
    least.width = std::max(least.width, length(patch.x, margin) * patch.shrink);
    least.height = std::max(least.height, length(patch.y, margin) * patch.shrink);
    least.frames = std::max(least.frames, length(patch.t, timeMargin));
  }
  return least;
}

}  // namespace lbpw
