#pragma once

#include <cmath>

#include "core/learners/rule.hpp"

namespace lbpw {

/// Its kernel matrix then takes 2.1 GiB.
constexpr int kMostRidgeSamples = 24'000;

/// The weight of a sample of each class, so that each class has the same say.
std::vector<double> classWeightsOf(const std::vector<int>& sizes);
/// The output wanted for a sample's own class. As with the SVM, a rare class needs the wider margin.
inline float ridgeTarget(double classWeight) { return float(std::pow(classWeight, 0.25)); }
Matrix ridgeKernel(Matrix distances, double gamma);

class RidgeRule : public DecisionRule {
 public:
  RidgeRule(double gamma, Matrix weights, Matrix trialWeights = {})
      : gamma_(gamma), weights_(std::move(weights)), trialWeights_(std::move(trialWeights)) {}

  double gamma() const { return gamma_; }
  /// A row per training row and a column per class.
  const Matrix& weights() const { return weights_; }
  /// Of a model of landmarks, those of the fit that was validated, with zeros for the landmarks that it has not seen.
  /// They let it be validated again when samples are added. Empty in format 3.
  const Matrix& trialWeights() const { return trialWeights_; }
  ClassRatings rate(const RowVector& distances) const override;
  /// The one output of a regressor is its rating as it is.
  ClassRatings ratingsOf(const RowVector& outputs) const;
  nlohmann::json save() const override;

 private:
  double gamma_;
  Matrix weights_;
  Matrix trialWeights_;
};

/// Kernel ridge regression of some targets, such as each class's indicator.
struct RidgeFit {
  Matrix targets;  ///< A row per sample and a column per class.
  Matrix factor;   ///< Of the kernel with the ridge on its diagonal.
  Matrix weights;  ///< A class's output is the kernel's row times its column.
};

/// Reads the lower triangle of what `kernel` makes. Where samples are so alike that rounding outweighs the ridge, it
/// grows tenfold until the system can be solved.
RidgeFit fitRidge(const std::function<Matrix()>& kernel, const Matrix& targets, const std::vector<double>& weights,
                  double ridge, const Job& job);
/// The same for classes, each of which has the same say, whatever its size, times any `sampleWeights`.
RidgeFit fitRidge(const std::function<Matrix()>& kernel, const std::vector<int>& labels, int classCount, double ridge,
                  const Job& job, const std::vector<double>& sampleWeights = {});

/// For each held-out sample, the outputs of the fit that leaves its fold out, in closed form.
Matrix heldOutOutputs(RidgeFit fit, const HoldOut& holdOut, const Job& job);

}  // namespace lbpw
