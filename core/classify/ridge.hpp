#pragma once

#include <functional>

#include "core/classify/hold_out.hpp"
#include "core/classify/matrix.hpp"

namespace lbpw {

/// Its kernel matrix then takes 1 GiB.
constexpr int kMostRidgeSamples = 16384;

/// Kernel ridge regression of each class's indicator.
struct RidgeFit {
  Matrix targets;  ///< A row per sample and a column per class.
  Matrix factor;   ///< Of the kernel with the ridge on its diagonal.
  Matrix weights;  ///< A class's output is the kernel's row times its column.
};

/// Reads the lower triangle of what `kernel` makes. Each class has the same say, whatever its size. Where samples are
/// so alike that rounding outweighs the ridge, it grows tenfold until the system can be solved.
RidgeFit fitRidge(const std::function<Matrix()>& kernel, const std::vector<int>& labels, int classCount, double ridge,
                  const Job& job);

/// For each held-out sample, the outputs of the fit that leaves its fold out, in closed form.
Matrix heldOutOutputs(RidgeFit fit, const HoldOut& holdOut, const Job& job);

}  // namespace lbpw
