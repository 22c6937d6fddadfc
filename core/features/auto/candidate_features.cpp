#include "core/features/auto/candidate_features.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/auto/augmentation.hpp"
#include "core/features/auto/bank.hpp"
#include "core/features/auto/crops.hpp"

namespace lbpw {
namespace {

// One validation costs the cube of the rows.
constexpr int kMostChoosingSamples = 1050;
constexpr int kMostChoosingRows = 2 * kMostChoosingSamples;
constexpr int kMostCopies = 3;
constexpr int kChoosingFolds = 20;

int copiesOfEach(const TrainingSet& training) {
  if (training.kind() == MediaKind::Clip) return 0;
  const int byRows = kMostChoosingRows / training.size() - 1;
  const int byPixels = std::max(1, int(kMostCopiedPixels / pixelsOf(training)));
  return std::clamp(std::min(byRows, byPixels), 0, kMostCopies);
}

CandidateFeatures emptyFeatures(Invariance invariance, const std::vector<PartPtr>& parts, const TrainingSet& training,
                                std::span<const int> rows, const std::vector<int>& folds, int samples) {
  CandidateFeatures result{
      invariance,
      {},
      std::vector<RowVector>(parts.size()),
      std::vector<double>(parts.size()),
      {.distances = std::vector<Matrix>(parts.size()), .samples = samples, .classCount = training.classCount()}};
  for (const PartPtr& part : parts) result.features.emplace_back(rows.size(), part->dimension(invariance));
  for (const int sample : rows) {
    result.problem.labels.push_back(training.label(sample));
    result.problem.folds.push_back(folds[sample]);
  }
  return result;
}

/// A part that does not vary is not on offer, and the lighting is weighed later.
void measurePart(CandidateFeatures& described, std::size_t part, const Candidate& candidate, const Job& job) {
  Matrix& features = described.features[part];
  described.means[part] = features.colwise().mean();
  features.rowwise() -= described.means[part];
  described.spreads[part] = spreadOf(features);
  if (described.spreads[part] > kLeastSpread && candidate.lighting.empty())
    described.problem.distances[part] = distancesAmong(features, described.spreads[part], job);
}

}  // namespace

double pixelsOf(const TrainingSet& training) {
  double pixels = 0;
  for (int index = 0; index < training.size(); ++index) {
    const Shape shape = training.shape(index);
    pixels += double(shape.width) * shape.height * shape.frames;
  }
  return pixels;
}

CandidateSets describeCandidates(const std::vector<Candidate>& candidates, const TrainingSet& training, bool copies,
                                 const Job& job) {
  std::vector<PartPtr> parts(candidates.size());
  std::ranges::transform(candidates, parts.begin(), &Candidate::part);
  const std::vector<int> samples = training.balancedSubset(kMostChoosingSamples);
  const int count = int(samples.size());
  const int copyCount = copies ? copiesOfEach(training) : 0;
  std::vector<int> rows;
  for (int view = 0; view <= copyCount; ++view) rows.insert(rows.end(), samples.begin(), samples.end());
  const std::vector<int> folds = training.validationFolds(kChoosingFolds);
  CandidateSets result{rows, emptyFeatures(Invariance::Rotation, parts, training, rows, folds, count),
                       emptyFeatures(Invariance::None, parts, training, samples, folds, count)};

  // Parts that are only upright have nothing to say about a turned copy.
  std::vector<PartPtr> turnedParts = parts;
  std::erase_if(turnedParts, [](const PartPtr& part) { return part->dimension(Invariance::Rotation) == 0; });
  parallelFor(count, job.part(0, 0.9), [&](std::size_t index) {
    const Media media = training.media(samples[index], job);
    const auto features = describeParts(parts, media, {Invariance::Rotation, Invariance::None}, job);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      result.turned.features[part].row(Eigen::Index(index)) = features[part][0];
      result.upright.features[part].row(Eigen::Index(index)) = features[part][1];
    }
    for (int copy = 0; copy < copyCount; ++copy) {
      const Eigen::Index row = Eigen::Index(index) + (copy + 1) * count;
      const auto copied =
          describeParts(turnedParts, Media(augmented(media.still(), copy, deriveSeed(training.seed(), "copy", row))),
                        {Invariance::Rotation}, job);
      auto next = copied.begin();
      for (Matrix& target : result.turned.features) {
        if (target.cols() > 0) target.row(row) = (next++)->front();
      }
    }
  });
  parallelFor(2 * parts.size(), job.part(0.9, 1), [&](std::size_t index) {
    measurePart(index % 2 == 0 ? result.turned : result.upright, index / 2, candidates[index / 2], job);
  });
  return result;
}

}  // namespace lbpw
