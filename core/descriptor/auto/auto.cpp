#include <algorithm>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/classify/ridge.hpp"
#include "core/descriptor/auto/bank.hpp"
#include "core/descriptor/auto/candidate_features.hpp"

namespace lbpw {
namespace {

// Orientation and scale that are constant in the training samples need not be in new ones. So the bank ignores them
// unless that loses this many standard errors and this much accuracy.
constexpr double kErrorsToDependOnPose = 2;
constexpr double kLeadToDependOnPose = 0.01;

struct Choice {
  const CandidateFeatures* described = nullptr;
  bool withCopies = false;
  KernelWeights weighting;
};

/// The candidates' own weights for the parts that are on offer and that `wanted` accepts.
template <class Wanted>
KernelWeights startingWeights(const std::vector<Candidate>& candidates, const CandidateFeatures& described,
                              const Wanted& wanted) {
  KernelWeights weighting;
  for (std::size_t part = 0; part < candidates.size(); ++part) {
    const bool offered = described.problem.distances[part].size() > 0 && wanted(*candidates[part].part);
    weighting.weights.push_back(offered ? candidates[part].weight : 0);
  }
  return weighting;
}

Choice chooseInvariance(const std::vector<Candidate>& candidates, const CandidateSets& sets,
                        const std::string& orientation, const Job& job) {
  const auto any = [](const Part&) { return true; };
  const auto isLayout = [](const Part& part) { return part.dimension(Invariance::Rotation) == 0; };
  const auto startOf = [&](const CandidateFeatures& described, bool withCopies, const Job& part) {
    const KernelWeights start = startingWeights(candidates, described, any);
    if (std::ranges::max(start.weights) == 0)
      throw Error("The training samples all look the same to auto, so it has nothing to learn.");
    return Choice{&described, withCopies, validated(described.problem, start, withCopies, part)};
  };
  const auto yieldsTo = [](const Choice& held, const Choice& challenger) {
    return beats(challenger.weighting, held.weighting, kErrorsToDependOnPose, kLeadToDependOnPose);
  };

  Choice upright = startOf(sets.upright, false, job);
  upright.weighting = bestOf(sets.upright.problem, upright.weighting,
                             {startingWeights(candidates, sets.upright, isLayout),
                              startingWeights(candidates, sets.upright, std::not_fn(isLayout))},
                             false, job);
  if (orientation == "upright") return upright;
  Choice turned = startOf(sets.turned, true, job);
  if (int(sets.samples.size()) > sets.turned.problem.samples) {
    const Choice plain = startOf(sets.turned, false, job);
    if (yieldsTo(turned, plain)) turned = plain;
  } else {
    turned.withCopies = false;
  }
  return orientation == "learn" && yieldsTo(turned, upright) ? upright : turned;
}

BankSummary bankSummaryOf(const std::vector<Candidate>& candidates, const Choice& choice, const CandidateSets& sets,
                          const Job& job) {
  const std::vector<double>& weights = choice.weighting.weights;
  BankSummary learned{std::vector<BankPart>(candidates.size()), choice.weighting.accuracy};
  parallelFor(candidates.size(), job, [&](std::size_t index) {
    const Part& part = *candidates[index].part;
    const CandidateFeatures& described =
        part.dimension(choice.described->invariance) > 0 ? *choice.described : sets.upright;
    BankPart& summary = learned.parts[index] = part.summary(described.invariance);
    summary.weight = weights[index] / std::accumulate(weights.begin(), weights.end(), 0.0);
    if (choice.withCopies && summary.weight > 0) summary.pooling += ", with turned copies";
    if (described.problem.distances[index].size() == 0) return;
    KernelWeights alone{std::vector<double>(weights.size()), 1};
    alone.weights[index] = 1;
    summary.accuracyAlone = validated(described.problem, alone, false, job).accuracy;
  });
  return learned;
}

Fitted fitBank(const Arguments& arguments, const TrainingSet& training, const Job& job) {
  const PartKinds kinds{arguments.isOn("histograms"), arguments.isOn("cells"), arguments.text("orientation") != "any",
                        arguments.isOn("colour")};
  const std::vector<Candidate> candidates = learnCandidates(training, kinds, job.part(0, 0.08));
  const bool copies = arguments.isOn("copies") && arguments.text("orientation") != "upright";
  const CandidateSets sets = describeCandidates(candidates, training, copies, job.part(0.08, 0.8));

  Choice choice = chooseInvariance(candidates, sets, arguments.text("orientation"), job.part(0.8, 0.83));
  const CandidateFeatures& chosen = *choice.described;
  choice.weighting = tuneKernel(chosen.problem, choice.weighting, choice.withCopies, job.part(0.83, 0.85));
  choice.weighting = tuneWeights(chosen.problem, choice.weighting, choice.withCopies, job.part(0.85, 0.95));
  const BankSummary learned = bankSummaryOf(candidates, choice, sets, job.part(0.95, 1));

  std::vector<Bank::Member> members;
  std::vector<const Matrix*> centred;
  for (std::size_t part = 0; part < candidates.size(); ++part) {
    const double share = learned.parts[part].weight;
    if (share == 0) continue;
    members.push_back({candidates[part].part, chosen.means[part], float(std::sqrt(share / chosen.spreads[part]))});
    centred.push_back(&chosen.features[part]);
  }
  ClassifierSettings classifier{.kind = ClassifierKind::RbfSvm, .gamma = choice.weighting.gamma};
  if (training.size() <= kMostRidgeSamples)
    classifier = {.kind = ClassifierKind::KernelRidge, .cost = 1 / choice.weighting.ridge, .gamma = classifier.gamma};
  const auto bank = std::make_shared<Bank>(members, chosen.invariance, classifier, learned);

  Fitted fitted{bank};
  if (chosen.problem.samples < training.size()) return fitted;
  if (choice.withCopies) fitted.copiedSamples.assign(sets.samples.begin() + training.size(), sets.samples.end());
  fitted.trainingFeatures.resize(training.size() + fitted.copiedSamples.size());
  parallelFor(fitted.trainingFeatures.size(), job.quiet(), [&](std::size_t row) {
    std::vector<RowVector> features(members.size());
    for (std::size_t member = 0; member < members.size(); ++member)
      features[member] = centred[member]->row(Eigen::Index(row)) + members[member].mean;
    fitted.trainingFeatures[row] = bank->join(features);
  });
  return fitted;
}

}  // namespace

Method autoMethod() {
  return {
      .name = "auto",
      .title = "Auto",
      .summary =
          "A bank of learned structures at several sizes, with its own classifier, made up by validation inside the "
          "training set.",
      .family = Method::Family::Learned,
      .forClips = true,
      .effort = 25,
      .parameters = {Parameter::choice(
                         "orientation", "Orientation", {"learn", "any", "upright"},
                         "Whether a turned or mirrored sample is of the same class (any) or not (upright)."),
                     Parameter::toggle("colour", "Use colour", true, "Turn off if the lighting's colour may change."),
                     Parameter::toggle("copies", "Turned copies", true,
                                       "A small training set is enlarged with turned and rescaled copies."),
                     Parameter::toggle("histograms", "Learned histograms", true,
                                       "Whole-sample histograms of learned structures."),
                     Parameter::toggle("cells", "Pooled cells", true, "Second moments of small cells' histograms.")},
      .needs =
          [](const Arguments& arguments, MediaKind kind) {
            if (!arguments.isOn("histograms") && !arguments.isOn("cells"))
              throw Error("It needs histograms, cells or both.");
            return Needs{{kLeastLayerSide, kLeastLayerSide, kind == MediaKind::Clip ? 3 : 1},
                         arguments.isOn("colour") && kind == MediaKind::Image,
                         true};
          },
      .fit = fitBank,
      .restore = [](const Arguments&, const nlohmann::json& saved) { return Bank::restore(saved); }};
}

}  // namespace lbpw
