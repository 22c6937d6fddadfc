// The formats that OpenCV decodes. What is checked first is what it would only find out slowly, or print to stderr.

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "core/base/error.hpp"
#include "core/io/file_bytes.hpp"
#include "core/io/frame_reader.hpp"
#include "core/io/names.hpp"

namespace lbpw {
namespace {

constexpr int kAsStored = cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR;

cv::Mat decodeBytes(std::string& bytes) {
  if (bytes.size() > INT_MAX) throw Error("It is too large: the limit for this format is 2 GiB.");
  return cv::imdecode(cv::Mat(1, int(bytes.size()), CV_8U, bytes.data()), kAsStored);
}

/// Hands on only the chunks that hold pixels: libpng prints warnings about the colour profiles of many sound files.
cv::Mat readPng(std::string_view bytes) {
  constexpr std::size_t kSignature = 8;
  constexpr std::size_t kFraming = 12;  // Length, type and checksum.
  std::string essentials(bytes.substr(0, kSignature));
  essentials.reserve(bytes.size());
  int orientation = 1;
  std::string_view type;
  for (std::size_t at = kSignature; type != "IEND";) {
    const std::size_t length = wordAt(bytes, at, ByteOrder::Big);
    if (at + length + kFraming > bytes.size()) refuseTruncated();
    type = bytes.substr(at + 4, 4);
    const std::string_view content = bytes.substr(at + 8, length);
    if (type == "IHDR") checkFrameSize(wordAt(content, 0, ByteOrder::Big), wordAt(content, 4, ByteOrder::Big));
    if (type == "eXIf") orientation = exifOrientation(content);
    if (isOneOf(type, "IHDR PLTE IDAT IEND")) essentials += bytes.substr(at, length + kFraming);
    at += length + kFraming;
  }
  const cv::Mat image = decodeBytes(essentials);
  return image.empty() ? image : turnUpright(image, orientation);
}

cv::Mat readWebp(std::string bytes) {
  if (std::size_t{wordAt(bytes, 4, ByteOrder::Little)} + 8 > bytes.size()) refuseTruncated();
  int orientation = 1;
  for (std::size_t at = 12; at + 8 <= bytes.size();) {
    const std::size_t length = wordAt(bytes, at + 4, ByteOrder::Little);
    if (bytes.compare(at, 4, "EXIF") == 0)
      orientation = exifOrientation(std::string_view(bytes).substr(at + 8, length));
    at += 8 + length + length % 2;
  }
  const cv::Mat image = decodeBytes(bytes);
  return image.empty() ? image : turnUpright(image, orientation);
}

/// The size that a BMP, Sun raster or binary PNM file must have by its header; 0 where that cannot be told.
std::uintmax_t promisedFileSize(std::string_view start) {
  if (start.starts_with("BM")) {
    const auto word = [&](std::size_t at) { return std::int64_t{std::int32_t(wordAt(start, at, ByteOrder::Little))}; };
    if (start.size() < 26) refuseTruncated();
    if (word(14) < 40) return 0;
    checkFrameSize(word(18), std::abs(word(22)));
    const bool packed = word(30) == 1 || word(30) == 2;
    return word(10) + (packed ? word(34) : (word(18) * (word(28) & 0xffff) + 31) / 32 * 4 * std::abs(word(22)));
  }
  if (start.starts_with("\x59\xa6\x6a\x95")) {
    const auto word = [&](std::size_t at) { return std::int64_t{wordAt(start, at, ByteOrder::Big)}; };
    checkFrameSize(word(4), word(8));
    return word(20) == 2 ? 0 : 32 + word(28) + word(4) * word(8) * word(12) / 8;
  }
  if (start.starts_with("P5") || start.starts_with("P6")) {
    std::istringstream header{std::string(start.substr(2))};
    header.imbue(std::locale::classic());
    std::int64_t width = 0, height = 0, white = 0;
    for (std::int64_t* number : {&width, &height, &white}) {
      while ((header >> std::ws).peek() == '#') header.ignore(std::ssize(start), '\n');
      if (!(header >> *number)) return 0;
    }
    checkFrameSize(width, height);
    return 3 + std::streamoff(header.tellg()) + width * height * (start[1] == '6' ? 3 : 1) * (white > 255 ? 2 : 1);
  }
  return 0;
}

}  // namespace

cv::Mat readOtherImage(const std::filesystem::path& file, std::string_view start) {
  cv::Mat image;
  if (start.starts_with("\x89PNG")) {
    image = readPng(readFileBytes(file));
  } else if (start.starts_with("RIFF")) {
    image = readWebp(readFileBytes(file));
  } else {
    if (promisedFileSize(start) > readableFileSize(file)) refuseTruncated();
    // Asked for grey, OpenCV reads a Sun raster without a palette, as Outex's are, as all black.
    image = cv::imread(file.string(), start.starts_with("\x59\xa6") ? cv::IMREAD_COLOR : kAsStored);
  }
  if (image.empty()) refuseDamaged();
  checkFrameSize(image.cols, image.rows);
  return image;
}

}  // namespace lbpw
