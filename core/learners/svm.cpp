

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/rule.hpp"
#include "core/learners/search.hpp"
#include "core/learners/svm_pair.hpp"

namespace lbpw {
namespace {

/// Up to this many samples, all their distances are computed once (256 MB); beyond, those of each pair of classes.
constexpr int kMostForOneMatrix = 8000;
/// γ and C of a larger set come from this many of its samples.
constexpr int kMostForChoosing = 3000;

/// For the copies of the kernel that libsvm is given at one time. One copy may be larger.
constexpr double kKernelCopyBytes = 512e6;

/// `parallelFor`, with no more tasks of `bytesEach` under way than fit into `kKernelCopyBytes`.
void parallelWithinMemory(std::size_t count, double bytesEach, const Job& job,
                          const std::function<void(std::size_t)>& body) {
  const auto atOnce = std::size_t(std::max(1.0, kKernelCopyBytes / bytesEach));
  forEachBatch(count, atOnce, job, [&](std::size_t first, std::size_t size, const Job& batch) {
    parallelFor(size, batch, [&](std::size_t index) { body(first + index); });
  });
}

/// What the kernel of the two largest of these classes takes, as floats and as libsvm's nodes.
double largestPairBytes(std::vector<int> sizes) {
  std::ranges::sort(sizes, std::greater{});
  return 20 * std::pow(std::clamp(sizes[0] + sizes[1], 1, kMostPrecomputedPair), 2);
}

std::vector<int> rowsOutside(const std::vector<int>& folds, int fold) {
  return indicesWhere(folds.size(), [&](int row) { return folds[row] != fold; });
}

struct ClassPair {
  int first = 0;
  int second = 0;
  PairMachine machine;  ///< Its supports index all training samples.
};

/// One machine for each pair of classes, which vote.
class SvmRule : public DecisionRule {
 public:
  SvmRule(DistanceKernel kernel, std::vector<ClassPair> pairs, int classCount)
      : kernel_(kernel), pairs_(std::move(pairs)), classCount_(classCount) {}

  ClassRatings rate(const RowVector& distances) const override {
    // Each margin is read as log-odds; a class's odds against all others follow as in Price et al., 1995.
    constexpr double kOddsPerMargin = 4;
    const Matrix kernel = kernel_.of(distances);
    ClassRatings ratings{std::vector<double>(classCount_), std::vector<int>(classCount_),
                         std::vector<double>(classCount_)};
    for (const auto& [first, second, machine] : pairs_) {
      double margin = machine.bias;
      for (std::size_t k = 0; k < machine.supports.size(); ++k)
        margin += machine.weights[k] * kernel(0, machine.supports[k]);
      ++ratings.votes[margin > 0 ? first : second];
      ratings.margins[first] += kOddsPerMargin * margin / classCount_;
      ratings.margins[second] -= kOddsPerMargin * margin / classCount_;
      const double odds = std::exp(std::clamp(kOddsPerMargin * margin, -100.0, 100.0));
      ratings.logits[first] += 1 / odds;
      ratings.logits[second] += odds;
    }
    ratings.odds = mapped(ratings.logits, [](double against) { return -std::log(against); });
    for (double& against : ratings.logits) against = against > 0 ? -std::log1p(against) : -INFINITY;
    return ratings;
  }

  nlohmann::json save() const override {
    nlohmann::json pairs = nlohmann::json::array();
    for (const auto& [first, second, machine] : pairs_) {
      pairs.push_back({first, second, machine.bias, packArray(machine.supports), packArray(machine.weights)});
    }
    return {{"gamma", kernel_.gamma}, {"pairs", std::move(pairs)}};
  }

 private:
  DistanceKernel kernel_;
  std::vector<ClassPair> pairs_;
  int classCount_;
};

using PairTrainer = std::function<PairMachine(const std::vector<int>& samples, int firstCount)>;

std::vector<ClassPair> trainClassPairs(const std::vector<int>& samples, const std::vector<int>& labels, int classCount,
                                       const PairTrainer& train, const Job& job) {
  std::vector<std::vector<int>> members(classCount);
  for (const int sample : samples) members[labels[sample]].push_back(sample);
  std::vector<ClassPair> pairs;
  for (int first = 0; first < classCount; ++first) {
    for (int second = first + 1; second < classCount; ++second) {
      if (!members[first].empty() && !members[second].empty()) pairs.push_back({first, second});
    }
  }
  parallelWithinMemory(pairs.size(), largestPairBytes(sizesOfClasses(valuesAt(labels, samples), classCount)), job,
                       [&](std::size_t index) {
                         auto& [first, second, machine] = pairs[index];
                         std::vector<int> both = members[first];
                         both.insert(both.end(), members[second].begin(), members[second].end());
                         machine = train(both, int(members[first].size()));
                         for (int& support : machine.supports) support = both[support];
                       });
  return pairs;
}

struct SvmChoice {
  DistanceKernel kernel;
  double cost = 1;

  std::vector<double> costsOf(const std::vector<int>& samples, const std::vector<double>& weights) const {
    return mapped(samples, [&](int sample) { return cost * weights[sample]; });
  }
};

PairTrainer trainerOnMatrix(const Matrix& distances, const std::vector<double>& weights, SvmChoice choice,
                            const Job& job) {
  return [&distances, &weights, choice, job](const std::vector<int>& samples, int firstCount) {
    return trainPair(choice.kernel.of(distances(samples, samples)), firstCount, choice.costsOf(samples, weights), job);
  };
}

/// The best of a grid round `start`, by its mean recall over the classes in validation; `start` wins ties.
SvmChoice searchSvm(const Matrix& distances, const std::vector<int>& labels, const std::vector<double>& weights,
                    int classCount, const FoldSource& foldsOf, const SvmChoice& start, bool varyGamma, const Job& job) {
  std::vector<SvmChoice> grid;
  for (const double gammaFactor : varyGamma ? std::vector{1.0, 0.5, 2.0, 0.25} : std::vector{1.0}) {
    for (const double costFactor : {1.0, 0.25, 4.0, 1.0 / 16}) {
      grid.push_back({{start.kernel.linear, start.kernel.gamma * gammaFactor}, start.cost * costFactor});
    }
  }
  const std::vector<int> sizes = sizesOfClasses(labels, classCount);
  const double bytesEach = largestPairBytes(sizes) * classCount * (classCount - 1) / 2;
  const auto rightlyAnswered = [&](const std::vector<int>& trained, const std::vector<int>& heldOut, const Job& own) {
    std::vector<std::vector<int>> right(grid.size());
    parallelWithinMemory(grid.size(), bytesEach, own, [&](std::size_t index) {
      const PairTrainer train = trainerOnMatrix(distances, weights, grid[index], own);
      const SvmRule rule(grid[index].kernel, trainClassPairs(trained, labels, classCount, train, own.quiet()),
                         classCount);
      right[index] = filtered(heldOut, [&](int row) { return rule.rate(distances.row(row)).winner() == labels[row]; });
    });
    return right;
  };
  const auto summedRecall = [&](const std::vector<int>& right) {
    std::vector<double> recalls(classCount);
    for (const int row : right) recalls[labels[row]] += weights[row];
    for (int label = 0; label < classCount; ++label) recalls[label] /= std::max(1, sizes[label]);
    return totalOf(recalls);
  };
  return grid[chooseByValidation<int>(foldsOf, rightlyAnswered, summedRecall, job).value_or(0)];
}

}  // namespace

TrainedRule trainSvmRule(const TrainingRows& training, const ClassifierSettings& settings, const FoldSource& folds,
                         const HoldOut& holdOut, const Job& job, int mostPrecomputed) {
  const References& references = training.references;
  const std::vector<int> all = indicesBelow(references.size());
  const std::vector<double> weights = training.rowWeights();
  const bool oneMatrix = references.size() <= kMostForOneMatrix;
  const std::vector<int> choosing = evenlySpaced(all, oneMatrix ? all.size() : kMostForChoosing);
  const Matrix distances = oneMatrix ? references.mutualDistances(job.part(0, 0.4))
                                     : references.subset(choosing).mutualDistances(job.part(0, 0.05));

  SvmChoice choice{{settings.kind == ClassifierKind::LinearSvm, settings.gamma.value_or(usualGamma(distances))},
                   settings.cost};
  const double searched = (oneMatrix ? 0.4 : 0.05) + (settings.search ? 0.5 : 0);
  if (settings.search) {
    choice = searchSvm(
        distances, valuesAt(training.labels, choosing), valuesAt(weights, choosing), training.classCount,
        [&](int count) { return valuesAt(folds(count), choosing); }, choice, !choice.kernel.linear && !settings.gamma,
        job.part(searched - 0.5, searched));
  }

  const PairTrainer train = [&](const std::vector<int>& samples, int firstCount) {
    if (int(samples.size()) > mostPrecomputed) {
      if (references.metric() == Metric::ChiSquare) {
        throw Error("The χ² SVM takes at most {} training samples in any two classes, not {}. Use the RBF SVM.",
                    mostPrecomputed, samples.size());
      }
      return trainLargePair(references.subset(samples), choice.kernel, firstCount, choice.costsOf(samples, weights),
                            job);
    }
    if (oneMatrix) return trainerOnMatrix(distances, weights, choice, job)(samples, firstCount);
    return trainPair(choice.kernel.of(references.subset(samples).mutualDistances(job.quiet())), firstCount,
                     choice.costsOf(samples, weights), job);
  };
  const std::map<int, std::vector<int>> heldOutFolds = holdOut.placesByFold();
  std::size_t fits = 0;
  const auto fit = [&](const std::vector<int>& rows) {
    const Job share = job.part(searched, 1).step(fits++, heldOutFolds.size() + 1);
    return std::make_shared<SvmRule>(
        choice.kernel, trainClassPairs(rows, training.labels, training.classCount, train, share), training.classCount);
  };
  TrainedRule trained{fit(all), std::vector<ClassRatings>(holdOut.samples.size())};
  for (const auto& [fold, held] : heldOutFolds) {
    const std::vector<int>& places = held;
    const std::vector<int> samples = valuesAt(holdOut.samples, places);
    const RulePtr rule = fit(rowsOutside(holdOut.folds, fold));
    const auto rate = [&](std::size_t index, const RowVector& row) {
      trained.heldOut[places[index]] = rule->rate(row);
    };
    if (oneMatrix) {
      parallelFor(samples.size(), job.quiet(), [&](std::size_t index) { rate(index, distances.row(samples[index])); });
    } else {
      references.forEachDistanceRow(samples, job.quiet(), rate);
    }
  }
  return trained;
}

RulePtr restoreSvmRule(const TrainingRows& training, const ClassifierSettings& settings, const nlohmann::json& saved) {
  std::vector<ClassPair> pairs;
  for (const nlohmann::json& pair : saved.at("pairs")) {
    PairMachine machine{unpackArray<int>(pair.at(3)), unpackArray<float>(pair.at(4)), pair.at(2)};
    requireConsistent(areIndices({pair.at(0).get<int>(), pair.at(1).get<int>()}, training.classCount) &&
                      machine.supports.size() == machine.weights.size() &&
                      areIndices(machine.supports, training.references.size()));
    pairs.push_back({pair.at(0), pair.at(1), std::move(machine)});
  }
  return std::make_shared<SvmRule>(DistanceKernel{settings.kind == ClassifierKind::LinearSvm, saved.at("gamma")},
                                   std::move(pairs), training.classCount);
}

}  // namespace lbpw
