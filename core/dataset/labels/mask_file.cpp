#include "core/dataset/labels/mask_file.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/decode.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

/// Marks the colour of a value that no 8-bit grey can show.
constexpr std::uint32_t kDeepValue = 1U << 24;
constexpr std::uint32_t kVocBorder = 0xe0e0c0;

[[noreturn]] void refuseBlendedMask(std::string_view count) {
  throw Error(
      "It has {} values or colours, as JPEG compression, smoothing or resizing leaves them. A mask has one for each "
      "class, {} at most: save it as PNG, without antialiasing.",
      count, kMostPixelClasses);
}

std::uint32_t packedColour(const cv::Vec3b& bgr) { return bgr[2] << 16 | bgr[1] << 8 | bgr[0]; }
bool isGreyColour(std::uint32_t colour) { return colour == (colour & 255) * 0x010101; }

/// Row `y` as whole numbers: values, indices or packed colours.
cv::Mat_<int> keysOfRow(const cv::Mat& pixels, int y) {
  cv::Mat_<int> keys(1, pixels.cols);
  if (pixels.channels() == 1) {
    pixels.row(y).convertTo(keys, CV_32S);
    return keys;
  }
  cv::Mat_<cv::Vec3b> colours;
  pixels.row(y).convertTo(colours, CV_8U, pixels.depth() == CV_16U ? 1.0 / 257 : 1);
  std::transform(colours[0], colours[0] + colours.cols, keys[0], packedColour);
  return keys;
}

PixelClass classOfKey(const StoredFrame& mask, int key) {
  if (mask.pixels.channels() == 3) return {{}, key & 255, std::uint32_t(key)};
  if (key >= 0 && key < mask.palette.rows) return {{}, key, packedColour(mask.palette.at<cv::Vec3b>(key))};
  if (key < 0 || key > 65535) throw Error("It has the value {}; a class has one from 0 to 65535.", key);
  const int white = mask.pixels.depth() == CV_8U && mask.white > 0 ? int(mask.white) : 255;
  return {{}, key, key > white ? kDeepValue + key : key * 255 / white * 0x010101U};
}

void requireWholeValues(const cv::Mat& pixels, const cv::Mat& counted) {
  if (pixels.channels() != 1 && pixels.channels() != 3) {
    throw Error("It has {} bands; a mask has one, or is in colour.", pixels.channels());
  }
  if (pixels.depth() != CV_32F && pixels.depth() != CV_64F) return;
  cv::Mat whole;
  pixels.convertTo(whole, CV_32S);
  whole.convertTo(whole, pixels.depth());
  if (cv::norm(pixels, whole, cv::NORM_INF, counted) > 0) throw Error("It has fractions; a mask has whole numbers.");
}

/// Compression and smoothing leave many values that lie only in thin fringes.
void requireNoFringes(const FileLabels& found, LabelKind kind) {
  const int mostFringes = kind == LabelKind::Masks ? 6 : 16;
  if (found.legend.size() <= mostFringes) return;
  cv::Mat edges;
  cv::morphologyEx(found.labels, edges, cv::MORPH_GRADIENT, {});
  const std::vector<std::int64_t> areas = classAreas(found.labels, found.legend.size());
  const std::vector<std::int64_t> inner = classAreas(found.labels | (edges > 0), found.legend.size());
  int fringes = 0;
  for (std::size_t label = 0; label < areas.size(); ++label) fringes += int(inner[label] * 20 < areas[label]);
  if (fringes > mostFringes && 2 * fringes > found.legend.size()) refuseBlendedMask(std::to_string(areas.size()));
}

/// Programs store greys in a palette as they see fit, and then the greys are the values. ImageJ's inverting table only
/// changes the display, and entries of one grey are still several classes.
bool paletteGivesValues(const cv::Mat3b& palette, const std::vector<PixelClass>& classes) {
  const auto isAlone = [&](const PixelClass& one) {
    return std::ranges::count(classes, one.colour, &PixelClass::colour) == 1;
  };
  return std::ranges::all_of(palette, isGreyColour, packedColour) && std::ranges::all_of(classes, isAlone);
}

StoredFrame withoutInvertingTable(StoredFrame mask) {
  const cv::Mat3b palette = mask.palette;
  bool inverting = palette.rows == 256;
  for (int entry = 0; inverting && entry < 256; ++entry)
    inverting = palette(entry) == cv::Vec3b::all(uchar(255 - entry));
  if (inverting) mask.palette.release();
  mask.negative.reset();
  return mask;
}

/// Pascal VOC draws a border that is in no class round each object, as the last entry of its palette.
void dropVocBorder(FileLabels& found, bool indexed) {
  std::vector<PixelClass>& classes = found.legend.classes;
  const auto border = std::ranges::find(classes, kVocBorder, &PixelClass::colour);
  const auto isVocColour = [&](const PixelClass& one) { return (one.colour & 0x3f3f3f) == 0 || &one == &*border; };
  if (border == classes.end() || !(indexed ? border->value == 255 : std::ranges::all_of(classes, isVocColour))) return;
  const int label = int(border - classes.begin());
  found.labels.setTo(kUnlabelled, found.labels == label);
  found.labels.setTo(label, found.labels == found.legend.size() - 1);
  *border = classes.back();
  classes.pop_back();
}

}  // namespace

FileLabels labelsOfMask(const StoredFrame& stored, LabelKind kind) {
  const StoredFrame mask = withoutInvertingTable(stored);
  cv::Mat counted = intersectMasks(mask.mask, measuredPixels(mask.pixels, mask.noData));
  if (!mask.alpha.empty()) counted = intersectMasks(counted, maskOfNonZero(mask.alpha));
  requireWholeValues(mask.pixels, counted);

  FileLabels found{{}, cv::Mat(mask.pixels.size(), CV_8U, cv::Scalar(kUnlabelled))};
  std::vector<int> keys;
  for (int y = 0; y < found.labels.rows; ++y) {
    const cv::Mat_<int> row = keysOfRow(mask.pixels, y);
    std::uint8_t* labels = found.labels.ptr(y);
    for (std::size_t x = 0, last = 0; x < row.total(); ++x) {
      const int key = row[0][x];
      if (key == -1 || (key == 0 && kind == LabelKind::Scribbles) || (!counted.empty() && counted.ptr(y)[x] == 0))
        continue;
      if (keys.empty() || keys[last] != key) last = std::ranges::find(keys, key) - keys.begin();
      if (last == keys.size()) keys.push_back(key);
      if (keys.size() > kMostPixelClasses) refuseBlendedMask(fmt::format("more than {}", kMostPixelClasses));
      labels[x] = std::uint8_t(last);
    }
  }
  std::vector<PixelClass>& classes = found.legend.classes;
  classes = mapped(keys, [&](int key) { return classOfKey(mask, key); });
  const bool indexed = !mask.palette.empty();
  dropVocBorder(found, indexed);
  requireNoFringes(found, kind);
  if (indexed && paletteGivesValues(mask.palette, classes)) {
    for (PixelClass& one : classes) one.value = int(one.colour & 255);
  } else if (indexed) {
    found.legend.coding = MaskCoding::Palette;
    found.palette = mask.palette;
  } else if (mask.pixels.channels() == 3 && !std::ranges::all_of(classes, isGreyColour, &PixelClass::colour)) {
    found.legend.coding = MaskCoding::Colours;
  }
  return found;
}

FileLabels readMaskFile(const std::filesystem::path& file, LabelKind kind) try {
  return labelsOfMask(readStoredImage(file), kind);
} catch (const Error& error) {
  throw Error("Cannot use the mask {}: {}", file.string(), error.what());
}

cv::Mat readBinaryMask(const std::filesystem::path& file) try {
  StoredFrame stored = withoutInvertingTable(readStoredImage(file));
  // In a palette of colours, a dark one marks as a bright one does.
  if (cv::Mat3b palette = stored.palette;
      !std::ranges::all_of(palette, isGreyColour, packedColour) && packedColour(palette(0)) == 0) {
    for (cv::Vec3b& entry : palette)
      entry = cv::Vec3b::all(packedColour(entry) == 0 || packedColour(entry) == kVocBorder ? 0 : 255);
  }
  const StoredFrame shown = flattened(stored);
  std::vector<cv::Mat> bands;
  cv::split(shown.pixels, bands);
  cv::Mat brightest = bands.front();
  for (const cv::Mat& band : bands) brightest = cv::max(brightest, band);
  if (!shown.mask.empty()) brightest.setTo(0, ~shown.mask);
  // Small values number the defects; large ones fade out at a smoothed or compressed edge.
  constexpr double kMostNumbered = 32;
  const double most = cv::norm(brightest, cv::NORM_INF);
  return brightest > (most > kMostNumbered || brightest.depth() >= CV_32F ? most / 2 : 0);
} catch (const Error& error) {
  throw Error("Cannot use the mask {}: {}", file.string(), error.what());
}

}  // namespace lbpw
