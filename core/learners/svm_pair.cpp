#include "core/learners/svm_pair.hpp"

#include <svm.h>

#include <array>
#include <cmath>

#include "core/base/borrowed_setting.hpp"
#include "core/base/lists.hpp"

namespace lbpw {
namespace {

/// The job of the long solve that this thread is in, if any.
thread_local const Job* solvingFor = nullptr;

/// libsvm's only word to its caller is a dot every thousand steps, so that is where a solve is stopped. This loses a
/// few of its arrays, though not its cache; hence short solves are left to finish.
void hearFromLibsvm(const char* text) {
  if (solvingFor != nullptr && *text == '.') solvingFor->throwIfCancelled();
}

/// libsvm has one C for a class, so a sample of twice the C is shown to it twice. Adds the samples from `first` on to
/// `shown`, and returns the C of each showing. Where that would take too many, a light sample may get none.
double showInProportion(std::span<const double> costs, int first, std::vector<int>& shown) {
  const double most = std::max(2.0 * double(costs.size()), 1000.0);
  const double each = std::max(std::ranges::min(costs), std::reduce(costs.begin(), costs.end()) / most);
  double owed = 0.5;
  for (int place = 0; place < int(costs.size()); ++place) {
    owed += costs[place] / each;
    shown.insert(shown.end(), std::size_t(owed), first + place);
    owed -= std::floor(owed);
  }
  return each;
}

PairMachine solvePair(const std::vector<svm_node*>& samples, int firstCount, int kernelType, double gamma,
                      std::span<const double> costs, const Job& job) {
  static BorrowedSetting printing = borrowedHook(svm_set_print_string_function, hearFromLibsvm);
  const std::scoped_lock listening(printing);
  std::vector<int> shown;
  const double firstCost = showInProportion(costs.first(firstCount), 0, shown);
  std::vector<double> signs(shown.size(), 1);
  const double secondCost = showInProportion(costs.subspan(firstCount), firstCount, shown);
  signs.resize(shown.size(), -1);
  std::vector<svm_node*> rows = valuesAt(samples, shown);
  constexpr std::size_t kLeastStoppedPair = 2000;
  solvingFor = rows.size() >= kLeastStoppedPair ? &job : nullptr;
  const auto forget = [](const Job** slot) { *slot = nullptr; };
  const std::unique_ptr<const Job*, decltype(forget)> solving(&solvingFor, forget);
  const svm_problem problem{int(rows.size()), signs.data(), rows.data()};
  svm_parameter parameter{};
  parameter.svm_type = C_SVC;
  parameter.kernel_type = kernelType;
  parameter.gamma = gamma;
  parameter.C = 1;
  // Both classes have the same say, or a rare one would never be predicted.
  const auto count = double(samples.size());
  std::array labels{1, -1};
  std::array weights{firstCost * (count / (2 * firstCount)), secondCost * (count / (2 * (count - firstCount)))};
  parameter.nr_weight = 2;
  parameter.weight_label = labels.data();
  parameter.weight = weights.data();
  parameter.cache_size = 256;
  parameter.eps = 1e-3;
  parameter.shrinking = 1;
  const auto release = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(release)> model(svm_train(&problem, &parameter), release);

  // New samples of a rare class fall short of its margin more often, so the boundary moves towards the common one until
  // each margin goes as its samples' mean C to the power ¼.
  const auto firstShown = double(std::ranges::count(signs, 1));
  const double ratio = std::pow(weights[0] * (firstShown / firstCount) /
                                    (weights[1] * ((double(shown.size()) - firstShown) / (count - firstCount))),
                                0.25);
  PairMachine machine{.bias = (ratio - 1) / (ratio + 1) - model->rho[0]};
  for (int k = 0; k < model->l; ++k) {
    if (const int support = shown[model->sv_indices[k] - 1]; k == 0 || support != machine.supports.back()) {
      machine.supports.push_back(support);
      machine.weights.push_back(0);
    }
    machine.weights.back() += float(model->sv_coef[0][k]);
  }
  return machine;
}

}  // namespace

PairMachine trainPair(const Matrix& kernel, int firstCount, std::span<const double> costs, const Job& job) {
  const auto size = int(kernel.rows());
  // A row is its own number, the kernel's values and an end mark.
  const auto nodes = std::make_unique_for_overwrite<svm_node[]>(std::size_t(size) * (size + 2));
  std::vector<svm_node*> rows(size);
  for (int row = 0; row < size; ++row) {
    rows[row] = &nodes[std::size_t(row) * (size + 2)];
    rows[row][0] = {0, double(row + 1)};
    for (int column = 0; column < size; ++column) rows[row][column + 1] = {column + 1, kernel(row, column)};
    rows[row][size + 1] = {-1, 0};
  }
  return solvePair(rows, firstCount, PRECOMPUTED, 0, costs, job);
}

PairMachine trainLargePair(const References& samples, const DistanceKernel& kernel, int firstCount,
                           std::span<const double> costs, const Job& job) {
  // −γ|x − y|² is 2γ x·y less a term in x alone, which cancels, and one in y alone, which moves the bias.
  const double scale = kernel.linear ? std::sqrt(2 * kernel.gamma) : 1;
  std::vector<std::vector<svm_node>> nodes(samples.size());
  std::vector<svm_node*> rows;
  for (int row = 0; row < samples.size(); ++row) {
    const FeatureVector features = samples.features(row);
    nodes[row].reserve(features.values.size() + 1);
    for (std::size_t entry = 0; entry < features.values.size(); ++entry) {
      nodes[row].push_back({int(features.index(entry)) + 1, scale * features.values[entry]});
    }
    nodes[row].push_back({-1, 0});
    rows.push_back(nodes[row].data());
  }
  PairMachine machine = solvePair(rows, firstCount, kernel.linear ? LINEAR : RBF, kernel.gamma, costs, job);
  for (std::size_t k = 0; kernel.linear && k < machine.supports.size(); ++k) {
    for (const svm_node& node : nodes[machine.supports[k]])
      machine.bias += machine.weights[k] * node.value * node.value / 2;
  }
  return machine;
}

}  // namespace lbpw
