#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "core/image/picture.hpp"
#include "core/image/pixel_size.hpp"

namespace lbpw {

constexpr std::int64_t kMostVoxels = std::int64_t{1} << 32;  ///< In a volume. docs/volumes.md states it.

/// The distances between columns, rows and sections. Without a unit they are only proportions.
struct Spacing {
  double x = 1;
  double y = 1;
  double z = 1;
  std::string unit = "px";  ///< As in PixelSize.
  bool operator==(const Spacing&) const = default;

  bool known() const { return unit != "px"; }
  double volume() const { return x * y * z; }
  PixelSize inPlane() const { return known() ? PixelSize{x, y, unit} : PixelSize{}; }
  cv::Vec3d sides() const { return {x, y, z}; }
  /// The same lengths in another unit. Both must be known.
  Spacing in(const std::string& other) const;
  /// "9.2×9.2×47.5 nm", which `parseSpacing` reads.
  std::string text() const;
};

/// Reads "9.2,9.2,47.5nm" or "0.5x0.5x2mm". Throws for anything else.
Spacing parseSpacing(std::string_view text);
/// In `unit`, or in a metric one near it. Proportions if the unit is unknown, and 1×1×1 if a side is no length.
Spacing spacingIn(const cv::Vec3d& sides, std::string_view unit);

/// Whether no side differs by more than 2%, so that resampling would only blur. Both must be known.
bool isNearly(const Spacing& spacing, const Spacing& other);
/// The median of each side among those that are known, in the first one's unit.
Spacing medianSpacing(const std::vector<Spacing>& spacings);

/// What one step along each axis is in the volumes that a model describes.
struct VoxelGrid {
  Spacing spacing;
  std::array<std::string, 3> axes{"x", "y", "z"};  ///< See `Geometry::axisNames`.
  bool operator==(const VoxelGrid&) const = default;
};

/// An exchange and mirroring of columns, rows and sections.
struct AxisTurn {
  std::array<int, 3> from{0, 1, 2};  ///< For each axis after the turn, the one that it was before.
  std::array<bool, 3> mirrored{};    ///< For each axis after the turn.
  bool operator==(const AxisTurn&) const = default;

  AxisTurn inverse() const;
  cv::Vec3i sizeAfter(const cv::Vec3i& size) const { return {size[from[0]], size[from[1]], size[from[2]]}; }
  /// Takes a voxel after the turn to its place before, in a volume that had this size.
  cv::Matx44d toEarlier(const cv::Vec3i& size) const;
};

/// Where the pixels of an image, a clip or a volume lie, as they are read. Frame t × `sections` + z is section z at
/// time t.
struct Geometry {
  int width = 0;
  int height = 0;
  int sections = 1;  ///< Along depth. More than one makes a volume.
  int times = 1;     ///< More than one makes a clip or a time-lapse series.
  Spacing spacing;
  double frameSeconds = 0;  ///< From one time to the next; 0 if that is unknown.
  /// Takes a column, row and section to the patient's right, front and head, in the spacing's unit. Only NIfTI and
  /// DICOM have it.
  std::optional<cv::Matx44d> toPatient;
  AxisTurn turn;               ///< What reading has done to the file's own axes. A map is turned back.
  bool medical = false;        ///< From NIfTI or DICOM, so that its maps are NIfTI.
  std::filesystem::path file;  ///< Whose header a map takes over, if any.

  bool isVolume() const { return sections > 1; }
  int frames() const { return sections * times; }
  cv::Vec3i size() const { return {width, height, sections}; }
  /// "204×201×60 voxels of 0.977×0.977×3 mm".
  std::string text() const;
  /// Where columns, rows and sections lead: "x", "y" and "z", or "left", "posterior" and "superior".
  std::array<std::string, 3> axisNames() const;
  /// The same voxels after a further turn.
  Geometry turned(const AxisTurn& further) const;
  /// The same voxels, `stated` apart along the file's own axes.
  Geometry withSpacing(const Spacing& stated) const;
  /// Places it in the patient, and takes the spacing from that. A matrix that is flat or not finite changes nothing.
  void place(const cv::Matx44d& voxelToPatient, std::string_view unit);
};

/// The turn that gives a scan the same voxels however it was stored. Sections lie across the axis that is clearly the
/// coarsest, or else are axial, and are seen as radiologists see them. None without `toPatient`.
AxisTurn standardTurn(const Geometry& stored);

/// Throws the cause if a volume is past the limit.
void checkVoxelCount(const Geometry& geometry);

}  // namespace lbpw
