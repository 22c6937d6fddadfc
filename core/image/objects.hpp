#pragma once

#include "core/base/job.hpp"
#include "core/image/picture.hpp"
#include "core/image/pixel_size.hpp"

namespace lbpw {

/// How the pixels of a class become objects: holes are filled, then objects split, then small ones dropped.
struct ObjectSettings {
  Area leastArea;
  bool fillHoles = false;
  /// Cuts at necks, by a watershed on the distance to the background.
  bool split = false;
  bool operator==(const ObjectSettings&) const = default;
};

/// Pixels or voxels that join at sides, edges or corners. Lengths and areas are in the unit of the pixel size.
struct MeasuredObject {
  int label = 0;   ///< Its class.
  int number = 0;  ///< From 1 within its class, image and time, in the order of reading.
  std::int64_t pixels = 0;
  cv::Rect box;
  cv::Point2d centre;  ///< In pixels, from the middle of the first.
  double area = 0;
  double equivalentDiameter = 0;  ///< Of the disc with that area.
  double majorAxis = 0;           ///< The whole axes of the ellipse with the same second moments.
  double minorAxis = 0;
  double orientation = 0;      ///< Of the major axis: degrees anticlockwise from the x axis, from −90 to 90.
  double perimeter = 0;        ///< By Crofton's formula in four directions, with the rims of holes.
  double meanLevel = 0;        ///< Of the grey, in the file's values.
  bool touchesBorder = false;  ///< That of the picture or of its mask, so that it may be cut off.
  int time = 0;                ///< In a time-lapse series.

  // Only a solid has these. Its diameter is that of a ball, its axes are those of an ellipsoid, and it has no area,
  // orientation or perimeter.
  double volume = 0;
  double middleAxis = 0;
  double surfaceArea = 0;  ///< By Crofton's formula in thirteen directions, with the walls of holes.
  double centreSection = 0;
  cv::Range sections{0, 1};

  bool isSolid() const { return volume > 0; }
};

/// One of an object's measures, as tables show it.
struct ObjectMeasure {
  enum class Unit { Volume, Area, Length, Degrees, Level };
  enum class Of { Both, Flat, Solid };
  const char* key;
  const char* title;
  Unit unit;
  double MeasuredObject::*value;
  Of of = Of::Both;

  bool appliesTo(bool solid) const { return of != (solid ? Of::Flat : Of::Solid); }
};

/// The measures of a table that has flat objects, solid ones, or both.
std::vector<ObjectMeasure> objectMeasures(bool flat, bool solid);

struct ObjectMap {
  cv::Mat1i numbers;  ///< Each pixel's object, or 0.
  std::vector<MeasuredObject> objects;
};

/// Finds and measures the objects of class `label` in `labels` (CV_8UC1), which has the picture's size. It takes five
/// bytes a pixel, or nine to split.
ObjectMap measureObjects(const cv::Mat& labels, int label, const Picture& picture, const PixelSize& size,
                         const ObjectSettings& settings = {}, const Job& job = {});

}  // namespace lbpw
