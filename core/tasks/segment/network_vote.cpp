#include "core/tasks/segment/network_vote.hpp"

#include <nlohmann/json.hpp>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/learners/gaussians.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kMostVotingWindows = 200;
constexpr std::size_t kVotingCellsOfWindow = 200;
constexpr float kVoteRidge = 0.03F;  ///< As a share of the features' total variance.
constexpr double kVoteWeight = 1.5;
/// Added to the other steps' probabilities, which are often too sure.
constexpr double kVoteDoubt = 0.02;

struct LabelledWindow {
  int sample = 0;
  int frame = 0;
  NetworkWindow window;
};

struct VotingCells {
  cv::Mat features;
  cv::Mat shares;  ///< Of each cell that has each label.
};

std::vector<LabelledWindow> labelledWindows(const FrozenNetwork& network, const TrainingSet& training) {
  std::vector<LabelledWindow> found;
  for (int sample = 0; sample < training.size(); ++sample) {
    const SectionStore sections = training.sectionLabels(sample);
    for (int frame = 0; frame < sections.count(); ++frame) {
      if (!sections.has(frame)) continue;
      const cv::Mat labelled = sections.at(frame) != kUnlabelled;
      for (const NetworkWindow& window : network.windowsOf(labelled.size())) {
        if (cv::countNonZero(labelled(window.core)) > 0) found.push_back({sample, frame, window});
      }
    }
  }
  const std::size_t kept = std::min(found.size(), kMostVotingWindows);
  return mapped(indicesBelow(kept), [&](std::size_t at) { return found[at * found.size() / kept]; });
}

VotingCells votingCells(const FrozenNetwork& network, const Picture& picture, const cv::Mat& labels,
                        const NetworkWindow& window, int classCount, Random random) {
  cv::Mat shares(window.grid.area(), classCount, CV_32F);
  for (int label = 0; label < classCount; ++label) {
    cv::Mat has = labels(window.outer) == label;
    if (!picture.mask.empty()) has &= picture.mask(window.outer);
    resampled(cv::Mat1f(has), window.grid).reshape(1, shares.rows).copyTo(shares.col(label));
  }
  std::vector<int> cells = indicesWhere(shares.rows, [&](int cell) { return cv::sum(shares.row(cell))[0] > 0; });
  random.shuffle(cells);
  cells.resize(std::min(cells.size(), kVotingCellsOfWindow));
  const cv::Mat features = network.dense(picture, window, DenseUse::Objects);
  VotingCells drawn;
  for (const int cell : cells) {
    drawn.features.push_back(features.row(cell));
    drawn.shares.push_back(shares.row(cell));
  }
  return drawn;
}

Eigen::Map<Matrix> matrixOfCells(cv::Mat& rows) { return {rows.ptr<float>(), rows.rows, rows.cols}; }

/// Each class has the same say.
cv::Mat votingWeights(VotingCells cells, const Job& job) {
  auto features = matrixOfCells(cells.features);
  auto targets = matrixOfCells(cells.shares);
  targets.array().rowwise() /= RowVector(targets.colwise().sum().cwiseMax(1e-6F)).array();
  Eigen::VectorXf weights = targets.rowwise().sum();
  targets.array().colwise() /= weights.array();
  weights /= weights.sum();
  const RowVector mean = weights.transpose() * features;
  const RowVector usual = weights.transpose() * targets;
  features = (features.rowwise() - mean).array().colwise() * weights.array().sqrt();
  targets = (targets.rowwise() - usual).array().colwise() * weights.array().sqrt();
  Matrix scatter = scatterOf(features);
  scatter.diagonal().array() += kVoteRidge * scatter.trace() + 1e-12F;
  cv::Mat affine = cv::Mat::zeros(cells.shares.cols, cells.features.cols + 1, CV_32F);
  if (!factorise(scatter, job)) return affine;
  const Matrix slopes = solveFactorised(scatter, features.transpose() * targets);
  matrixOfCells(affine) << slopes.transpose(), (usual - mean * slopes).transpose();
  return affine;
}

}  // namespace

NetworkVote::NetworkVote(FrozenNetwork network, const TrainingSet& training, int classCount, const Job& job)
    : network_(std::move(network)) {
  const std::vector<LabelledWindow> windows = labelledWindows(network_, training);
  std::vector<VotingCells> drawn(windows.size());
  for (auto first = windows.begin(), end = first; first != windows.end(); first = end) {
    end = std::find_if(first, windows.end(), [&](const LabelledWindow& one) {
      return one.sample != first->sample || one.frame != first->frame;
    });
    const Picture picture = training.volume(first->sample, job.quiet()).frame(first->frame);
    const cv::Mat labels = training.sectionLabels(first->sample).at(first->frame);
    const std::size_t start = first - windows.begin();
    job.report(double(start) / double(windows.size()));
    parallelFor(end - first, job.quiet(), [&](std::size_t index) {
      drawn[start + index] = votingCells(network_, picture, labels, windows[start + index].window, classCount,
                                         Random(deriveSeed(training.seed(), "voting cells", start + index)));
    });
  }
  VotingCells all;
  for (const VotingCells& some : drawn) {
    all.features.push_back(some.features);
    all.shares.push_back(some.shares);
  }
  if (all.features.empty()) throw Error("Too few pixels are labelled for the network.");
  weights_ = votingWeights(std::move(all), job.quiet());
}

NetworkVote::NetworkVote(const nlohmann::json& saved, int classCount)
    : network_(FrozenNetwork::restore(saved.at("network"))),
      weights_(unpackAffine(saved.at("network_vote"), classCount, network_.denseCount(DenseUse::Objects))) {}

void NetworkVote::save(nlohmann::json& saved) const {
  saved.update({{"network", network_.save()}, {"network_vote", packAffine(weights_)}});
}

void NetworkVote::tilt(FeatureMaps& probabilities, const Picture& picture, cv::Rect area, const Job& job) const {
  const auto rate = [&](cv::Mat rows) {
    const Eigen::Map<const Matrix> affine(weights_.ptr<float>(), weights_.rows, weights_.cols);
    cv::Mat factors(rows.rows, weights_.rows, CV_32F);
    const Matrix sums = matrixOfCells(rows) * affine.leftCols(rows.cols).transpose();
    matrixOfCells(factors) = (sums.rowwise() + affine.col(rows.cols).transpose()).cwiseMax(-1).cwiseMin(2);
    return cv::Mat(factors * kVoteWeight);
  };
  FeatureMaps tilted = network_.denseMaps(picture, area, DenseUse::Objects, weights_.rows, rate, job);
  cv::Mat total = cv::Mat::zeros(area.size(), CV_32F);
  for (int label = 0; label < weights_.rows; ++label) {
    const bool taught = cv::countNonZero(weights_.row(label)) > 0;
    cv::exp(tilted[label], tilted[label]);
    tilted[label] = tilted[label].mul(probabilities[label] + (taught ? kVoteDoubt : 0));
    total += tilted[label];
  }
  for (cv::Mat& plane : tilted) plane /= total;
  probabilities = std::move(tilted);
}

}  // namespace lbpw
