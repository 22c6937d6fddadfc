#include "core/select/sample_information.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <cmath>

namespace lbpw {

double heldOutInformation(SampleColumns features, const std::vector<int>& classSizes) {
  const auto count = float(features.cols());
  const auto classes = Eigen::Index(classSizes.size());
  if (classes < 2) return 0;
  features.colwise() -= features.rowwise().mean().eval();
  Eigen::MatrixXf scatter = Eigen::MatrixXf::Zero(features.rows(), features.rows());
  scatter.selfadjointView<Eigen::Lower>().rankUpdate(features);
  // A share of the mean variance keeps bins that barely vary in the training samples from deciding.
  constexpr float kRidge = 0.3F;
  scatter.diagonal().array() += kRidge * scatter.trace() / float(features.rows()) + 1e-6F;
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>> factor(scatter);
  factor.matrixL().solveInPlace(features);

  // On whitened features a class's weights are the sum of its samples, and a sample's leverage is its squared length.
  Eigen::MatrixXf weights(features.rows(), classes);
  Eigen::VectorXf shares(classes);
  for (Eigen::Index label = 0, first = 0; label < classes; first += classSizes[label++]) {
    weights.col(label) = features.middleCols(first, classSizes[label]).rowwise().sum();
    shares[label] = float(classSizes[label]) / count;
  }
  Eigen::MatrixXf errors = weights.transpose() * features;
  errors.colwise() += shares;
  double left = 0;
  for (Eigen::Index label = 0, sample = 0; label < classes; ++label) {
    for (const Eigen::Index end = sample + classSizes[label]; sample < end; ++sample) {
      errors(label, sample) -= 1;
      const double unexplained = std::max(1e-3F, 1 - 1 / count - features.col(sample).squaredNorm());
      left += errors.col(sample).squaredNorm() / (unexplained * unexplained);
    }
  }
  const double atFirst = count * (1 - shares.squaredNorm()) / std::pow(1 - 1 / count, 2);
  return double(classes - 1) / 2 * std::log2(atFirst / std::max(left, 1e-6 * atFirst));
}

double heldOutKernelInformation(const SampleColumns& features, const std::vector<int>& classSizes) {
  const Eigen::Index count = features.cols();
  const auto classes = Eigen::Index(classSizes.size());
  if (classes < 2) return 0;
  Eigen::MatrixXf kernel = features.transpose() * features;
  const Eigen::VectorXf norms = kernel.diagonal();
  kernel = ((-2 * kernel).colwise() + norms).rowwise() + norms.transpose();
  kernel = (kernel * (-2 / std::max(kernel.mean(), 1e-9F))).array().exp();
  constexpr float kRidge = 0.03F;
  kernel.diagonal().array() += kRidge;
  Eigen::MatrixXf inverse = Eigen::MatrixXf::Identity(count, count);
  kernel.llt().matrixL().solveInPlace(inverse);
  Eigen::MatrixXf targets = Eigen::MatrixXf::Zero(count, classes);
  for (Eigen::Index label = 0, first = 0; label < classes; first += classSizes[label++])
    targets.col(label).segment(first, classSizes[label]).setOnes();
  targets.rowwise() -= targets.colwise().mean().eval();
  // With A the ridged kernel, a held-out error is (A⁻¹ targets)ᵢ / A⁻¹ᵢᵢ.
  const Eigen::MatrixXf errors = (inverse.transpose() * (inverse * targets)).array().colwise() /
                                 inverse.colwise().squaredNorm().transpose().array();
  return double(classes - 1) / 2 * std::log2(targets.squaredNorm() / errors.squaredNorm());
}

SampleColumns leadingComponents(SampleColumns features, int count) {
  features.colwise() -= features.rowwise().mean().eval();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(features * features.transpose());
  return solver.eigenvectors().rightCols(std::min<Eigen::Index>(count, features.rows())).transpose() * features;
}

}  // namespace lbpw
