#include "tests/support/plain_patterns.hpp"

#include <cmath>
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {

std::vector<std::uint32_t> plainCodes(const Picture& picture, const PatternSpace& space, const Structure& structure,
                                      int histogram) {
  std::vector<cv::Mat_<double>> frames(picture.frames.begin(), picture.frames.end());
  const int patch = histogram / space.codesPerCentre();
  const bool lower = histogram % space.codesPerCentre() == 1;
  const Layout& layout = space.layout;
  const auto range = [](int length, int margin, int cell, int cells) {
    return std::pair(margin + (length - 2 * margin) * cell / cells,
                     margin + (length - 2 * margin) * (cell + 1) / cells);
  };
  const auto [left, right] = range(frames[0].cols, space.neighbourhood.radius, patch % layout.columns, layout.columns);
  const auto [top, bottom] =
      range(frames[0].rows, space.neighbourhood.radius, patch / layout.columns % layout.rows, layout.rows);
  const auto [first, last] =
      range(int(frames.size()), space.neighbourhood.timeRadius, patch / (layout.columns * layout.rows), layout.slices);
  const double threshold = space.threshold * picture.step;
  std::vector<std::uint32_t> codes;
  for (int t = first; t < last; ++t) {
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        std::uint32_t code = 0;
        for (std::size_t k = 0; k < structure.size(); ++k) {
          const double d = frames[t + structure[k].dt](y + structure[k].dy, x + structure[k].dx) - frames[t](y, x);
          bool bit = d >= 0;
          if (space.coding == Coding::Ternary) bit = lower ? d <= -threshold : d >= threshold;
          if (space.coding == Coding::Magnitude) bit = std::abs(d) >= threshold;
          code |= std::uint32_t{bit} << k;
        }
        codes.push_back(code);
      }
    }
  }
  return codes;
}

double plainInformation(const TrainingSet& training, const PatternSpace& space, const Structure& structure,
                        int histogram) {
  std::map<std::pair<std::uint32_t, int>, double> joint;
  std::map<std::uint32_t, double> ofCode;
  std::map<int, double> ofClass;
  for (int sample = 0; sample < training.size(); ++sample) {
    const std::vector<std::uint32_t> codes = plainCodes(training.media(sample).still(), space, structure, histogram);
    const double mass = 1.0 / double(codes.size()) / training.size();
    for (const std::uint32_t code : codes) {
      joint[{code, training.label(sample)}] += mass;
      ofCode[code] += mass;
    }
    ofClass[training.label(sample)] += 1.0 / training.size();
  }
  double bits = 0;
  for (const auto& [cell, p] : joint) bits += p * std::log2(p / (ofCode[cell.first] * ofClass[cell.second]));
  return bits;
}

Picture streakedNoise(Shape shape, int label, Random& random) {
  Picture picture;
  for (int t = 0; t < shape.frames; ++t) {
    cv::Mat_<std::uint8_t> frame(shape.height, shape.width);
    for (int y = 0; y < shape.height; ++y) {
      for (int x = 0; x < shape.width; ++x) {
        frame(y, x) = 4 * random.below(6);
        if (label == 1 && x > 0 && random.below(2) == 0) frame(y, x) = frame(y, x - 1);
        if (label == 2 && y > 1 && random.below(2) == 0) frame(y, x) = frame(y - 2, x);
      }
    }
    picture.frames.push_back(frame);
  }
  return picture;
}

Corpus streakedCorpus(Shape least, int perClass, std::uint64_t seed) {
  Random random(seed);
  Dataset dataset{.classes = {"noise", "rows", "columns"}};
  std::vector<Picture> pictures;
  for (int index = 0; index < 3 * perClass; ++index) {
    dataset.samples.push_back({std::to_string(index), index % 3});
    pictures.push_back(
        streakedNoise({least.width + index % 5, least.height + index % 2, least.frames}, index % 3, random));
  }
  return corpusOf(dataset, pictures);
}

TrainingSet allOf(const Corpus& corpus) { return {corpus, corpus.learnableSamples(), 1}; }

}  // namespace lbpw::testing
