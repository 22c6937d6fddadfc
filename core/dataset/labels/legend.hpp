#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lbpw {

constexpr std::uint8_t kUnlabelled = 255;
constexpr int kMostPixelClasses = 64;

struct PixelClass {
  std::string name;
  int value = 0;             ///< In a mask of values, or its index in a palette.
  std::uint32_t colour = 0;  ///< 0xRRGGBB: in a mask of colours or a palette, and on screen.
  bool operator==(const PixelClass&) const = default;
};

/// How a mask tells its classes apart.
enum class MaskCoding { Values, Colours, Palette };

/// The classes, and how the user's masks show them. Maps are written in the same way.
struct ClassLegend {
  std::vector<PixelClass> classes;
  MaskCoding coding = MaskCoding::Values;
  bool operator==(const ClassLegend&) const = default;

  int size() const { return int(classes.size()); }
  std::vector<std::string> names() const;
};

/// The classes of an inspector's pixels.
constexpr int kGoodPixel = 0;
constexpr int kDefectPixel = 1;

}  // namespace lbpw
