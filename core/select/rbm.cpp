#include "core/select/rbm.hpp"

#include <Eigen/Core>
#include <span>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"

namespace lbpw {
namespace {

constexpr double kInitialWeightSpread = 0.01;
constexpr std::size_t kMostCurvePoints = 100;

void applyLogistic(Eigen::MatrixXf& inputs) {
  // The bound keeps probabilities clear of denormal numbers, which are a hundred times slower.
  inputs = (1 + (-inputs.array()).min(30).exp()).inverse();
}

/// Products are lazy ones, not BLAS, whose rounding differs between processors: sampling would turn that into another
/// model. A column of `data`, and of every matrix derived from it, is one pattern.
class ContrastiveDivergence {
 public:
  ContrastiveDivergence(const RbmSettings& settings, Random& random)
      : settings_(settings),
        random_(random),
        weights_(settings.visible, settings.hidden),
        visibleBiases_(settings.visible, 1),
        hiddenBiases_(settings.hidden, 1) {
    for (float& weight : weights_.value.reshaped()) weight = float(kInitialWeightSpread * random.normal());
  }

  /// Updates the machine and returns the batch's mean squared reconstruction error.
  double learn(std::span<const VisibleState> batch) {
    Eigen::MatrixXf data(settings_.visible, batch.size());
    for (Eigen::Index column = 0; column < data.cols(); ++column) {
      VisibleState bits = batch[column];
      for (int unit = 0; unit < settings_.visible; ++unit, bits >>= 1) data(unit, column) = float(int(bits & 1));
    }
    const Eigen::MatrixXf hidden = hiddenProbabilities(data);
    const Eigen::MatrixXf echo = sampled(visibleProbabilities(sampled(hidden)));
    const Eigen::MatrixXf hiddenEcho = hiddenProbabilities(echo);

    const float share = 1 / float(batch.size());
    const Eigen::MatrixXf correlation = data.lazyProduct(hidden.transpose()) - echo.lazyProduct(hiddenEcho.transpose());
    ascend(weights_, share * correlation - float(settings_.decay) * weights_.value);
    ascend(visibleBiases_, share * (data - echo).rowwise().sum());
    ascend(hiddenBiases_, share * (hidden - hiddenEcho).rowwise().sum());
    return (data - echo).squaredNorm() / double(data.size());
  }

  Rbm machine() const {
    if (!weights_.value.allFinite()) throw Error("The RBM's training diverged; lower its learning rate or its decay.");
    const auto listOf = [](const auto& column) { return std::vector<float>(column.begin(), column.end()); };
    Rbm rbm{{}, listOf(visibleBiases_.value.col(0)), listOf(hiddenBiases_.value.col(0))};
    for (const auto& unit : weights_.value.colwise()) rbm.weights.push_back(listOf(unit));
    return rbm;
  }

 private:
  struct Learned {
    Learned(int rows, int columns) : value(Eigen::MatrixXf::Zero(rows, columns)), velocity(value) {}
    Eigen::MatrixXf value;
    Eigen::MatrixXf velocity;
  };

  Eigen::MatrixXf hiddenProbabilities(const Eigen::MatrixXf& visible) const {
    Eigen::MatrixXf inputs = weights_.value.transpose().lazyProduct(visible);
    inputs.colwise() += hiddenBiases_.value.col(0);
    applyLogistic(inputs);
    return inputs;
  }

  Eigen::MatrixXf visibleProbabilities(const Eigen::MatrixXf& hidden) const {
    Eigen::MatrixXf inputs = weights_.value.lazyProduct(hidden);
    inputs.colwise() += visibleBiases_.value.col(0);
    applyLogistic(inputs);
    return inputs;
  }

  Eigen::MatrixXf sampled(const Eigen::MatrixXf& probabilities) {
    // Drawing first leaves a comparison that is vectorised; as a branch it would be unpredictable.
    Eigen::MatrixXf states(probabilities.rows(), probabilities.cols());
    for (float& state : std::span(states.data(), states.size())) state = float(int(random_.next() >> 40)) * 0x1p-24F;
    for (Eigen::Index at = 0; at < states.size(); ++at) states(at) = std::signbit(states(at) - probabilities(at));
    return states;
  }

  void ascend(Learned& learned, const Eigen::MatrixXf& gradient) const {
    learned.velocity = float(settings_.momentum) * learned.velocity + float(settings_.rate) * gradient;
    learned.value += learned.velocity;
  }

  RbmSettings settings_;
  Random& random_;
  Learned weights_;
  Learned visibleBiases_;
  Learned hiddenBiases_;
};

constexpr int kNoiseBits = 12;
constexpr int kUnitsPerDraw = 4;
constexpr int kNoiseLevels = 1 << kNoiseBits;

}  // namespace

TrainedRbm trainRbm(std::vector<VisibleState> patterns, const RbmSettings& settings, std::uint64_t seed,
                    const Job& job) {
  Random random(seed);
  ContrastiveDivergence learner(settings, random);
  const std::size_t batch = settings.batch;
  const std::size_t updates = (patterns.size() + batch - 1) / batch * settings.epochs;
  std::vector<double> errors(std::min(updates, kMostCurvePoints));
  std::vector<int> terms(errors.size());
  std::size_t update = 0;
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    random.shuffle(patterns);
    for (std::size_t first = 0; first < patterns.size(); first += batch, ++update) {
      const std::size_t point = update * errors.size() / updates;
      errors[point] += learner.learn(std::span(patterns).subspan(first, std::min(batch, patterns.size() - first)));
      ++terms[point];
      job.report(double(update + 1) / double(updates));
    }
  }
  for (std::size_t point = 0; point < errors.size(); ++point) errors[point] /= terms[point];
  return {learner.machine(), errors};
}

HiddenLayer::HiddenLayer(const std::vector<std::vector<float>>& weights, const std::vector<float>& biases,
                         int visibleUnits)
    : units_(int(biases.size())), groups_((units_ + kGroupUnits - 1) / kGroupUnits), bytes_((visibleUnits + 7) / 8) {
  const auto isWholeRow = [&](const std::vector<float>& row) { return int(row.size()) == visibleUnits; };
  if (units_ > kMostHiddenUnits || weights.size() != biases.size() || !std::ranges::all_of(weights, isWholeRow)) {
    throw Error("The RBM's weights do not fit its units.");
  }
  sums_.resize(groups_ * bytes_ * 256);
  for (int unit = 0; unit < units_; ++unit) {
    for (int byte = 0; byte < bytes_; ++byte) {
      const int bits = std::min(8, visibleUnits - 8 * byte);
      for (int value = 0; value < 256; ++value) {
        float sum = byte == 0 ? biases[unit] : 0;
        for (int bit = 0; bit < bits; ++bit) sum += float(value >> bit & 1) * weights[unit][8 * byte + bit];
        sums_[(unit / kGroupUnits * bytes_ + byte) * 256 + value][unit % kGroupUnits] = sum;
      }
    }
  }
  for (int level = 0; level < kNoiseLevels; ++level) {
    logisticQuantiles_.push_back(float(std::log((level + 0.5) / (kNoiseLevels - level - 0.5))));
  }
}

HiddenLayer::Inputs HiddenLayer::inputs(VisibleState visible) const {
  using Sum = Eigen::Array<float, kGroupUnits, 1>;
  Inputs inputs;
  const Group* table = sums_.data();
  for (int group = 0; group < groups_; ++group) {
    Sum sum = Sum::Zero();
    VisibleState rest = visible;
    for (int byte = 0; byte < bytes_; ++byte, table += 256, rest >>= 8)
      sum += Sum::Map(table[std::uint8_t(rest)].data());
    Sum::Map(&inputs[group * kGroupUnits]) = sum;
  }
  return inputs;
}

std::vector<double> HiddenLayer::probabilities(const Inputs& inputs) const {
  return mapped(indicesBelow(units_), [&](int unit) { return 1 / (1 + std::exp(-double(inputs[unit]))); });
}

std::uint32_t HiddenLayer::mostProbableState(const Inputs& inputs) const {
  std::uint32_t state = 0;
  for (int unit = 0; unit < units_; ++unit) state |= std::uint32_t(inputs[unit] > 0) << unit;
  return state;
}

// A unit is on with probability σ(input) if it is on whenever its input exceeds logistic noise: no exponential needed.
std::uint32_t HiddenLayer::sampledState(const Inputs& inputs, std::uint64_t key) const {
  Random random(key);
  std::uint32_t state = 0;
  for (int first = 0; first < units_; first += kUnitsPerDraw) {
    const std::uint64_t noise = random.next();
    std::uint32_t group = 0;
#pragma GCC unroll 4
    for (int unit = 0; unit < kUnitsPerDraw; ++unit) {
      const float bar = logisticQuantiles_[(noise >> (unit * kNoiseBits)) % kNoiseLevels];
      group |= std::uint32_t(inputs[first + unit] > bar) << unit;
    }
    state |= group << first;
  }
  return state & ((1U << units_) - 1);
}

}  // namespace lbpw
