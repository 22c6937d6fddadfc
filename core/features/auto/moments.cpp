#include "core/features/auto/cells.hpp"

#include <cmath>
#include <numbers>

#include "core/features/auto/cell_kernel.hpp"

namespace lbpw {
namespace {

/// The lower triangle of `rows`ᵀ `rows`, and a little more.
void multiplyLower(Matrix& product, const SmallMatrix& rows) {
  constexpr int kBand = 16;
  const auto size = int(rows.cols());
  for (int first = 0; first < size; first += kBand) {
    const int end = std::min(size, first + kBand);
    const int top = std::max(0, std::min(first, end - kBand / 2));
    multiplySmall({rows.data() + top, 1, rows.outerStride()}, {rows.data(), rows.outerStride()}, end - top,
                  int(rows.rows()), end, &product(top, 0), size);
  }
}

}  // namespace

void multiplyInto(Eigen::Ref<Matrix> product, const SmallMatrix& left, const SmallMatrix& right) {
  multiplySmall({left.data(), left.outerStride()}, {right.data(), right.outerStride()}, int(left.rows()),
                int(left.cols()), int(right.cols()), product.data(), product.outerStride());
}

void addMoments(Eigen::Ref<PreciseMatrix> sums, const SmallMatrix& rows) {
  Matrix moments(rows.cols(), rows.cols());
  multiplyLower(moments, rows);
  sums.triangularView<Eigen::Lower>() += moments.cast<double>();
}

// x^p is a constant times the integral of (1 − e^(−tx)) t^(−p−1) over t. Summed at t = 2^k, that is right to a
// millionth, and each term follows from the last by one squaring.
Matrix fourthRoot(const Matrix& moments) {
  constexpr float kPower = 0.25F;
  constexpr float kShift = 1e-6F;
  const auto identity = Matrix::Identity(moments.rows(), moments.cols());
  Matrix start = moments.selfadjointView<Eigen::Lower>();
  start.diagonal().array() += kShift;
  const float firstTime = 0.125F / start.norm();
  start *= firstTime;
  Matrix square(moments.rows(), moments.cols());
  Matrix cube = square;
  multiplyInto(square, start, start);
  multiplyInto(cube, square, start);
  // The terms before the first, from the exponential's series.
  const auto earlier = [](float order) { return 1 / (std::exp2(order - kPower) - 1); };
  Matrix sum = earlier(1) * start - earlier(2) / 2 * square + earlier(3) / 6 * cube;
  Matrix term = start - square / 2 + cube / 6;
  float weight = 1;
  for (int doublings = 0; !(std::abs(float(term.rows()) - term.trace()) < 1e-3F); ++doublings) {
    // Rounding has pushed an eigenvalue below zero, as it can for a flat picture.
    if (std::ldexp(firstTime, doublings) * kShift > 16) return symmetricPower(moments, kPower);
    multiplyLower(square, term);
    for (Eigen::Index row = 0; row < term.rows(); ++row) {
      auto lower = term.row(row).head(row + 1);
      sum.row(row).head(row + 1) += weight * lower;
      lower = 2 * lower - square.row(row).head(row + 1);
      term.col(row).head(row) = lower.head(row).transpose();
    }
    weight *= std::exp2(-kPower);
  }
  // All later terms are the identity.
  sum += weight / (1 - std::exp2(-kPower)) * identity;
  sum *= kPower * std::numbers::ln2_v<float> / std::tgamma(1 - kPower) * std::pow(firstTime, -kPower);
  return sum.selfadjointView<Eigen::Lower>();
}

}  // namespace lbpw
