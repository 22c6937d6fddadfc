#pragma once

#include <span>

#include "core/tasks/prediction.hpp"

namespace lbpw {

/// The equivalent diameters of one class's objects.
struct SizeDistribution {
  int label = 0;
  std::string unit;
  std::vector<double> diameters;  ///< Ascending.
  int atBorder = 0;               ///< Objects that are left out, because their true size is unknown.
  bool solid = false;             ///< They are objects of volumes.

  /// The diameter under which this share of the objects lies, interpolated between them: 0.5 gives D50.
  /// Both need a diameter.
  double byNumber(double share) const;
  /// The least diameter up to which the objects have this share of their area, or of their volume.
  double byArea(double share) const;
};

/// One for each class that has objects, in the unit of the first image whose pixel size is known. Images without one
/// have distributions of their own, in pixels, and so have volumes.
std::vector<SizeDistribution> sizeDistributions(std::span<const Prediction> predictions);

}  // namespace lbpw
