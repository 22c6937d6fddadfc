#pragma once

#include <Eigen/Core>
#include <vector>

namespace lbpw {

/// A column per sample; the samples of each class stand together.
using SampleColumns = Eigen::MatrixXf;

/// What features say about the class if each class is Gaussian and all share one covariance, in bits:
/// ½ log₂ det(total scatter) − ½ log₂ det(within-class scatter), each with a ridge. `classSizes` are all above 0.
double scatterInformation(SampleColumns features, const std::vector<int>& classSizes);

/// The samples' coordinates along their `count` principal axes.
SampleColumns leadingComponents(SampleColumns features, int count);

}  // namespace lbpw
