#include "core/features/auto/candidates.hpp"

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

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
    return beats(challenger.weighting.merits, held.weighting.merits, kErrorsToDependOnPose, kLeadToDependOnPose);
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
