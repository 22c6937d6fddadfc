#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/image/feature_maps.hpp"
#include "core/learners/examples.hpp"

// Learners that model features as Gaussian. `rows` are CV_32F, with a row for each example.
namespace lbpw {

/// Fisher's linear discriminant with equal priors: a row of weights for each class, with its offset in a last column.
/// The covariance's diagonal is raised by the share `shrinkage`. A class without examples never wins.
cv::Mat fitDiscriminant(const Examples& examples, int classCount, double shrinkage);

/// The affine map, with its offsets in a last column, after which the rows have zero mean and unit covariance.
cv::Mat fitWhitening(const cv::Mat& rows);

/// The Mahalanobis distance of each cell from the rows that gave `whitening`.
cv::Mat mahalanobis(const FeatureMaps& features, const cv::Mat& whitening);

nlohmann::json packAffine(const cv::Mat& map);
cv::Mat unpackAffine(const nlohmann::json& packed, int outputs, int inputs);

}  // namespace lbpw
