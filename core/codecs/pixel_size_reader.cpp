#include "core/codecs/pixel_size_reader.hpp"

#include <cmath>
#include <cstring>
#include <map>
#include <numbers>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/tiff_file.hpp"

namespace lbpw {
namespace {

/// What lies between `start` and the next of the letters `ends`.
std::string textBetween(std::string_view text, const std::string& start, const char* ends) {
  const std::size_t at = text.find(start);
  if (at == text.npos) return {};
  text.remove_prefix(at + start.size());
  return std::string(text.substr(0, text.find_first_of(ends)));
}

PixelSize sizeOfSides(double x, const std::string& unitOfX, double y, const std::string& unitOfY) {
  return pixelSizeIn(x, y * (metresIn(unitOfY).value_or(NAN) / metresIn(unitOfX).value_or(NAN)), unitOfX);
}

/// An attribute of the first image's Pixels element.
std::string omeAttribute(std::string_view xml, const std::string& name, const std::string& absent = {}) {
  const std::size_t order = xml.find("DimensionOrder=");
  const std::string_view pixels = xml.substr(0, xml.find('>', order)).substr(xml.rfind('<', order) + 1);
  const std::string value = textBetween(pixels, name + "=\"", "\"") + textBetween(pixels, name + "='", "'");
  return value.empty() ? absent : value;
}

/// Micrometres are the schema's default.
PixelSize omePixelSize(std::string_view xml) {
  const auto side = [&](const std::string& name) { return numberIn<double>(omeAttribute(xml, name)).value_or(0); };
  return sizeOfSides(side("PhysicalSizeX"), omeAttribute(xml, "PhysicalSizeXUnit", "um"), side("PhysicalSizeY"),
                     omeAttribute(xml, "PhysicalSizeYUnit", "um"));
}

std::string imageJEntry(std::string_view description, const std::string& key, const std::string& absent = {}) {
  const std::string value = textBetween(description, "\n" + key + "=", "\n");
  return value.empty() ? absent : value;
}

/// The resolution counts pixels to the unit that the description names.
PixelSize imageJPixelSize(const TiffFile& tiff, std::string_view description) {
  const std::string unit = imageJEntry(description, "unit");
  const auto across = tiff.field<float>(TIFFTAG_XRESOLUTION);
  return sizeOfSides(1.0 / across, unit, 1.0 / tiff.field(TIFFTAG_YRESOLUTION, across),
                     imageJEntry(description, "yunit", unit));
}

template <class Number>
std::vector<Number> geoNumbers(const TiffFile& tiff, std::uint32_t tag) {
  const std::span<const char> field = tiff.foreignField(tag, sizeof(Number) == 2 ? TIFF_SHORT : TIFF_DOUBLE);
  std::vector<Number> numbers(field.size());
  if (!numbers.empty()) std::memcpy(numbers.data(), field.data(), numbers.size() * sizeof(Number));
  return numbers;
}

/// The metres in a unit of the map's x and y, by GeoTIFF 1.1 and EPSG's codes; 0 if that is unknown. Degrees and
/// Web Mercator's units shrink towards the poles, so they are taken at `northing`, on the ellipsoid WGS 84.
cv::Point2d metresOfMapUnits(const TiffFile& tiff, double northing) {
  enum Key { ModelType = 1024, AngularUnits = 2054, ProjectedSystem = 3072, LinearUnits = 3076 };
  enum Code { Projected = 1, Geographic = 2, WebMercator = 3857, Metre = 9001, Degree = 9102 };
  std::map<int, int> keys{{AngularUnits, Degree}};
  const auto directory = geoNumbers<std::uint16_t>(tiff, 34735);
  for (std::size_t at = 4; at + 4 <= directory.size(); at += 4) {
    if (directory[at + 1] == 0) keys[directory[at]] = directory[at + 3];
  }
  constexpr double kRadius = 6378137;
  const auto perRadian = [](double latitude) {
    constexpr double kSquaredEccentricity = 0.00669437999014;
    const double w = 1 - kSquaredEccentricity * std::pow(std::sin(latitude), 2);
    return cv::Point2d(std::cos(latitude), (1 - kSquaredEccentricity) / w) * kRadius / std::sqrt(w);
  };
  constexpr double kDegree = std::numbers::pi / 180;
  if (keys[ModelType] == Geographic && keys[AngularUnits] == Degree) return perRadian(northing * kDegree) * kDegree;
  if (keys[ModelType] != Projected) return {};
  const int system = keys[ProjectedSystem];
  if (system == WebMercator) {
    const double latitude = std::atan(std::sinh(northing / kRadius));
    const cv::Point2d metres = perRadian(latitude) / kRadius;
    return {metres.x, metres.y * std::cos(latitude)};
  }
  // A file may leave the unit to its system. These are the UTM zones on WGS 84, ETRS89 and NAD83.
  if ((system > 32600 && system <= 32660) || (system > 32700 && system <= 32760) ||
      (system >= 25828 && system <= 25838) || (system > 26900 && system <= 26923))
    keys.emplace(LinearUnits, Metre);
  std::map<int, double> metres{{Metre, 1}, {9002, 0.3048}, {9003, 1200.0 / 3937}, {9036, 1000}};
  return cv::Point2d(1, 1) * metres[keys[LinearUnits]];
}

PixelSize geoPixelSize(const TiffFile& tiff) {
  const auto scale = geoNumbers<double>(tiff, 33550);
  const auto tie = geoNumbers<double>(tiff, 33922);
  auto matrix = geoNumbers<double>(tiff, 34264);  // Its first two rows take a column and a row to x and y.
  if (scale.size() >= 2)
    matrix = {scale[0], 0, 0, 0, 0, -scale[1], 0, tie.size() >= 6 ? tie[4] + tie[1] * scale[1] : NAN};
  if (matrix.size() < 8) return {};
  const cv::Point2d metres =
      metresOfMapUnits(tiff, matrix[7] + matrix[4] * tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH) / 2 +
                                 matrix[5] * tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH) / 2);
  return pixelSizeIn(std::hypot(matrix[0] * metres.x, matrix[4] * metres.y),
                     std::hypot(matrix[1] * metres.x, matrix[5] * metres.y), "m");
}

PixelSize tiffPixelSize(const TiffFile& tiff) {
  const std::string_view description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  PixelSize size = description.starts_with("ImageJ=") ? imageJPixelSize(tiff, description) : omePixelSize(description);
  if (!size.known()) size = geoPixelSize(tiff);
  if (tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION) >= ORIENTATION_LEFTTOP) std::swap(size.x, size.y);
  return size;
}

}  // namespace

Spacing tiffSpacing(const TiffFile& tiff) {
  const std::string_view description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  const bool imageJ = description.starts_with("ImageJ=");
  const PixelSize size = tiffPixelSize(tiff);
  // ImageJ leaves out a spacing of 1.
  const std::optional<double> depth =
      numberIn<double>(imageJ ? imageJEntry(description, "spacing", "1") : omeAttribute(description, "PhysicalSizeZ"));
  if (!size.known()) return spacingIn({1, 1, imageJ ? std::abs(depth.value_or(1)) : 1}, size.unit);
  const std::string unit = imageJ ? imageJEntry(description, "zunit", imageJEntry(description, "unit"))
                                  : omeAttribute(description, "PhysicalSizeZUnit", "um");
  const double z = std::abs(depth.value_or(0)) * metresIn(unit).value_or(0) / metresIn(size.unit).value_or(1);
  return spacingIn({size.x, size.y, z > 0 ? z : size.x}, size.unit);
}

double tiffFrameSeconds(const TiffFile& tiff) {
  const std::string_view description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  const bool imageJ = description.starts_with("ImageJ=");
  const std::string step = imageJ ? imageJEntry(description, "finterval") : omeAttribute(description, "TimeIncrement");
  const std::string unit =
      imageJ ? imageJEntry(description, "tunit", "s") : omeAttribute(description, "TimeIncrementUnit", "s");
  constexpr std::pair<const char*, double> kSeconds[] = {{"ms msec", 1e-3},
                                                         {"s sec second seconds", 1},
                                                         {"min minute minutes", 60},
                                                         {"h hr hour hours", 3600},
                                                         {"d day days", 86400}};
  const double count = numberIn<double>(step).value_or(0);
  for (const auto& [names, seconds] : kSeconds) {
    if (isOneOf(unit, names) && count > 0 && std::isfinite(count)) return count * seconds;
  }
  return 0;
}

PixelSize readPixelSize(const std::filesystem::path& file) try {
  PixelSize size;
  withDecodingErrors([&] {
    Reader* const reader = readerOf(file);
    if (reader == readTiff) size = tiffPixelSize(TiffFile(file));
    if (reader == readDicom) size = dicomPixelSize(file);
    if (reader == readNifti) size = readGeometry(file).spacing.inPlane();
  });
  return size;
} catch (const Error&) {
  return {};
}

}  // namespace lbpw
