#include "core/learners/networks.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/gaussians.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {
namespace {

Eigen::Map<Matrix> entriesOf(const cv::Mat& values) {
  return {reinterpret_cast<float*>(values.data), values.rows, values.cols};
}

cv::Mat normalNoise(int rows, int columns, double spread, cv::RNG& random) {
  cv::Mat values(rows, columns, CV_32F);
  random.fill(values, cv::RNG::NORMAL, 0, spread);
  return values;
}

/// One network on a batch. Every matrix has a column for each example; `inputs` and `hidden` end in a row of ones.
struct ForwardPass {
  void run(const cv::Mat& first, const cv::Mat& second, const Matrix& inputs) {
    constexpr float kLeastExponent = -30;  // Denormal numbers are slow.
    hidden.resize(first.rows + 1, inputs.cols());
    hidden.topRows(first.rows).noalias() = entriesOf(first) * inputs;
    hidden = hidden.cwiseMax(0);
    hidden.row(first.rows).setOnes();
    answers.noalias() = entriesOf(second) * hidden;
    across = answers.row(0);
    for (const auto& row : answers.rowwise()) across = across.cwiseMax(row);
    for (auto row : answers.rowwise()) row = (row - across).array().max(kLeastExponent).exp();
    across.setZero();
    for (const auto& row : answers.rowwise()) across += row;
    for (auto row : answers.rowwise()) row.array() /= across.array();
  }

  Matrix hidden;
  Matrix answers;
  RowVector across;
};

/// An affine map under Adam (Kingma and Ba 2015).
struct AdamLayer {
  AdamLayer(int outputs, int inputs, double spread, cv::RNG& random)
      : weights(normalNoise(outputs, inputs + 1, spread, random)),
        mean(Matrix::Zero(outputs, inputs + 1)),
        square(mean) {
    weights.col(inputs) = 0;
  }

  void descend(Matrix gradient, int step, const NetworkSettings& settings) {
    constexpr double kRate = 0.02;
    const double unbiased = std::sqrt(1 - std::pow(0.99, step + 1)) / (1 - std::pow(0.9, step + 1));
    const auto rate = float(kRate * (1 - double(step) / settings.steps) * unbiased);
    gradient.leftCols(weights.cols - 1) += settings.decay * entriesOf(weights).leftCols(weights.cols - 1);
    // The small terms keep the moments of a dead unit clear of denormal numbers.
    mean = 0.9F * mean.array() + 0.1F * gradient.array() + 1e-15F;
    square = 0.99F * square.array() + 0.01F * gradient.array().square() + 1e-16F;
    entriesOf(weights).array() -= rate * mean.array() / square.array().sqrt();
  }

  cv::Mat weights;
  Matrix mean;
  Matrix square;
};

/// `rows` are centred, and `scales` give them a spread of 1. The first layer that it returns includes the scales.
std::pair<cv::Mat, cv::Mat> fitNetwork(const Matrix& rows, const std::vector<int>& labels, RowVector scales,
                                       int classCount, const NetworkSettings& settings, const Job& job) {
  constexpr int kNoiseRows = 1024;
  const auto features = int(rows.cols());
  scales.array() *= RowVector::Map(settings.spreads.data(), features).array();
  cv::RNG random(settings.seed);
  AdamLayer first(settings.hidden, features, 0.5 / std::sqrt(features), random);
  AdamLayer second(classCount, settings.hidden, 0.1, random);
  const cv::Mat noise = normalNoise(kNoiseRows, features, settings.noise, random);
  Matrix batch = Matrix::Ones(settings.batch, features + 1);
  std::vector<int> truths(settings.batch);
  ForwardPass pass;
  for (int step = 0, next = 0; step < settings.steps; ++step) {
    job.throwIfCancelled();
    for (int place = 0; place < settings.batch; ++place, next = (next + 1) % int(labels.size())) {
      batch.row(place).head(features) =
          rows.row(next).cwiseProduct(scales) + entriesOf(noise).row(random.uniform(0, kNoiseRows));
      truths[place] = labels[next];
    }
    pass.run(first.weights, second.weights, batch.transpose());
    Matrix& errors = pass.answers;
    for (int place = 0; place < settings.batch; ++place) errors(truths[place], place) -= 1;
    errors /= float(settings.batch);
    Matrix blame = entriesOf(second.weights).leftCols(settings.hidden).transpose() * errors;
    // 1 where a unit is active, in a form that has vector instructions.
    blame.array() *= (pass.hidden.topRows(settings.hidden).array() * 1e20F).min(1);
    first.descend(blame * batch, step, settings);
    second.descend(errors * pass.hidden.transpose(), step, settings);
  }
  entriesOf(first.weights).leftCols(features) *= scales.asDiagonal();
  for (int label = 0; const int size : sizesOfClasses(labels, classCount)) {
    if (size == 0) second.weights.at<float>(label, settings.hidden) = -1e9F;
    ++label;
  }
  return {first.weights, second.weights};
}

/// The squares of the values must fit a float.
Matrix boundedRows(const cv::Mat& rows) {
  constexpr float kGreatest = 1e15F;
  const cv::Mat numbers = rows.clone();
  cv::patchNaNs(numbers);
  return entriesOf(numbers).cwiseMax(-kGreatest).cwiseMin(kGreatest);
}

}  // namespace

Networks Networks::fit(const Examples& examples, const cv::Mat& population, int classCount,
                       std::span<const NetworkSettings> members, const Job& job) {
  constexpr float kLeastSpread = 1e-5F;
  Matrix rows = boundedRows(examples.rows);
  const Matrix all = boundedRows(population);
  const RowVector mean = all.cast<double>().colwise().mean().cast<float>();
  const RowVector spreads = (all.rowwise() - mean).colwise().norm() / std::sqrt(float(all.rows()));
  const RowVector scales = (spreads.array() > kLeastSpread).select(spreads.cwiseInverse(), 0);

  Networks networks;
  networks.ranges_.create(population.cols, 3, CV_32F);
  entriesOf(networks.ranges_) << rows.colwise().minCoeff().cwiseMin(all.colwise().minCoeff()).transpose(),
      mean.transpose(), rows.colwise().maxCoeff().cwiseMax(all.colwise().maxCoeff()).transpose();
  rows.rowwise() -= mean;
  networks.members_.resize(members.size());
  parallelFor(members.size(), job, [&](std::size_t index) {
    CV_Assert(std::ssize(members[index].spreads) == rows.cols());
    Member& member = networks.members_[index];
    std::tie(member.hidden, member.output) = fitNetwork(rows, examples.labels, scales, classCount, members[index], job);
  });
  return networks;
}

FeatureMaps Networks::probabilities(const FeatureMaps& features) const {
  // Every block is full, so a cell's sums run in one order wherever it lies.
  constexpr std::size_t kBlock = 384;
  constexpr std::size_t kBlocksPerTask = 16;
  FeatureMaps found(members_.front().output.rows);
  for (cv::Mat& plane : found) plane.create(features.front().size(), CV_32F);
  parallelInBatches(features.front().total(), kBlock * kBlocksPerTask, {}, [&](std::size_t start, std::size_t size) {
    Matrix block = Matrix::Ones(ranges_.rows + 1, kBlock);
    Matrix sums(found.size(), kBlock);
    ForwardPass pass;
    for (std::size_t first = start; first < start + size; first += kBlock) {
      const auto count = int(std::min(kBlock, start + size - first));
      for (int feature = 0; feature < ranges_.rows; ++feature) {
        const auto* range = ranges_.ptr<float>(feature);
        const auto values = RowVector::Map(features[feature].ptr<float>() + first, count);
        block.row(feature).head(count) = values.array().max(range[0]).min(range[2]) - range[1];
      }
      cv::patchNaNs(cv::Mat(ranges_.rows, kBlock, CV_32F, block.data()));
      sums.setZero();
      for (const Member& member : members_) {
        pass.run(member.hidden, member.output, block);
        sums += pass.answers;
      }
      for (int label = 0; label < sums.rows(); ++label)
        RowVector::Map(found[label].ptr<float>() + first, count) = sums.row(label).head(count) / float(members_.size());
    }
  });
  return found;
}

nlohmann::json Networks::save() const {
  nlohmann::json saved{{"ranges", packAffine(ranges_)}};
  for (const auto& [hidden, output] : members_)
    saved["members"].push_back(
        {{"units", hidden.rows}, {"hidden", packAffine(hidden)}, {"output", packAffine(output)}});
  return saved;
}

Networks Networks::restore(const nlohmann::json& saved, int featureCount, int classCount) {
  constexpr int kMostUnits = 4096;
  Networks networks;
  networks.ranges_ = unpackAffine(saved.at("ranges"), featureCount, 2);
  for (const nlohmann::json& member : saved.at("members")) {
    const int units = member.at("units");
    requireConsistent(units >= 1 && units <= kMostUnits);
    networks.members_.push_back(
        {unpackAffine(member.at("hidden"), units, featureCount), unpackAffine(member.at("output"), classCount, units)});
  }
  requireConsistent(!networks.members_.empty());
  return networks;
}

}  // namespace lbpw
