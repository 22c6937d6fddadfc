#include "core/descriptor/auto/candidate_features.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/descriptor/auto/augmentation.hpp"
#include "core/descriptor/auto/bank.hpp"
#include "core/descriptor/auto/crops.hpp"

namespace lbpw {
namespace {

// One validation costs the cube of the rows, and describing costs the pixels.
constexpr int kMostChoosingRows = 2100;
constexpr double kMostCopiedPixels = 3e8;
constexpr int kMostCopies = 3;
constexpr int kChoosingFolds = 20;

int copiesOfEach(const TrainingSet& training) {
  if (training.kind() == MediaKind::Clip) return 0;
  double pixels = 0;
  for (int index = 0; index < training.size(); ++index)
    pixels += double(training.shape(index).width) * training.shape(index).height;
  const int byRows = kMostChoosingRows / training.size() - 1;
  const int byPixels = std::max(1, int(kMostCopiedPixels / pixels));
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

/// Fills the lower triangle of the part's distances. A part that does not vary is not on offer.
void measurePart(CandidateFeatures& described, std::size_t part, const Job& job) {
  Matrix& features = described.features[part];
  const Eigen::Index rows = features.rows();
  described.means[part] = features.colwise().mean();
  features.rowwise() -= described.means[part];
  const Eigen::VectorXf norms = features.rowwise().squaredNorm();
  const double spread = described.spreads[part] = 2 * norms.cast<double>().mean();
  if (!(spread > 1e-9)) return;
  Matrix& distances = described.problem.distances[part] = Matrix::Zero(rows, rows);
  constexpr Eigen::Index kRowsAtOnce = 256;
  for (Eigen::Index first = 0; first < rows; first += kRowsAtOnce) {
    job.throwIfCancelled();
    const Eigen::Index end = std::min(rows, first + kRowsAtOnce);
    auto block = distances.block(first, 0, end - first, end);
    block.noalias() = -2 * features.middleRows(first, end - first) * features.topRows(end).transpose();
    block = (((block.colwise() + norms.segment(first, end - first)).rowwise() + norms.head(end).transpose()) /
             float(spread))
                .cwiseMax(0);
  }
  distances.diagonal().setZero();
}

}  // namespace

CandidateSets describeCandidates(const std::vector<Candidate>& candidates, const TrainingSet& training, bool copies,
                                 const Job& job) {
  std::vector<PartPtr> parts(candidates.size());
  std::ranges::transform(candidates, parts.begin(), &Candidate::part);
  const std::vector<int> samples = training.balancedSubset(kMostChoosingRows);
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
  parallelFor(2 * parts.size(), job.part(0.9, 1),
              [&](std::size_t index) { measurePart(index % 2 == 0 ? result.turned : result.upright, index / 2, job); });
  return result;
}

}  // namespace lbpw
