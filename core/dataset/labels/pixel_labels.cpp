#include "core/dataset/labels/pixel_labels.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/base/lists.hpp"

namespace lbpw {
namespace {

constexpr std::array<std::string_view, 3> kMaskCodingNames{"values", "colours", "palette"};

template <class Pixel>
cv::Mat lookedUp(const cv::Mat& labels, const std::array<Pixel, 256>& table) {
  cv::Mat_<Pixel> result(labels.size());
  for (int y = 0; y < labels.rows; ++y) {
    std::transform(labels.ptr(y), labels.ptr(y) + labels.cols, result[y], [&](int label) { return table[label]; });
  }
  return result;
}

cv::Vec3b asBgr(std::uint32_t colour) { return {uchar(colour), uchar(colour >> 8), uchar(colour >> 16)}; }

}  // namespace

std::vector<std::string> ClassLegend::names() const { return mapped(classes, &PixelClass::name); }

ClassLegend defectLegend() { return {{{"good", 0, 0x009e73}, {"defect", 255, 0xd55e00}}}; }

std::uint32_t distinctColour(int index) {
  // The colours of Okabe and Ito, which stay apart for colour-blind eyes; then the same with their channels rotated.
  constexpr std::array<std::uint32_t, 7> kFirst{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442};
  const int round = index / int(kFirst.size());
  const std::uint32_t colour = kFirst[index % kFirst.size()];
  const int shift = 8 * (round % 3);
  return (((colour << shift) | (colour >> (24 - shift))) & 0xffffff) ^ (0x203050 * (round / 3) & 0xffffff);
}

ClassLegend legendOfNames(const std::vector<std::string>& names) {
  if (names.size() > kMostPixelClasses) {
    throw Error("There are {} classes; a segmenter takes at most {}.", names.size(), kMostPixelClasses);
  }
  const auto classAt = [&](int label) { return PixelClass{names[label], label + 1, distinctColour(label)}; };
  return {mapped(indicesBelow(names.size()), classAt), MaskCoding::Palette};
}

cv::Mat colouredLabels(const cv::Mat& labels, const ClassLegend& legend) {
  std::uint32_t unused = 0;
  while (std::ranges::count(legend.classes, unused, &PixelClass::colour) > 0) unused += 0x010101;
  std::array<cv::Vec3b, 256> table;
  table.fill(asBgr(unused));
  for (int label = 0; label < legend.size(); ++label) table[label] = asBgr(legend.classes[label].colour);
  return lookedUp(labels, table);
}

cv::Mat maskOf(const cv::Mat& labels, const ClassLegend& legend) {
  if (legend.coding == MaskCoding::Colours) return colouredLabels(labels, legend);
  int unused = 0;
  while (std::ranges::count(legend.classes, unused, &PixelClass::value) > 0) ++unused;
  std::array<std::uint16_t, 256> table{};
  table.fill(std::uint16_t(unused));
  for (int label = 0; label < legend.size(); ++label) table[label] = std::uint16_t(legend.classes[label].value);
  if (std::ranges::max(table) > 255) return lookedUp(labels, table);
  std::array<std::uint8_t, 256> bytes{};
  std::ranges::copy(table, bytes.begin());
  return lookedUp(labels, bytes);
}

cv::Mat labelsWithin(const cv::Mat& labels, const cv::Mat& mask) {
  return mask.empty() || labels.empty() ? labels : cv::Mat(labels | ~mask);
}

std::vector<std::int64_t> classAreas(const cv::Mat& labels, int classCount) {
  std::vector<std::int64_t> areas(classCount);
  for (int y = 0; y < labels.rows; ++y) {
    for (const int label : std::span(labels.ptr(y), labels.cols)) {
      if (label < classCount) ++areas[label];
    }
  }
  return areas;
}

LBPW_JSON_FIELDS(PixelClass, Throws, name, value, colour)

void to_json(nlohmann::json& json, const ClassLegend& legend) {
  json = {{"coding", kMaskCodingNames[std::size_t(legend.coding)]}, {"classes", legend.classes}};
}

void from_json(const nlohmann::json& json, ClassLegend& legend) {
  legend = {json.at("classes"),
            enumeratorNamed<MaskCoding>(json.at("coding").get<std::string>(), kMaskCodingNames, "coding")};
  requireConsistent(
      areIndices(mapped(legend.classes, &PixelClass::value), legend.coding == MaskCoding::Palette ? 256 : 65536));
  requireConsistent(legend.size() <= kMostPixelClasses);
}

}  // namespace lbpw
