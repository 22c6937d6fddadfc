#include "tests/support/method_runs.hpp"

#include <nlohmann/json.hpp>

#include "core/base/random.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {

cv::Mat tiedNoise(cv::Size size, int levels, int gap, std::uint64_t seed) {
  Random random(seed);
  cv::Mat_<std::uint8_t> noise(size);
  for (std::uint8_t& pixel : noise) pixel = random.below(levels) * gap;
  return noise;
}

Picture atDepth(const std::vector<cv::Mat>& bytes, int depth) {
  Picture picture{.step = depth == CV_8U ? 1 : (depth == CV_16U ? 257 : 0x1p-8)};
  for (const cv::Mat& frame : bytes) frame.convertTo(picture.frames.emplace_back(), depth, picture.step);
  return picture;
}

TrainingSet trainingOn(const std::vector<cv::Mat>& images, std::uint64_t seed) {
  Dataset dataset{.classes = {"even", "odd"}};
  std::vector<Picture> pictures;
  std::vector<int> all;
  for (int index = 0; index < int(images.size()); ++index) {
    dataset.samples.push_back({std::to_string(index), index % 2});
    pictures.push_back({{images[index]}});
    all.push_back(index);
  }
  return {corpusOf(dataset, pictures), all, seed};
}

DescriptorPtr descriptorNamed(const std::string& spec, const TrainingSet& training) {
  const MethodSpec parsed = MethodSpec::parse(spec);
  const ResolvedMethod resolved =
      resolve(parsed, {}, findMethod(parsed.name).forImages ? MediaKind::Image : MediaKind::Clip);
  if (resolved.method->fit) return resolved.method->fit(resolved.arguments, training, {}).descriptor;
  return resolved.method->restore(resolved.arguments, nullptr);
}

DescriptorPtr descriptorNamed(const std::string& spec) {
  return descriptorNamed(spec, trainingOn({tiedNoise({52, 52}, 256, 1, 1), tiedNoise({52, 52}, 4, 4, 2)}));
}

std::vector<float> denseFeatures(const Descriptor& descriptor, const Media& media) {
  std::size_t dimension = 0;
  for (const FeatureBlock& block : descriptor.blocks()) dimension += block.size;
  const FeatureVector features = descriptor.describe(media, {});
  if (features.indices.empty()) return features.values;
  std::vector<float> dense(dimension);
  for (std::size_t entry = 0; entry < features.values.size(); ++entry) {
    dense.at(features.index(entry)) = features.values[entry];
  }
  return dense;
}

std::vector<float> featuresNamed(const std::string& spec, const cv::Mat& image) {
  return denseFeatures(*descriptorNamed(spec), Media(Picture{{image}}));
}

std::vector<float> onesAt(std::size_t size, const std::vector<std::size_t>& places) {
  std::vector<float> features(size);
  for (const std::size_t place : places) features.at(place) = 1;
  return features;
}

}  // namespace lbpw::testing
