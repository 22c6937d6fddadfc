#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lbpw {

/// The width and height of a pixel. By default they are unknown, and lengths count pixels.
struct PixelSize {
  double x = 1;
  double y = 1;
  std::string unit = "px";  ///< Or nm, um, mm, cm, m or km.
  bool operator==(const PixelSize&) const = default;

  bool known() const { return unit != "px"; }
  double area() const { return x * y; }
  /// "0.5 µm" or "0.5×0.6 µm", which `parsePixelSize` reads.
  std::string text() const;
};

/// An area as the user states it: in pixels or voxels, or in the square of a unit; or a volume, in its cube.
struct Area {
  double value = 0;
  std::string unit = "px";
  bool cubic = false;
  bool operator==(const Area&) const = default;

  /// Throws the cause if the area is physical and the pixel size is unknown, or if it is a volume.
  double pixels(const PixelSize& size) const;
  /// "40 px" or "0.2 mm²", which `parseArea` reads.
  std::string text() const;
};

/// Reads "0.5um", or a width and a height as "0.5x0.6um". Throws for anything else.
PixelSize parsePixelSize(std::string_view text);
/// Reads "40", "40px", "0.2mm2" or "5um3". Throws for anything else.
Area parseArea(std::string_view text);

/// The metres in a unit of length, under any of its usual names; nothing for pixels and unknown names.
std::optional<double> metresIn(std::string_view unit);
/// In `unit`, or in a metric one near it if that is not ours. Unknown unless both sides are real lengths.
PixelSize pixelSizeIn(double x, double y, std::string_view unit);

/// For people to read: "µm" for "um", and as an area "µm²" or "px".
std::string lengthUnitText(const std::string& unit);
std::string areaUnitText(const std::string& unit, bool cubic = false);

struct ScaleBar {
  double pixels = 0;  ///< Along x.
  std::string text;
};

/// The longest bar of 1, 2 or 5 times a power of ten that spans at most `mostPixels`. The size must be known.
ScaleBar scaleBarFor(const PixelSize& size, double mostPixels);

}  // namespace lbpw
