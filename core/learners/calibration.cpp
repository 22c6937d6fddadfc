#include "core/learners/calibration.hpp"

#include <Eigen/Cholesky>
#include <cmath>

#include "core/base/lists.hpp"

namespace lbpw {
namespace {

Eigen::Vector4d calibrationTerms(const ClassRatings& ratings, const std::vector<double>& masses, std::size_t label) {
  return {ratings.logits[label], ratings.votes.empty() ? 0.0 : ratings.votes[label],
          masses[label] > 0 ? std::log(masses[label]) : 0.0, ratings.odds.empty() ? 0.0 : ratings.odds[label]};
}

/// One held-out sample, with a row for each class that it can be given.
struct CalibrationCase {
  Eigen::MatrixX4d terms;
  Eigen::VectorXd target;
  double weight = 1;
};

struct PenalisedLoss {
  double value = 0;
  Eigen::Vector4d gradient;
  Eigen::Matrix4d curvature;
};

/// The cross-entropy, with a pull towards the rule's own logits that matters only among a handful of samples.
PenalisedLoss calibrationLoss(const std::vector<CalibrationCase>& cases, const Eigen::Vector4d& coefficients) {
  const Eigen::Vector4d offset = coefficients - Eigen::Vector4d::UnitX();
  const Eigen::Matrix4d pull = Eigen::Vector4d(0.25, 2, 2, 2).asDiagonal();
  PenalisedLoss loss{offset.dot(pull * offset) / 2, pull * offset, pull};
  for (const auto& [terms, target, weight] : cases) {
    Eigen::ArrayXd logs = terms.lazyProduct(coefficients);
    logs -= logs.maxCoeff();
    logs -= std::log(logs.exp().sum());
    const Eigen::VectorXd shares = logs.exp();
    const Eigen::MatrixX4d centred = terms.rowwise() - shares.transpose().lazyProduct(terms).eval();
    loss.value -= weight * target.dot(logs.matrix());
    loss.gradient -= weight * centred.transpose().lazyProduct(target);
    loss.curvature += weight * centred.transpose().lazyProduct(shares.asDiagonal() * centred);
  }
  return loss;
}

}  // namespace

int ClassRatings::winner() const {
  return std::ranges::max(indicesBelow(logits.size()), {},
                          [&](int label) { return std::pair(votes.empty() ? 0 : votes[label], logits[label]); });
}

std::vector<double> softmax(std::vector<double> logits) {
  const double top = std::ranges::max(logits);
  double sum = 0;
  for (double& value : logits) sum += value = std::exp(value - top);
  for (double& value : logits) value /= sum;
  return logits;
}

std::vector<double> Calibration::probabilities(const ClassRatings& ratings, int winner) const {
  std::vector<double> shares = ratings.logits;
  for (std::size_t label = 0; label < shares.size(); ++label) {
    if (std::isfinite(shares[label]))
      shares[label] = calibrationTerms(ratings, classMasses, label).dot(Eigen::Vector4d(coefficients.data()));
  }
  shares = softmax(std::move(shares));

  std::vector<int> order =
      indicesWhere(shares.size(), [&](int label) { return label != winner && shares[label] >= shares[winner]; });
  std::ranges::stable_sort(order, std::greater{}, [&](int label) { return shares[label]; });
  double level = shares[winner];
  int pooled = 0;
  for (; pooled < int(order.size()) && shares[order[pooled]] >= level; ++pooled)
    level += (shares[order[pooled]] - level) / (pooled + 2);
  constexpr double kLead = 1e-6;  // So that the probabilities name the winner, and keep its rivals in order.
  shares[winner] = level * (1 + kLead * pooled / 2);
  for (int rival = 0; rival < pooled; ++rival) shares[order[rival]] = shares[winner] - level * kLead * (rival + 1);
  return shares;
}

Calibration fitCalibration(std::span<const RatedSample> heldOut, std::vector<double> classMasses) {
  // As in Platt's scaling, n samples that are all right speak for (n + 1) / (n + 2), not for certainty. The rest goes
  // to the closest rival.
  const double doubt = 1.0 / double(heldOut.size() + 2);
  std::vector<CalibrationCase> cases;
  for (const RatedSample& sample : heldOut) {
    const std::vector<double>& logits = sample.ratings.logits;
    std::vector<int> rivals =
        indicesWhere(logits.size(), [&](int label) { return label != sample.label && std::isfinite(logits[label]); });
    if (rivals.empty() || !std::isfinite(logits[sample.label])) continue;
    std::ranges::iter_swap(rivals.begin(), std::ranges::max_element(rivals, {}, [&](int one) { return logits[one]; }));
    const auto rows = Eigen::Index(rivals.size() + 1);
    CalibrationCase one{Eigen::MatrixX4d(rows, 4), Eigen::VectorXd::Zero(rows), sample.weight};
    for (Eigen::Index row = 0; row < rows; ++row)
      one.terms.row(row) = calibrationTerms(sample.ratings, classMasses, row == 0 ? sample.label : rivals[row - 1]);
    one.target.head<2>() << 1 - doubt, doubt;
    cases.push_back(std::move(one));
  }

  // Newton's method on a convex loss, halving steps that overshoot.
  Eigen::Vector4d coefficients = Eigen::Vector4d::UnitX();
  PenalisedLoss loss = calibrationLoss(cases, coefficients);
  double length = 1;
  for (int round = 0; round < 60; ++round) {
    const Eigen::Vector4d step = length * loss.curvature.ldlt().solve(loss.gradient);
    if (!(step.dot(loss.gradient) > 1e-4)) break;
    const PenalisedLoss next = calibrationLoss(cases, coefficients - step);
    if (next.value < loss.value) {
      coefficients -= step;
      loss = next;
      length = std::min(1.0, 4 * length);
    } else {
      length /= 4;
    }
  }
  return {{coefficients[0], coefficients[1], coefficients[2], coefficients[3]}, std::move(classMasses)};
}

}  // namespace lbpw
