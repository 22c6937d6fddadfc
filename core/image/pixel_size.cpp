#include "core/image/pixel_size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

struct LengthUnit {
  const char* names;
  double metres;
  const char* ours;
};

/// Micro and ångström have two code points each. ImageJ and XML escape them, and old programs write Latin-1.
constexpr std::array<LengthUnit, 10> kLengthUnits{{
    {"nm nanometer nanometre", 1e-9, "nm"},
    {"um \u00b5m \u03bcm \\u00b5m \\u03bcm &#181;m &#xb5;m \xb5m micron micrometer micrometre", 1e-6, "um"},
    {"mm millimeter millimetre", 1e-3, "mm"},
    {"cm centimeter centimetre", 1e-2, "cm"},
    {"m meter metre", 1, "m"},
    {"km kilometer kilometre", 1e3, "km"},
    {"pm", 1e-12, "nm"},
    {"\u00c5 \u212b \\u00c5 \\u212b &#197; &#xc5; \xc5 angstrom", 1e-10, "nm"},
    {"in inch inches", 0.0254, "mm"},
    {"ft foot feet", 0.3048, "m"},
}};

const LengthUnit* lengthUnitNamed(std::string_view typed) {
  const std::string name = plainName(typed);
  const auto found = std::ranges::find_if(kLengthUnits, [&](const LengthUnit& unit) {
    return std::ranges::any_of(splitAt(unit.names, ' '), [&](const std::string& one) {
      return name == one || (one.size() > 5 && name == one + 's');
    });
  });
  return found == kLengthUnits.end() ? nullptr : &*found;
}

/// The number with which `text` starts, or NaN, and the rest.
std::pair<double, std::string> numberAndUnit(const std::string& text) {
  double number = NAN;
  const char* rest = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  return {number, plainName(rest)};
}

}  // namespace

std::optional<double> metresIn(std::string_view unit) {
  const LengthUnit* found = lengthUnitNamed(unit);
  return found == nullptr ? std::nullopt : std::optional(found->metres);
}

PixelSize pixelSizeIn(double x, double y, std::string_view unit) {
  const LengthUnit* found = lengthUnitNamed(unit);
  const auto isLength = [](double side) { return side > 1e-12 && side < 1e12; };
  if (found == nullptr || !isLength(x) || !isLength(y)) return {};
  const double factor = found->metres / lengthUnitNamed(found->ours)->metres;
  return {x * factor, y * factor, found->ours};
}

PixelSize parsePixelSize(std::string_view text) {
  const std::string typed = plainName(text);
  const std::size_t cross = typed.find_first_of("x,");
  const auto [x, unitOfX] = numberAndUnit(typed.substr(0, cross));
  const auto [y, unit] = numberAndUnit(plainName(typed.substr(cross + 1)));
  PixelSize size = pixelSizeIn(x, y, unit);
  // A decimal comma, as in "1,5um", must not pass for two sides.
  if (size.known() && (unitOfX.empty() || unitOfX == unit) && typed.find(',') == std::string::npos) return size;
  throw Error(fmt::format(
      "A pixel size is a length such as 0.5um, or 0.5x0.6um for its width and height, in nm, um, mm, cm, m or km; "
      "not \"{}\".",
      text));
}

Area parseArea(std::string_view text) {
  const auto [value, unit] = numberAndUnit(plainName(text));
  if (value >= 0 && std::isfinite(value)) {
    if (unit.empty() || unit == "px") return {value};
    for (const std::string_view power : {"^2", "2", "²", "^3", "3", "³"}) {
      if (!unit.ends_with(power)) continue;
      const bool cubic = power.ends_with("3") || power == "³";
      const PixelSize side = pixelSizeIn(1, 1, unit.substr(0, unit.size() - power.size()));
      if (side.known()) return {value * side.area() * (cubic ? side.x : 1), side.unit, cubic};
    }
  }
  throw Error(fmt::format(
      "An area is a number of pixels such as 40, or has a unit as in 0.2mm2, or 5um3 in a volume; not \"{}\".", text));
}

double Area::pixels(const PixelSize& size) const {
  if (unit == "px") return value;
  if (cubic) throw Error("{} is a volume, and the objects of an image have areas.", text());
  if (!size.known())
    throw Error(fmt::format("An area of {} needs the pixel size, which the image does not tell.", text()));
  const double factor = metresIn(unit).value_or(NAN) / metresIn(size.unit).value_or(NAN);
  // To the thousandth, so that rounding never drops an object of just this area.
  return std::round(1000 * value * factor * factor / size.area()) / 1000;
}

std::string lengthUnitText(const std::string& unit) { return unit == "um" ? "µm" : unit; }
std::string areaUnitText(const std::string& unit, bool cubic) {
  return unit == "px" ? unit : lengthUnitText(unit) + (cubic ? "³" : "²");
}

std::string Area::text() const { return fmt::format("{:.10g} {}", value, areaUnitText(unit, cubic)); }

std::string PixelSize::text() const {
  return fmt::format("{:.6g}{} {}", x, x == y ? "" : fmt::format("×{:.6g}", y), lengthUnitText(unit));
}

ScaleBar scaleBarFor(const PixelSize& size, double mostPixels) {
  const double metresPerPixel = size.x * metresIn(size.unit).value_or(NAN);
  const double most = mostPixels * metresPerPixel;
  const double power = std::floor(std::log10(most));
  const double decade = std::pow(10, power);
  const double metres = decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
  const int thousands = int(std::clamp(std::floor(power / 3), -3.0, 1.0));
  constexpr std::array kNames{"nm", "µm", "mm", "m", "km"};
  return {metres / metresPerPixel, fmt::format("{:.6g} {}", metres / std::pow(1000, thousands), kNames[thousands + 3])};
}

}  // namespace lbpw
