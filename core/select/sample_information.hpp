#pragma once

#include <Eigen/Core>
#include <vector>

namespace lbpw {

/// A column per sample; the samples of each class stand together.
using SampleColumns = Eigen::MatrixXf;

/// What features say about the class of a sample that was not learned from, in bits: (C − 1) / 2 · log₂(E₀ / E), with
/// E the leave-one-out squared error of a ridge regression of the C classes' indicators, and E₀ that without features.
/// It is negative where the features mislead. Holding out stops it from rewarding bins that only add noise, and the
/// squared error attends to the classes that are not yet told apart. `classSizes` are all above 0.
double heldOutInformation(SampleColumns features, const std::vector<int>& classSizes);

/// The same by kernel ridge with the classifiers' usual RBF kernel, which unlike a linear rule cannot ignore a feature
/// that varies much within the classes. Its cost is the cube of the samples.
double heldOutKernelInformation(const SampleColumns& features, const std::vector<int>& classSizes);

/// The samples' coordinates along their `count` principal axes.
SampleColumns leadingComponents(SampleColumns features, int count);

}  // namespace lbpw
