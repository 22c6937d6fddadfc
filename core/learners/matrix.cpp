#include "core/learners/matrix.hpp"

#define LAPACK_COMPLEX_CPP
#define HAVE_LAPACK_CONFIG_H
#include <lapacke.h>
#include <zstd.h>

#include <opencv2/core.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"

// LAPACK is called column-major on the upper triangle, which is our row-major lower one with no copy.
namespace lbpw {

namespace {

constexpr int kLargestLevel = 31;

using Levels = Eigen::Matrix<std::int8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Levels transposed(Levels levels) {
  Levels turned(levels.cols(), levels.rows());
  if (levels.size() == 0) return turned;
  cv::transpose(cv::Mat(int(levels.rows()), int(levels.cols()), CV_8S, levels.data()),
                cv::Mat(int(turned.rows()), int(turned.cols()), CV_8S, turned.data()));
  return turned;
}

Levels decompressedLevels(const std::vector<std::uint8_t>& bytes, int rows, int columns) {
  const std::size_t size = std::size_t(rows) * columns;
  requireConsistent(ZSTD_getFrameContentSize(bytes.data(), bytes.size()) == size);
  Levels byColumn(columns, rows);
  requireConsistent(ZSTD_decompress(byColumn.data(), size, bytes.data(), bytes.size()) == size);
  return transposed(std::move(byColumn));
}

/// Up to model format 5, four levels share three bytes.
Levels sixBitLevels(const std::vector<std::uint8_t>& bytes, int rows, int columns) {
  requireConsistent((std::size_t(rows) * columns + 3) / 4 * 3 == bytes.size());
  Levels levels(rows, columns);
  for (Eigen::Index first = 0; first < levels.size(); first += 4) {
    const std::uint8_t* three = &bytes[first / 4 * 3];
    int word = three[0] | three[1] << 8 | three[2] << 16;
    for (Eigen::Index at = first; at < std::min(first + 4, levels.size()); ++at, word >>= 6)
      levels(at) = std::int8_t((word & 63) - kLargestLevel);
  }
  return levels;
}

/// In tiles, so that both cores work and a stop is noticed. It leaves the upper triangle alone.
template <class Symmetric>
bool factoriseInTiles(Symmetric& matrix, const auto& potrf, const Job& job) {
  constexpr Eigen::Index kTile = 384;
  const Eigen::Index size = matrix.rows();
  for (Eigen::Index first = 0; first < size; first += kTile) {
    const Eigen::Index width = std::min(kTile, size - first);
    const Eigen::Index rest = first + width;
    if (potrf(LAPACK_COL_MAJOR, 'U', int(width), &matrix(first, first), int(matrix.outerStride())) != 0) return false;
    const auto forEachLowerTile = [&](const auto& work) {
      parallelInBatches(size - rest, kTile, job.quiet(), [&](std::size_t top, std::size_t height) {
        work(rest + Eigen::Index(top), Eigen::Index(height));
      });
    };
    forEachLowerTile([&](Eigen::Index top, Eigen::Index height) {
      matrix.block(first, first, width, width)
          .transpose()
          .template triangularView<Eigen::Upper>()
          .template solveInPlace<Eigen::OnTheRight>(matrix.block(top, first, height, width));
    });
    forEachLowerTile([&](Eigen::Index top, Eigen::Index height) {
      const auto own = matrix.block(top, first, height, width);
      matrix.block(top, rest, height, top - rest).noalias() -=
          own * matrix.block(rest, first, top - rest, width).transpose();
      matrix.block(top, top, height, height).template selfadjointView<Eigen::Lower>().rankUpdate(own, -1);
    });
    job.report(double(rest) / double(size));
  }
  return true;
}

}  // namespace

RowVector meanRow(const Matrix& rows) {
  RowVector sum = RowVector::Zero(rows.cols());
  for (const auto& row : rows.rowwise()) sum += row;
  return sum / float(rows.rows());
}

Matrix scatterOf(const Matrix& rows, float scale) {
  Matrix scatter = Matrix::Zero(rows.cols(), rows.cols());
  scatter.selfadjointView<Eigen::Lower>().rankUpdate(rows.transpose(), scale);
  return scatter;
}

Matrix productsAmong(const Matrix& rows, const Job& job) {
  constexpr std::size_t kRowsAtOnce = 224;
  constexpr std::size_t kColumnsAtOnce = 1024;
  Matrix products = Matrix::Zero(rows.rows(), rows.rows());
  if (rows.cols() == 0) return products;  // BLAS would complain.
  parallelInTriangle(rows.rows(), kRowsAtOnce, job, [&](Eigen::Index first, Eigen::Index count) {
    const auto band = rows.middleRows(first, count);
    forEachBatch(first, kColumnsAtOnce, job.quiet(), [&](Eigen::Index left, Eigen::Index width, const Job& own) {
      own.throwIfCancelled();
      products.block(first, left, count, width).noalias() += band * rows.middleRows(left, width).transpose();
    });
    products.block(first, first, count, count).selfadjointView<Eigen::Lower>().rankUpdate(band);
  });
  return products;
}

Eigenpairs leadingEigenpairs(Matrix symmetric, int count) {
  const auto size = int(symmetric.rows());
  RowVector values(size);
  Eigen::MatrixXf vectors(size, count);
  std::vector<int> support(2 * std::size_t(size));
  int found = 0;
  if (LAPACKE_ssyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', size, symmetric.data(), size, 0, 0, size - count + 1, size, 0,
                     &found, values.data(), vectors.data(), size, support.data()) != 0) {
    throw Error("The principal components of the features cannot be found.");
  }
  return {values.head(count).reverse(), vectors.rowwise().reverse()};
}

Matrix symmetricPower(Matrix symmetric, float power) {
  const auto size = int(symmetric.rows());
  Eigen::VectorXf values(size);
  if (LAPACKE_ssyevd(LAPACK_COL_MAJOR, 'V', 'U', size, symmetric.data(), size, values.data()) != 0) {
    throw Error("The eigenvalues of the features' moments cannot be found.");
  }
  symmetric = (values.cwiseMax(0).array() + 1e-6F).pow(power / 2).matrix().asDiagonal() * symmetric;
  return symmetric.transpose() * symmetric;
}

bool factorise(Matrix& matrix, const Job& job) { return factoriseInTiles(matrix, LAPACKE_spotrf, job); }

bool factorise(Eigen::Ref<PreciseMatrix> matrix, const Job& job) {
  return factoriseInTiles(matrix, LAPACKE_dpotrf, job);
}

Matrix solveFactorised(const Matrix& factor, Matrix rightSides) {
  factor.triangularView<Eigen::Lower>().solveInPlace(rightSides);
  factor.transpose().triangularView<Eigen::Upper>().solveInPlace(rightSides);
  return rightSides;
}

RowVector roundingSteps(const Matrix& matrix) {
  RowVector largest = RowVector::Constant(matrix.cols(), 1e-20F);
  for (const auto& row : matrix.rowwise()) largest = largest.cwiseMax(row.cwiseAbs());
  return largest / kLargestLevel;
}

void roundToSteps(Matrix& matrix, const RowVector& steps) {
  parallelFor(matrix.rows(), {}, [&](std::size_t index) {
    auto row = matrix.row(Eigen::Index(index)).array();
    row = (row / steps.array()).rint() * steps.array();
  });
}

nlohmann::json packRounded(const Matrix& matrix, const RowVector& steps) {
  // A column's levels are alike, so the entropy coder is given one column after another.
  const Levels levels = transposed((matrix.array().rowwise() / steps.array()).rint().cast<std::int8_t>());
  std::vector<std::uint8_t> bytes(ZSTD_compressBound(levels.size()));
  const std::size_t size = ZSTD_compress(bytes.data(), bytes.size(), levels.data(), levels.size(), 1);
  if (ZSTD_isError(size) != 0) throw OutOfMemory();
  bytes.resize(size);
  return {
      {"rows", matrix.rows()}, {"columns", matrix.cols()}, {"steps", packMatrix(steps)}, {"levels", packArray(bytes)}};
}

nlohmann::json packMatrix(const Matrix& matrix) {
  return {{"rows", matrix.rows()},
          {"columns", matrix.cols()},
          {"values", packArray(std::span<const float>(matrix.data(), matrix.size()))}};
}

Matrix unpackMatrix(const nlohmann::json& packed) {
  const bool compressed = packed.contains("levels");
  const auto& bytes = packed.at(compressed ? "levels" : "values").get_binary();
  const auto rows = packed.at("rows").get<int>();
  const auto columns = packed.at("columns").get<int>();
  requireConsistent(rows >= 0 && columns >= 0);
  if (packed.contains("steps")) {
    const RowVector steps = unpackRowVector(packed.at("steps"));
    requireConsistent(steps.size() == columns);
    const Levels levels = (compressed ? decompressedLevels : sixBitLevels)(bytes, rows, columns);
    return levels.cast<float>().array().rowwise() * steps.array();
  }
  requireConsistent(std::size_t(rows) * columns * sizeof(float) == bytes.size());
  Matrix matrix(rows, columns);
  std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(matrix.data()));
  requireFinite(std::span(matrix.data(), matrix.size()));
  return matrix;
}

RowVector unpackRowVector(const nlohmann::json& packed) { return unpackMatrix(packed).reshaped().transpose(); }

}  // namespace lbpw
