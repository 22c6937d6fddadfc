#include "core/learners/gaussians.hpp"

#include "core/base/json_arrays.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {
namespace {

Eigen::Map<Matrix> asMatrix(cv::Mat& values) { return {values.ptr<float>(), values.rows, values.cols}; }
Eigen::Map<const Matrix> asMatrix(const cv::Mat& values) { return {values.ptr<float>(), values.rows, values.cols}; }

}  // namespace

cv::Mat fitDiscriminant(const Examples& examples, int classCount, double shrinkage) {
  const auto& [rows, labels] = examples;
  Matrix deviations = asMatrix(rows);
  Matrix means = Matrix::Zero(classCount, rows.cols);
  Eigen::VectorXf counts = Eigen::VectorXf::Zero(classCount);
  for (int row = 0; row < rows.rows; ++row) {
    means.row(labels[row]) += deviations.row(row);
    ++counts[labels[row]];
  }
  means.array().colwise() /= counts.cwiseMax(1).array();
  const auto present = float((counts.array() > 0).count());
  for (int row = 0; row < rows.rows; ++row) {
    deviations.row(row) = (deviations.row(row) - means.row(labels[row])) / std::sqrt(present * counts[labels[row]]);
  }

  // A bin that never varied in training is not trusted without limit.
  Matrix covariance = scatterOf(deviations);
  const float least = 0.1F * covariance.diagonal().mean() + 1e-6F;
  covariance.diagonal().array() += float(shrinkage) * (covariance.diagonal().array() + least);
  if (!factorise(covariance, {})) throw Error("The classes' textures cannot be compared: a feature is not a number.");

  const RowVector centre = means.colwise().sum() / present;
  means.rowwise() -= centre;
  const Matrix weights = solveFactorised(covariance, means.transpose()).transpose();
  cv::Mat discriminant(classCount, rows.cols + 1, CV_32F);
  asMatrix(discriminant) << weights, -(weights * centre.transpose()) - weights.cwiseProduct(means).rowwise().sum() / 2;
  for (int label = 0; label < classCount; ++label) {
    if (counts[label] > 0) continue;
    discriminant.row(label) = 0;
    discriminant.at<float>(label, rows.cols) = -1e9F;
  }
  return discriminant;
}

cv::Mat fitWhitening(const cv::Mat& rows) {
  constexpr float kLeastSpread = 1e-3F;  // Of logarithms: a quarter of a level.
  constexpr float kRidge = 1e-3F;
  const RowVector mean = asMatrix(rows).cast<double>().colwise().mean().cast<float>();
  Matrix deviations = (asMatrix(rows).rowwise() - mean) / std::sqrt(float(rows.rows));
  const RowVector scales = deviations.colwise().norm().cwiseMax(kLeastSpread).cwiseInverse();
  Matrix correlation = scatterOf(deviations * scales.asDiagonal());
  correlation.diagonal().setConstant(1 + kRidge);
  const Matrix weights = symmetricPower(std::move(correlation), -0.5F) * scales.asDiagonal();
  cv::Mat whitening(rows.cols, rows.cols + 1, CV_32F);
  asMatrix(whitening) << weights, -(weights * mean.transpose());
  return whitening;
}

cv::Mat mahalanobis(const FeatureMaps& features, const cv::Mat& whitening) {
  constexpr Eigen::Index kBlock = 512;
  cv::Mat distances(features.front().size(), CV_32F);
  const auto cells = Eigen::Index(distances.total());
  Matrix block = Matrix::Ones(whitening.cols, kBlock);
  Matrix whitened(whitening.rows, kBlock);
  for (Eigen::Index first = 0; first < cells; first += kBlock) {
    const Eigen::Index count = std::min(kBlock, cells - first);
    for (int feature = 0; feature < whitening.rows; ++feature) {
      block.row(feature).head(count) = RowVector::Map(features[feature].ptr<float>() + first, count);
    }
    whitened.noalias() = asMatrix(whitening) * block;
    RowVector::Map(distances.ptr<float>() + first, count) = whitened.leftCols(count).colwise().norm();
  }
  return distances;
}

nlohmann::json packAffine(const cv::Mat& map) { return packMatrix(asMatrix(map)); }

cv::Mat unpackAffine(const nlohmann::json& packed, int outputs, int inputs) {
  const Matrix stored = unpackMatrix(packed);
  requireConsistent(stored.rows() == outputs && stored.cols() == inputs + 1);
  cv::Mat map(outputs, inputs + 1, CV_32F);
  asMatrix(map) = stored;
  return map;
}

}  // namespace lbpw
