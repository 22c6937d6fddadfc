#include "core/features/auto/candidates.hpp"

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/auto/bank.hpp"
#include "core/features/auto/camera.hpp"

namespace lbpw {
namespace {

constexpr int kMostTurns = 3;

int turnsOfEach(const TrainingSet& training) {
  if (training.kind() == MediaKind::Clip) return 0;
  const int byRows = kMostChoosingRows / training.size() - 1;
  const int byPixels = std::max(1, int(kMostAugmentedPixels / pixelsOf(training)));
  return std::clamp(std::min(byRows, byPixels), 0, kMostTurns);
}

CandidateFeatures emptyFeatures(Invariance invariance, const std::vector<PartPtr>& parts, const TrainingSet& training,
                                const std::vector<int>& rows, int samples) {
  WeightingProblem problem = weightingProblemOf(training, rows, samples);
  problem.distances.resize(parts.size());
  return {invariance,
          mapped(parts, [&](const PartPtr& part) { return Matrix(rows.size(), part->dimension(invariance)); }),
          std::vector<RowVector>(parts.size()), std::vector<double>(parts.size()), std::move(problem)};
}

/// A part that does not vary is not on offer, and the lighting is weighed later.
void measurePart(CandidateFeatures& described, std::size_t part, const Candidate& candidate, const Job& job) {
  Matrix& features = described.features[part];
  described.means[part] = meanRow(features);
  features.rowwise() -= described.means[part];
  described.spreads[part] = spreadOf(features);
  if (described.spreads[part] > kLeastSpread && candidate.lighting.empty())
    described.problem.distances[part] = distancesAmong(features, described.spreads[part], job);
}

// Orientation and scale that are constant in the training samples need not be in new ones. So the bank ignores them
// unless that loses this many standard errors and this much accuracy.
constexpr double kErrorsToDependOnPose = 2;
constexpr double kLeadToDependOnPose = 0.01;

/// The candidates' own weights for the parts that are on offer and that `wanted` accepts.
KernelWeights startingWeights(const std::vector<Candidate>& candidates, const CandidateFeatures& described,
                              const auto& wanted) {
  KernelWeights weighting;
  for (std::size_t part = 0; part < candidates.size(); ++part) {
    const bool offered = described.problem.distances[part].size() > 0 && wanted(*candidates[part].part);
    weighting.weights.push_back(offered ? candidates[part].weight : 0);
  }
  return weighting;
}

TextureChoice chooseInvariance(const std::vector<Candidate>& candidates, const CandidateSets& sets,
                               const std::string& orientation, const Job& job) {
  const auto any = [](const Part&) { return true; };
  const auto isLayout = [](const Part& part) { return part.dimension(Invariance::Rotation) == 0; };
  const auto startOf = [&](const CandidateFeatures& described, bool augment, const Job& part) {
    return TextureChoice{&described, augment,
                         validated(described.problem, startingWeights(candidates, described, any), augment, part)};
  };
  const auto yieldsTo = [](const TextureChoice& held, const TextureChoice& challenger) {
    return beats(challenger.weighting.merits, held.weighting.merits, kErrorsToDependOnPose,
                 std::max(kLeadToDependOnPose, 2 * leastGainOver(held.described->problem, held.weighting)));
  };

  TextureChoice upright = startOf(sets.upright, false, job);
  upright.weighting = bestOf(sets.upright.problem, upright.weighting,
                             {startingWeights(candidates, sets.upright, isLayout),
                              startingWeights(candidates, sets.upright, std::not_fn(isLayout))},
                             false, job);
  if (orientation == "upright") return upright;
  TextureChoice turned = startOf(sets.turned, true, job);
  if (int(sets.samples.size()) > sets.turned.problem.samples) {
    const TextureChoice plain = startOf(sets.turned, false, job);
    if (yieldsTo(turned, plain)) turned = plain;
  } else {
    turned.augment = false;
  }
  return orientation == "learn" && yieldsTo(turned, upright) ? upright : turned;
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

CandidateSets describeCandidates(const std::vector<Candidate>& candidates, const TrainingSet& training, bool turn,
                                 const Job& job) {
  std::vector<PartPtr> parts = mapped(candidates, &Candidate::part);
  const std::vector<int> samples = training.balancedSubset(kMostChoosingSamples);
  const int count = int(samples.size());
  const int turns = turn ? turnsOfEach(training) : 0;
  std::vector<int> rows;
  for (int view = 0; view <= turns; ++view) rows.insert(rows.end(), samples.begin(), samples.end());
  CandidateSets result{rows, emptyFeatures(Invariance::Rotation, parts, training, rows, count),
                       emptyFeatures(Invariance::None, parts, training, samples, count)};

  // Parts that are only upright have nothing to say about a turned augmentation.
  const auto turnedParts = filtered(parts, [](const PartPtr& one) { return one->dimension(Invariance::Rotation) > 0; });
  parallelFor(count, job.part(0, 0.9), [&](std::size_t index) {
    const Media media = training.media(samples[index], job);
    const auto features = describeParts(parts, media, {Invariance::Rotation, Invariance::None}, job);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      result.turned.features[part].row(Eigen::Index(index)) = features[part][0];
      result.upright.features[part].row(Eigen::Index(index)) = features[part][1];
    }
    for (int view = 0; view < turns; ++view) {
      const Eigen::Index row = Eigen::Index(index) + (view + 1) * count;
      const auto described =
          describeParts(turnedParts, Media(augmented(media.still(), view, deriveSeed(training.seed(), "copy", row))),
                        {Invariance::Rotation}, job);
      auto next = described.begin();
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

TextureChoice chooseTextures(const std::vector<Candidate>& candidates, const CandidateSets& sets,
                             const std::string& orientation, const Job& job) {
  TextureChoice choice = chooseInvariance(candidates, sets, orientation, job.part(0, 0.2));
  const CandidateFeatures& chosen = *choice.described;
  std::vector<KernelWeights> alone(candidates.size());
  choice.parts.resize(candidates.size());
  parallelFor(candidates.size(), job.part(0.2, 0.35), [&](std::size_t index) {
    const Part& part = *candidates[index].part;
    const CandidateFeatures& described = part.dimension(chosen.invariance) > 0 ? chosen : sets.upright;
    if (described.problem.distances[index].size() > 0)
      alone[index] = validatedAlone(described.problem, index, job.quiet());
    choice.parts[index] = part.summary(described.invariance);
    choice.parts[index].accuracyAlone = alone[index].accuracy.value_or(0);
  });

  KernelWeights& weighting = choice.weighting;
  weighting = tuneKernel(chosen.problem, weighting, choice.augment, job.part(0.35, 0.5));
  weighting = tuneWeights(chosen.problem, weighting, alone, choice.augment, job.part(0.5, 1));
  const double total = totalOf(weighting.weights);
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (weighting.weights[index] == 0) continue;
    choice.parts[index].weight = weighting.weights[index] / total;
    if (choice.augment) choice.parts[index].pooling += " and size";
  }
  return choice;
}

}  // namespace lbpw
