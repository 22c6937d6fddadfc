#include "core/features/methods/glcm_kernel.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/features/methods/glcm_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {

/// Adds 1 to `table` at the number whose digits in base `side` are the pixel's level and then its neighbours'.
template <class Place, int kNeighbours>
HWY_INLINE void countTuples(const cv::Mat& levels, const cv::Rect& area, Place side, const cv::Point* offsets,
                            int* HWY_RESTRICT table) {
  std::vector<Place> buffer(area.width);
  Place* HWY_RESTRICT places = buffer.data();
  const int width = area.width;
  for (int y = area.y; y < area.br().y; ++y) {
    const auto rowAt = [&](cv::Point offset) { return levels.ptr<std::uint16_t>(y + offset.y) + area.x + offset.x; };
    const std::uint16_t* centre = rowAt({});
    const std::uint16_t* first = rowAt(offsets[0]);
    const std::uint16_t* last = rowAt(offsets[kNeighbours - 1]);
    for (int x = 0; x < width; ++x) {
      const auto pair = Place(centre[x] * side + first[x]);
      places[x] = kNeighbours == 1 ? pair : Place(pair * side + last[x]);
    }
    // From four parts of the row in turn: adjacent pixels often count in one cell, and would wait for each other.
    const int part = width / 4;
    for (int x = 0; x < part; ++x) {
      ++table[places[x]];
      ++table[places[x + part]];
      ++table[places[x + 2 * part]];
      ++table[places[x + 3 * part]];
    }
    for (int x = 4 * part; x < width; ++x) ++table[places[x]];
  }
}

void countCooccurrences(const cv::Mat& levels, const cv::Rect& area, int side, const cv::Point* offsets,
                        int* HWY_RESTRICT first, int* HWY_RESTRICT second) {
  // Counting is nearly all of the work. While the table is small, one count of a triple serves both pairs.
  const int cells = side * side * side;
  if (cells > 1 << 16 || cells > 4 * area.area()) {
    countTuples<std::uint32_t, 1>(levels, area, side, offsets, first);
    countTuples<std::uint32_t, 1>(levels, area, side, offsets + 1, second);
    return;
  }
  std::vector<int> triples(cells);
  countTuples<std::uint16_t, 2>(levels, area, std::uint16_t(side), offsets, triples.data());
  for (int centre = 0; centre < side; ++centre) {
    for (int near = 0; near < side; ++near) {
      const int* HWY_RESTRICT row = &triples[(centre * side + near) * side];
      int sum = 0;
      for (int other = 0; other < side; ++other) {
        sum += row[other];
        second[centre * side + other] += row[other];
      }
      first[centre * side + near] = sum;
    }
  }
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(countCooccurrences);

std::array<cv::Mat, 2> cooccurrences(const cv::Mat& levels, const cv::Rect& area, int side,
                                     const std::array<cv::Point, 2>& offsets) {
  std::array<cv::Mat, 2> counts{cv::Mat::zeros(side, side, CV_32S), cv::Mat::zeros(side, side, CV_32S)};
  HWY_DYNAMIC_DISPATCH(countCooccurrences)
  (levels, area, side, offsets.data(), counts[0].ptr<int>(), counts[1].ptr<int>());
  return counts;
}

}  // namespace lbpw
#endif
