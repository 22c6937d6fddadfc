#include "core/features/auto/cells.hpp"

#include <cmath>
#include <numbers>
#include <optional>

namespace lbpw {
namespace {

/// The lower triangle of `left`ᵀ `right`, and a little more.
void multiplyLower(Matrix& product, const SmallMatrix& left, const SmallMatrix& right) {
  constexpr int kBand = 16;
  const auto size = int(left.cols());
  for (int first = 0; first < size; first += kBand) {
    const int end = std::min(size, first + kBand);
    const int top = std::max(0, std::min(first, end - kBand / 2));
    multiplySmall({left.data() + top, 1, left.outerStride()}, {right.data(), right.outerStride()}, end - top,
                  int(left.rows()), end, &product(top, 0), size);
  }
}

/// A symmetric matrix as `basis`ᵀ · T · `basis`, where T is tridiagonal.
struct Tridiagonal {
  RowVector diagonal;
  RowVector beside;  ///< T(i, i + 1), and then 0.
  Matrix basis;
};

/// By Householder's reflections, from the last row up. At this size LAPACK takes over twice as long.
Tridiagonal tridiagonalOf(const Matrix& lower) {
  const auto size = int(lower.rows());
  const int padded = (size + kSquarePadding - 1) / kSquarePadding * kSquarePadding;
  Matrix square = Matrix::Zero(padded, padded);
  square.topLeftCorner(size, size) = lower.selfadjointView<Eigen::Lower>();
  Matrix normals = Matrix::Zero(size, padded);  // Of length √2, so that a reflection is I − nᵀn.
  RowVector combined = RowVector::Zero(padded);
  Tridiagonal form{.beside = RowVector::Zero(size)};
  for (int row = size - 1; row > 0; --row) {
    auto normal = normals.row(row).head(row);
    const float last = square(row, row - 1);
    const float length = std::copysign(square.row(row).head(row).norm(), last);
    if (std::abs(length) < 1e-12F) continue;
    form.beside[row - 1] = -length;
    normal = square.row(row).head(row);
    normal[row - 1] += length;
    normal *= 1 / std::sqrt(length * (length + last));
    combineRows(square.data(), padded, row, normal.data(), combined.data());
    combined.head(row) -= normal.dot(combined.head(row)) / 2 * normal;
    combined.tail(padded - row).setZero();
    subtractOuter(square.data(), padded, row, normal.data(), combined.data(), true);
  }
  form.diagonal = square.diagonal().head(size);

  square.setIdentity();
  for (int row = 1; row < size; ++row) {
    combineRows(square.data(), padded, row, &normals(row, 0), combined.data());
    subtractOuter(square.data(), padded, row, &normals(row, 0), combined.data(), false);
  }
  form.basis = square.topLeftCorner(size, size).transpose();
  return form;
}

constexpr double kRootPower = 0.25;
constexpr double kRootShift = 1e-6;
constexpr int kRootPoles = 16;
using OfPoles = Eigen::Array<double, kRootPoles, 1>;

/// x^p is sin(πp)/π times the integral of s^p · x/(x + s) over log s. Summed at even steps, that is the sum of
/// `weights` · x/(x + `poles`). The first and the last pole stand for all steps beyond, and match two of their moments.
struct RationalRoot {
  OfPoles poles;
  OfPoles weights;

  explicit RationalRoot(double largest) {
    const double first = std::log(kRootShift / 8);
    const double step = (std::log(4 * largest) - first) / (kRootPoles - 3);
    poles = (first + step * OfPoles::LinSpaced(-1, kRootPoles - 2)).exp();
    weights = poles.pow(kRootPower) * (step * std::sin(std::numbers::pi * kRootPower) / std::numbers::pi);
    const auto series = [&](double exponent) { return 1 / (1 - std::exp(-step * exponent)); };
    poles[0] *= series(1 + kRootPower) / series(kRootPower);
    weights[0] *= series(kRootPower);
    const double farther = series(1 - kRootPower) / series(2 - kRootPower);
    poles[kRootPoles - 1] *= farther;
    weights[kRootPoles - 1] *= farther * series(1 - kRootPower);
  }
};

/// x/(x + s) is 1 − s/(x + s), and below its diagonal each row of a tridiagonal matrix's inverse is a multiple of the
/// row above. None where rounding has pushed an eigenvalue below zero, as it can for a flat picture.
std::optional<Matrix> rootOfTridiagonal(const Tridiagonal& form) {
  const Eigen::Index size = form.diagonal.size();
  const Eigen::ArrayXd diagonal = form.diagonal.cast<double>().array() + kRootShift;
  const Eigen::ArrayXd beside = form.beside.cast<double>();
  double pivot = 1;
  for (Eigen::Index row = 0; row < size; ++row) {
    pivot = diagonal[row] - 0.9 * kRootShift - (row > 0 ? beside[row - 1] * beside[row - 1] / pivot : 0);
    if (!(pivot > 0)) return std::nullopt;
  }

  const RationalRoot rational(std::sqrt(diagonal.square().sum() + 2 * beside.square().sum()));
  std::vector<OfPoles> fromBelow(size + 1, OfPoles::Ones());
  for (Eigen::Index row = size - 1; row >= 0; --row)
    fromBelow[row] = diagonal[row] + rational.poles - beside[row] * beside[row] / fromBelow[row + 1];
  std::vector<OfPoles> inverse(size);  // One row of it.
  OfPoles fromAbove = OfPoles::Zero();
  Matrix root(size, size);
  for (Eigen::Index row = 0; row < size; ++row) {
    const OfPoles ratio = -beside[std::max<Eigen::Index>(row - 1, 0)] / fromBelow[row];
    for (Eigen::Index column = 0; column < row; ++column) {
      const double entry = (inverse[column] *= ratio).sum();
      root(row, column) = std::abs(entry) > 1e-12 ? float(entry) : 0;  // Subnormal floats are slow to multiply.
    }
    inverse[row] = -rational.weights * rational.poles / (fromBelow[row] - fromAbove);
    root(row, row) = float((rational.weights + inverse[row]).sum());
    fromAbove = beside[row] * beside[row] / (diagonal[row] + rational.poles - fromAbove);
  }
  return root.selfadjointView<Eigen::Lower>();
}

}  // namespace

void multiplyInto(Eigen::Ref<Matrix> product, const SmallMatrix& left, const SmallMatrix& right) {
  multiplySmall({left.data(), left.outerStride()}, {right.data(), right.outerStride()}, int(left.rows()),
                int(left.cols()), int(right.cols()), product.data(), product.outerStride());
}

void addMoments(Eigen::Ref<PreciseMatrix> sums, const SmallMatrix& rows) {
  Matrix moments(rows.cols(), rows.cols());
  multiplyLower(moments, rows, rows);
  sums.triangularView<Eigen::Lower>() += moments.cast<double>();
}

Matrix fourthRoot(const Matrix& moments) {
  const Tridiagonal form = tridiagonalOf(moments);
  const std::optional<Matrix> root = rootOfTridiagonal(form);
  if (!root) return symmetricPower(moments, float(kRootPower));
  Matrix half(moments.rows(), moments.cols());
  Matrix whole(moments.rows(), moments.cols());
  multiplyInto(half, *root, form.basis);
  multiplyLower(whole, form.basis, half);
  return whole.selfadjointView<Eigen::Lower>();
}

}  // namespace lbpw
