#include "core/features/dense/depth_features.hpp"

#include <array>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/features/dense/filter_bank.hpp"

namespace lbpw {
namespace {

/// A scale's cells are 2^scale pixels wide.
constexpr int kDepthScales = 3;
constexpr int kCodeScales = 2;
/// σ in cells.
constexpr double kNearWindow = 1.6;
constexpr double kWideWindow = 3.2;

/// [1 2 1] / 4
cv::Mat meanInDepth(const cv::Mat& below, const cv::Mat& own, const cv::Mat& above) {
  cv::Mat mean;
  cv::addWeighted(below + above, 0.25, own, 0.5, 0, mean);
  return mean;
}

/// A pyramid in space that keeps every section. Scale 0 has the cells of scale 1, and is not smoothed in depth.
cv::Mat levelInSpace(Column& column, int scale, int section) {
  const auto make = [&](int at) -> FeatureMaps {
    if (scale == 0) {
      const Picture part = column.part(at);
      return {resampled(toLevels(part, part.frames.front()), part.frames.front().size() / 2)};
    }
    const int step = column.scale().sectionsIn(1 << (scale - 1));
    const auto finer = [&](int offset) { return levelInSpace(column, scale - 1, at + offset); };
    const cv::Mat level = step == 0 ? finer(0) : meanInDepth(finer(-step), finer(0), finer(step));
    return {scale == 1 ? level : resampled(level, level.size() / 2)};
  };
  return column.kept(Column::Kind::Level, scale, section, 2 * column.scale().stepFor(2 << scale), make).front();
}

/// Those of the section below, its own, and that above, a cell's width away.
std::array<cv::Mat, 3> levelsAround(Column& column, int scale, int section) {
  const int step = column.scale().stepFor(1 << scale);
  return {levelInSpace(column, scale, section - step), levelInSpace(column, scale, section),
          levelInSpace(column, scale, section + step)};
}

/// A plane's neighbours in it.
class ShiftedPlane {
 public:
  explicit ShiftedPlane(const cv::Mat& plane) : size_(plane.size()) {
    cv::copyMakeBorder(plane, padded_, 1, 1, 1, 1, cv::BORDER_REFLECT_101);
  }
  cv::Mat operator()(cv::Point step) const { return padded_(cv::Rect(step + cv::Point(1, 1), size_)); }

 private:
  cv::Size size_;
  cv::Mat padded_;
};

/// The structure tensor's xx, yy, zz, xy, xz and yz, pooled in the plane. A square is the mean of those of the two
/// one-sided differences, which the mirror at a volume's ends does not cancel.
FeatureMaps tensorInSpace(Column& column, int scale, int section) {
  const auto make = [&](int at) {
    const auto [below, own, above] = levelsAround(column, scale, at);
    const ShiftedPlane beside(own);
    const std::array<std::array<cv::Mat, 2>, 3> sides{
        {{beside({-1, 0}), beside({1, 0})}, {beside({0, -1}), beside({0, 1})}, {below, above}}};
    FeatureMaps tensor, slopes;
    for (const auto& [before, after] : sides) {
      const cv::Mat back = own - before;
      const cv::Mat forth = after - own;
      tensor.emplace_back(back.mul(back, 0.5) + forth.mul(forth, 0.5));
      slopes.emplace_back(after - before);
    }
    for (const auto& [one, other] : {std::pair(0, 1), std::pair(0, 2), std::pair(1, 2)})
      tensor.emplace_back(slopes[one].mul(slopes[other], 0.25));
    return scale == 1 ? blurred(resampled(tensor, own.size() / 2), kNearWindow / 2) : blurred(tensor, kNearWindow);
  };
  return column.kept(Column::Kind::Tensor, scale, section, column.scale().stepFor(1 << scale), make);
}

/// The share of the trace that lies in depth; the second and third invariants, scaled to be 1 for a ball, of which a
/// plate has neither and a rod only the second; and the fourth root of zz.
FeatureMaps shapesOfTensor(const FeatureMaps& tensor) {
  constexpr float kFlat = 0.1F;  // In squared levels.
  FeatureMaps shapes(4);
  for (cv::Mat& plane : shapes) plane.create(tensor.front().size(), CV_32F);
  for (std::size_t cell = 0; cell < tensor.front().total(); ++cell) {
    const auto raw = [&](int entry) { return tensor[entry].ptr<float>()[cell]; };
    const float scale = 1 / (raw(0) + raw(1) + raw(2) + kFlat);
    const float xx = raw(0) * scale, yy = raw(1) * scale, zz = raw(2) * scale;
    const float xy = raw(3) * scale, xz = raw(4) * scale, yz = raw(5) * scale;
    shapes[0].ptr<float>()[cell] = zz;
    shapes[1].ptr<float>()[cell] = 3 * (xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz);
    shapes[2].ptr<float>()[cell] = 27 * (xx * yy * zz + 2 * xy * xz * yz - xx * yz * yz - yy * xz * xz - zz * xy * xy);
    shapes[3].ptr<float>()[cell] = std::sqrt(std::sqrt(raw(2)));
  }
  return shapes;
}

/// The three counts of `depthCodes` for each cell.
FeatureMaps codeCountsOf(const std::array<cv::Mat, 3>& levels) {
  const std::array<cv::Point, 8> ring{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  const cv::Mat& centre = levels[1];
  std::array<FeatureMaps, 3> bits;
  for (std::size_t layer = 0; layer < bits.size(); ++layer) {
    const ShiftedPlane beside(levels[layer]);
    bits[layer] = mapped(ring, [&](cv::Point step) { return cv::Mat((beside(step) > centre) & 1); });
  }
  FeatureMaps counts{cv::Mat::zeros(centre.size(), CV_8U), cv::Mat::zeros(centre.size(), CV_8U),
                     ((levels[0] > centre) == (levels[2] > centre)) & 1};
  for (std::size_t place = 0; place < ring.size(); ++place) {
    for (const int layer : {0, 2}) counts[0] += bits[layer][place] ^ bits[1][place];
    for (const FeatureMaps& layer : bits) counts[1] += layer[place] ^ layer[(place + 1) % ring.size()];
  }
  for (cv::Mat& count : counts) count.convertTo(count, CV_32F);
  return counts;
}

cv::Size shapeGridOf(Column& column, int section) { return levelInSpace(column, 1, section).size(); }

}  // namespace

FeatureMaps depthFilters(Column& column, int section) {
  FeatureMaps found;
  for (int scale = 1; scale <= kDepthScales; ++scale) {
    const auto [below, own, above] = levelsAround(column, scale, section);
    append(found, {blurred(below + above - 2 * own, 0.8), cv::abs(blurred(above - below, 0.8))});
    const int step = column.scale().stepFor(1 << scale);
    const auto tensorAt = [&](int offset) { return tensorInSpace(column, scale, section + offset); };
    const std::array tensors{tensorAt(-step), tensorAt(0), tensorAt(step)};
    const FeatureMaps pooled = mapped(indicesBelow(tensors[1].size()), [&](int entry) {
      return meanInDepth(tensors[0][entry], tensors[1][entry], tensors[2][entry]);
    });
    append(found, shapesOfTensor(pooled));
    append(found, shapesOfTensor(blurred(pooled, kWideWindow)));
  }
  return resampled(found, shapeGridOf(column, section));
}

std::vector<int> depthFilterScales() {
  std::vector<int> scales;
  for (int scale = 1; scale <= kDepthScales; ++scale) {
    scales.insert(scales.end(), 6, scale);
    scales.insert(scales.end(), 4, std::max(scale, 2) + 1);
  }
  return scales;
}

FeatureMaps depthCodes(Column& column, int section) {
  const cv::Size grid = shapeGridOf(column, section);
  FeatureMaps found;
  for (int scale = 1; scale <= kCodeScales; ++scale) {
    const FeatureMaps counts = resampled(codeCountsOf(levelsAround(column, scale, section)), grid / 2);
    append(found, blurred(counts, kNearWindow));
    append(found, blurred(counts, kWideWindow + 1));
  }
  return resampled(found, grid);
}

std::vector<int> depthCodeScales() { return {2, 2, 2, 3, 3, 3, 2, 2, 2, 3, 3, 3}; }

int depthFeatureReach(const DepthScale& scale) {
  int reach = 2 * scale.stepFor(1 << kDepthScales);
  for (int finer = 0; finer < kDepthScales; ++finer) reach += scale.sectionsIn(1 << finer);
  return reach;
}

}  // namespace lbpw
