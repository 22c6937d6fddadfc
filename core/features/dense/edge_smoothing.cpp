#include "core/features/dense/edge_smoothing.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

/// The cells that have another `step` farther on, and those others.
std::pair<cv::Rect, cv::Rect> cellPairs(cv::Size grid, cv::Point step) {
  const cv::Size size = grid - cv::Size(step);
  return {{{}, size}, {step, size}};
}

cv::Point alongAxis(std::size_t axis, int distance) {
  return axis == 0 ? cv::Point(distance, 0) : cv::Point(0, distance);
}

struct SmoothingPass {
  cv::Rect near;
  cv::Rect far;
  cv::Mat links;  ///< Between them.
  cv::Mat totals;
};

/// The shortest first.
std::vector<SmoothingPass> passesAlong(std::size_t axis, const cv::Mat& strengths, double edge, int levels) {
  constexpr double kWeakestLink = 1e-3;  // Weaker ones would breed denormal numbers.
  cv::Mat links = cv::min(strengths / edge, 2);
  cv::multiply(links, links, links);
  cv::exp(links.mul(links, -1), links);
  std::vector<SmoothingPass> passes;
  for (int level = 0; level < levels; ++level) {
    const auto [near, far] = cellPairs(strengths.size(), alongAxis(axis, 1 << level));
    if (near.empty()) break;
    links = level == 0 ? links(near) : cv::Mat(links(near).mul(links(near + alongAxis(axis, 1 << (level - 1)))));
    cv::threshold(links, links, kWeakestLink, 0, cv::THRESH_TOZERO);
    const cv::Mat totals(strengths.size(), CV_32F, cv::Scalar(1));
    totals(near) += links;
    totals(far) += links;
    passes.push_back({near, far, links, totals});
  }
  return passes;
}

}  // namespace

FeatureMaps edgeStrengths(const FeatureMaps& guides) {
  FeatureMaps strengths(2);
  for (std::size_t axis = 0; axis < strengths.size(); ++axis) {
    strengths[axis] = cv::Mat::zeros(guides.front().size(), CV_32F);
    const auto [near, far] = cellPairs(guides.front().size(), alongAxis(axis, 1));
    for (const cv::Mat& guide : guides) cv::accumulateSquare(guide(far) - guide(near), strengths[axis](near));
    cv::patchNaNs(strengths[axis], std::numeric_limits<float>::max());
    cv::sqrt(strengths[axis], strengths[axis]);
  }
  return strengths;
}

FeatureMaps smoothedWithinEdges(const FeatureMaps& planes, const FeatureMaps& strengths, double edge, int levels) {
  std::vector<std::vector<SmoothingPass>> axes(2);
  parallelFor(2, {}, [&](std::size_t axis) { axes[axis] = passesAlong(axis, strengths[axis], edge, levels); });
  FeatureMaps smoothed(planes.size());
  parallelFor(planes.size(), {}, [&](std::size_t index) {
    const cv::Mat plane = smoothed[index] = planes[index].clone();
    cv::Mat sums;
    for (int level = levels - 1; level >= 0; --level) {
      for (const std::vector<SmoothingPass>& passes : axes) {
        if (level >= std::ssize(passes)) continue;
        const auto& [near, far, links, totals] = passes[level];
        plane.copyTo(sums);
        cv::accumulateProduct(links, plane(far), sums(near));
        cv::accumulateProduct(links, plane(near), sums(far));
        cv::divide(sums, totals, plane);
      }
    }
  });
  return smoothed;
}

}  // namespace lbpw
