#include "core/learn/scatter.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <cmath>
#include <numbers>

#include "core/learn/knob.hpp"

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
  static const float rel = knob("REL", 1), ab = knob("ABS", 0), pw = knob("PW", 1), crit = knob("CRIT", 0),
                     tot = knob("TOT", 0), sat = knob("SAT", 8);
  within.diagonal().array() +=
      rel * (within.trace() + tot * (means.cwiseAbs2() * shares).sum()) / std::pow(float(features.rows()), pw) + ab +
      1e-7F;
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>> factor(within);
  factor.matrixL().solveInPlace(means);
  if (crit == 1) {
    double sum = 0;
    for (int a = 0; a < classes; ++a) {
      double odds = 1;
      for (int b = 0; b < classes; ++b)
        if (a != b) odds += std::exp(-(means.col(a) - means.col(b)).squaredNorm() / sat);
      sum += std::log2(classes / odds) / classes;
    }
    return sum;
  }
  if (crit == 2) {
    double sum = 0;
    for (int a = 0; a < classes; ++a)
      for (int b = 0; b < a; ++b) sum += 1 / (1 + (means.col(a) - means.col(b)).squaredNorm() / sat);
    return -std::log2(sum / (classes * (classes - 1) / 2));
  }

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
