#pragma once

#include <Eigen/Core>
#include <nlohmann/json_fwd.hpp>

#include "core/base/job.hpp"

namespace lbpw {

/// A row per sample.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using PreciseMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using RowVector = Eigen::RowVectorXf;

/// Eigen would walk down each column.
RowVector meanRow(const Matrix& rows);

/// The lower triangle of `scale` · rowsᵀ · rows.
Matrix scatterOf(const Matrix& rows, float scale = 1);
/// The lower triangle of rows · rowsᵀ, on the worker pool.
Matrix productsAmong(const Matrix& rows, const Job& job);

/// The eigenvalues of a symmetric matrix, largest first, and its eigenvectors as columns. Reads the lower triangle.
struct Eigenpairs {
  RowVector values;
  Matrix vectors;
};

Eigenpairs leadingEigenpairs(Matrix symmetric, int count);

/// A symmetric matrix with its eigenvalues, taken as at least 10⁻⁶, raised to `power`. Reads the lower triangle.
Matrix symmetricPower(Matrix symmetric, float power);

/// Replaces the lower triangle of a positive definite matrix by its Cholesky factor, on the worker pool.
/// Returns false if the matrix is not positive definite.
bool factorise(Matrix& matrix, const Job& job);
bool factorise(Eigen::Ref<PreciseMatrix> matrix, const Job& job);
/// Solves A · X = `rightSides`, given the factor of A.
Matrix solveFactorised(const Matrix& factor, Matrix rightSides);

/// For each column, the step at which 63 levels cover its values.
RowVector roundingSteps(const Matrix& matrix);
void roundToSteps(Matrix& matrix, const RowVector& steps);

nlohmann::json packMatrix(const Matrix& matrix);
/// About four bits a value, and exact for a matrix that is rounded to these steps. `unpackMatrix` reads both.
nlohmann::json packRounded(const Matrix& matrix, const RowVector& steps);
Matrix unpackMatrix(const nlohmann::json& packed);
RowVector unpackRowVector(const nlohmann::json& packed);

}  // namespace lbpw
