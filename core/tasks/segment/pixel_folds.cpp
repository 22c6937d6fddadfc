#include "core/tasks/segment/pixel_folds.hpp"

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

Examples examplesOfFold(const Examples& examples, const std::vector<int>& rows, std::size_t columns) {
  Examples some{cv::Mat(int(rows.size()), int(columns), CV_32F), valuesAt(examples.labels, rows)};
  for (int row = 0; row < some.rows.rows; ++row)
    std::copy_n(examples.rows.ptr<float>(rows[row]), columns, some.rows.ptr<float>(row));
  return some;
}

}  // namespace

PixelFolds::PixelFolds(const LabelledPatches& labelled, std::span<const LabelledPixel> pixels)
    : classCount_(labelled.classCount()) {
  constexpr int kWidest = 64;
  constexpr int kNarrowest = 8;
  constexpr int kMostLopsided = 6;
  const std::vector<int> labels = mapped(pixels, &LabelledPixel::label);
  for (side_ = kWidest;; side_ /= 2) {
    rows_ = {};
    for (int row = 0; const LabelledPixel& pixel : pixels)
      rows_[foldAt(pixel.place + labelled.patches[pixel.patch].origin)].push_back(row++);
    const std::vector<int> first = sizesOfClasses(valuesAt(labels, rows_[0]), classCount_);
    const std::vector<int> second = sizesOfClasses(valuesAt(labels, rows_[1]), classCount_);
    const auto isShared = [](int one, int other) {
      return kMostLopsided * std::min(one, other) >= std::max(one, other);
    };
    if (side_ == kNarrowest || std::ranges::equal(first, second, isShared)) break;
  }
  // A few pixels cannot be validated. Both folds then have them all.
  if (rows_[0].empty() || rows_[1].empty()) rows_.fill(indicesBelow(pixels.size()));
}

cv::Mat PixelFolds::secondOn(const LabelledPatch& patch, int cell) const {
  cv::Mat1b second(patch.labels.size() / cell);
  for (int y = 0; y < second.rows; ++y) {
    for (int x = 0; x < second.cols; ++x) second(y, x) = std::uint8_t(foldAt(patch.origin + cell * cv::Point(x, y)));
  }
  return second;
}

std::array<Networks, 2> PixelFolds::fitEach(const Examples& examples, const NetworkSettings& settings,
                                            const Job& job) const {
  std::array<Networks, 2> networks;
  parallelFor(networks.size(), job, [&](std::size_t fold) {
    const Examples own = examplesOfFold(examples, rows_[fold], settings.spreads.size());
    networks[fold] = Networks::fit(own, own.rows, classCount_, std::array{settings}, job.quiet());
  });
  return networks;
}

double PixelFolds::heldOutError(const Examples& examples, const NetworkSettings& settings, const Job& job) const {
  const std::array networks = fitEach(examples, settings, job);
  double error = 0;
  for (std::size_t fold = 0; fold < rows_.size(); ++fold) {
    const Examples tests = examplesOfFold(examples, rows_[fold], settings.spreads.size());
    const cv::Mat columns = tests.rows.t();
    const FeatureMaps found =
        networks[1 - fold].probabilities(mapped(indicesBelow(columns.rows), [&](int row) { return columns.row(row); }));
    for (int label = 0; label < classCount_; ++label) {
      for (std::size_t row = 0; row < tests.labels.size(); ++row)
        error += std::pow(found[label].ptr<float>()[row] - float(label == tests.labels[row]), 2);
    }
  }
  return error / double(rows_[0].size() + rows_[1].size());
}

}  // namespace lbpw
