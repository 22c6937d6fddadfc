#include "core/learn/scatter.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <cmath>
#include <numbers>

namespace lbpw {

double scatterInformation(SampleColumns features, const std::vector<int>& classSizes) {
  const auto count = float(features.cols());
  const auto classes = Eigen::Index(classSizes.size());
  Eigen::MatrixXf means(features.rows(), classes);
  Eigen::VectorXf shares(classes);
  for (Eigen::Index label = 0, first = 0; label < classes; first += classSizes[label++]) {
    auto members = features.middleCols(first, classSizes[label]);
    means.col(label) = members.rowwise().mean();
    members.colwise() -= means.col(label);
    shares[label] = float(classSizes[label]) / count;
  }
  means.colwise() -= (means * shares).eval();

  Eigen::MatrixXf within = Eigen::MatrixXf::Zero(features.rows(), features.rows());
  within.selfadjointView<Eigen::Lower>().rankUpdate(features, 1 / count);
  // A fifth of the mean variance keeps bins that barely vary in the training samples from deciding.
  constexpr float kRidge = 0.2F;
  within.diagonal().array() += kRidge * within.trace() / float(features.rows()) + 1e-7F;
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>> factor(within);
  factor.matrixL().solveInPlace(means);

  // The scatter between classes has their number as its rank, so the ratio of determinants is one of that size.
  means *= shares.cwiseSqrt().asDiagonal();
  const Eigen::MatrixXf ratio = Eigen::MatrixXf::Identity(classes, classes) + means.transpose() * means;
  return ratio.llt().matrixLLT().diagonal().cast<double>().array().log().sum() / std::numbers::ln2;
}

SampleColumns leadingComponents(SampleColumns features, int count) {
  features.colwise() -= features.rowwise().mean().eval();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(features * features.transpose());
  return solver.eigenvectors().rightCols(std::min<Eigen::Index>(count, features.rows())).transpose() * features;
}

}  // namespace lbpw
