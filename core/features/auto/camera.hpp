#pragma once

#include "core/features/auto/kernel_weights.hpp"
#include "core/image/media.hpp"

// How far the bank may rely on the camera that took the training samples.
namespace lbpw {

/// The image as another photograph of the same thing might show it: turned by a random angle and, in turn with
/// `number`, at the same, a smaller or a larger scale. What lies outside the image is filled by mirroring.
Picture augmented(const Picture& image, int number, std::uint64_t seed);

/// The sample as another camera might have taken it: with another exposure, gamma and balance of its bands and, in turn
/// with `number`, out of focus or noisy.
Media throughAnotherCamera(const Media& media, int number, std::uint64_t seed);

/// The bank's features of some samples, and of augmentations of them as another camera might have taken them.
struct CameraProblem {
  Matrix rows;               ///< The samples, then the augmentations. The textures' columns come first.
  std::vector<int> sources;  ///< The row behind each augmentation.
  int textureColumns = 0;
  std::vector<int> lightingColumns;  ///< Of each part that measures the lighting, in order.
  std::vector<int> labels;           ///< Of the samples, like `folds`.
  std::vector<int> folds;
  int classCount = 0;
  double gamma = 0;
  double ridge = 0;
  std::vector<double> values;  ///< Of the samples, if the target is a number.
};

struct CameraChoice {
  struct Lighting {
    double share = 0;    ///< Of the kernel.
    float scale = 0;     ///< For its columns.
    bool exact = false;  ///< The classes depend on it, so an augmentation must keep the columns of its sample.
    double accuracyAlone = 0;
  };

  bool augment = true;  ///< Otherwise the classes depend on sharpness or noise.
  Matrix nuisance;      ///< For `removeNuisance`.
  float textureScale = 1;
  std::vector<Lighting> lighting;
  std::optional<double> accuracy;
};

/// Tolerates all that the augmentations show, unless `mayDepend` and that clearly costs accuracy on the samples
/// themselves. Without augmentations it depends on whatever helps.
CameraChoice chooseCamera(const CameraProblem& problem, bool mayDepend, const Job& job);

/// Shrinks the leading columns along the directions in which a changed camera moves them: x − x · Nᵀ · N.
void removeNuisance(const Matrix& nuisance, Eigen::Ref<Matrix> rows);

}  // namespace lbpw
