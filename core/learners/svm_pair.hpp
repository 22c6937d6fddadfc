#pragma once

#include "core/learners/references.hpp"

namespace lbpw {

/// A kernel as a function of distance d: exp(−γd), or −γd, which gives an SVM the same solution as the linear kernel
/// does and makes C independent of the features' scale.
struct DistanceKernel {
  bool linear = false;
  double gamma = 1;

  Matrix of(const auto& distances) const {
    Matrix scaled = distances * float(-gamma);
    if (!linear) scaled = scaled.array().exp();
    return scaled;
  }
};

/// A two-class SVM: Σ weight · kernel(support, x) + bias is positive for the first class.
struct PairMachine {
  std::vector<int> supports;
  std::vector<float> weights;
  double bias = 0;
};

/// From the kernel matrix of samples of which the leading `firstCount` are of the first class. `costs` has the C of
/// each.
PairMachine trainPair(const Matrix& kernel, int firstCount, std::span<const double> costs, const Job& job);
/// The same in bounded memory, with libsvm computing the kernel. The metric must be Euclidean.
PairMachine trainLargePair(const References& samples, const DistanceKernel& kernel, int firstCount,
                           std::span<const double> costs, const Job& job);

}  // namespace lbpw
