#include "core/learners/svm_pair.hpp"

#include <libsvm/svm.h>

#include <array>
#include <cmath>
#include <memory>
#include <mutex>

#include "core/base/borrowed_setting.hpp"

namespace lbpw {
namespace {

/// The job of the long solve that this thread is in, if any.
thread_local const Job* solvingFor = nullptr;

/// libsvm's only word to its caller is a dot every thousand steps, so that is where a solve is stopped. This loses a
/// few of its arrays, though not its cache; hence short solves are left to finish.
void hearFromLibsvm(const char* text) {
  if (solvingFor != nullptr && *text == '.') solvingFor->throwIfCancelled();
}

PairMachine solvePair(std::vector<svm_node*>& rows, int firstCount, int kernelType, double gamma, double cost,
                      const Job& job) {
  static BorrowedSetting printing = borrowedHook(svm_set_print_string_function, hearFromLibsvm);
  const std::scoped_lock listening(printing);
  constexpr std::size_t kLeastStoppedPair = 2000;
  solvingFor = rows.size() >= kLeastStoppedPair ? &job : nullptr;
  const auto forget = [](const Job** slot) { *slot = nullptr; };
  const std::unique_ptr<const Job*, decltype(forget)> solving(&solvingFor, forget);
  std::vector<double> signs(rows.size(), -1);
  std::fill_n(signs.begin(), firstCount, 1);
  const svm_problem problem{int(rows.size()), signs.data(), rows.data()};
  svm_parameter parameter{};
  parameter.svm_type = C_SVC;
  parameter.kernel_type = kernelType;
  parameter.gamma = gamma;
  parameter.C = cost;
  // Both classes have the same say, or a rare one would never be predicted.
  const auto count = double(rows.size());
  std::array labels{1, -1};
  std::array weights{count / (2 * firstCount), count / (2 * (count - firstCount))};
  parameter.nr_weight = 2;
  parameter.weight_label = labels.data();
  parameter.weight = weights.data();
  parameter.cache_size = 256;
  parameter.eps = 1e-3;
  parameter.shrinking = 1;
  const auto release = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(release)> model(svm_train(&problem, &parameter), release);

  // New samples of a rare class fall short of its margin more often, so the boundary moves towards the common one until
  // each margin goes as its class's size to the power −¼.
  const double ratio = std::pow(weights[0] / weights[1], 0.25);
  PairMachine machine{.bias = (ratio - 1) / (ratio + 1) - model->rho[0]};
  for (int k = 0; k < model->l; ++k) {
    machine.supports.push_back(model->sv_indices[k] - 1);
    machine.weights.push_back(float(model->sv_coef[0][k]));
  }
  return machine;
}

}  // namespace

PairMachine trainPair(const Matrix& kernel, int firstCount, double cost, const Job& job) {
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
  return solvePair(rows, firstCount, PRECOMPUTED, 0, cost, job);
}

PairMachine trainLargePair(const References& samples, const DistanceKernel& kernel, int firstCount, double cost,
                           const Job& job) {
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
  PairMachine machine = solvePair(rows, firstCount, kernel.linear ? LINEAR : RBF, kernel.gamma, cost, job);
  for (std::size_t k = 0; kernel.linear && k < machine.supports.size(); ++k) {
    for (const svm_node& node : nodes[machine.supports[k]])
      machine.bias += machine.weights[k] * node.value * node.value / 2;
  }
  return machine;
}

}  // namespace lbpw
