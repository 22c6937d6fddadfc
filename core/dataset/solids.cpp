#include "core/dataset/solids.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/random.hpp"

namespace lbpw {

std::vector<cv::Mat> syntheticSolid(Solid solid, const Shape& shape, std::uint64_t seed) {
  // Bright where a smooth random field is high. Each section of the field is the one before mixed with a new one, so
  // that its statistics do not depend on how much is kept.
  constexpr double kWidth = 1.8;
  const double kept = solid == Solid::Rods ? 0.99 : 0.7;
  cv::RNG random(deriveSeed(seed, "solid", int(solid)));
  cv::Mat taps = cv::getGaussianKernel(13, kWidth, CV_32F);
  taps /= cv::norm(taps);
  const int rim = taps.rows / 2;
  const auto noise = [&](int extra) {
    cv::Mat values(shape.height + 2 * extra, shape.width + 2 * extra, CV_32F);
    random.fill(values, cv::RNG::NORMAL, 0, 1);
    return values;
  };
  std::vector<cv::Mat> sections(shape.frames);
  cv::Mat field;
  for (cv::Mat& section : sections) {
    cv::Mat fresh;
    cv::sepFilter2D(noise(rim), fresh, CV_32F, taps, taps);
    fresh = fresh({rim, rim, shape.width, shape.height});
    field = field.empty() ? fresh : cv::Mat(kept * field + std::sqrt(1 - kept * kept) * fresh);
    const cv::Mat inside = cv::min(cv::max(2 * field - 0.5, 0), 1);
    cv::Mat(80 + 100 * inside + 10 * noise(0)).convertTo(section, CV_8U);
  }
  return sections;
}

LabelledSolids syntheticSolids(const Shape& shape, std::uint64_t seed) {
  constexpr double kTurn = 2 * std::numbers::pi;
  Random random(deriveSeed(seed, "surface"));
  const double direction = kTurn * random.uniform();
  const double phase = kTurn * random.uniform();
  const std::vector<cv::Mat> grains = syntheticSolid(Solid::Grains, shape, seed);
  LabelledSolids both{syntheticSolid(Solid::Rods, shape, seed)};
  for (int z = 0; z < shape.frames; ++z) {
    cv::Mat1b labels(shape.height, shape.width);
    for (int y = 0; y < shape.height; ++y) {
      for (int x = 0; x < shape.width; ++x) {
        const cv::Point2d place(double(x) / shape.width - 0.5, double(y) / shape.height - 0.5);
        const cv::Point2d normal(std::cos(direction), std::sin(direction));
        const double wave = 0.1 * std::sin(kTurn * (place.cross(normal) + 0.5 * z / shape.frames) + phase);
        labels(y, x) = std::uint8_t(place.dot(normal) > wave ? Solid::Grains : Solid::Rods);
      }
    }
    grains[z].copyTo(both.frames[z], labels);
    both.labels.push_back(labels);
  }
  return both;
}

}  // namespace lbpw
