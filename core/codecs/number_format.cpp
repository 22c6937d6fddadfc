#include "core/codecs/number_format.hpp"

#include <algorithm>
#include <cstring>

#include "core/codecs/frame_reader.hpp"

namespace lbpw {
namespace {

double integerAt(const std::uint8_t* row, std::size_t index, const NumberFormat& format) {
  const std::size_t first = index * format.bits;
  std::uint64_t bits = 0;
  if (format.bits % 8 == 0) {
    std::memcpy(&bits, row + first / 8, format.bits / 8);
  } else {
    const std::size_t end = first + format.bits;
    for (std::size_t byte = first / 8; byte * 8 < end; ++byte) bits = bits << 8 | row[byte];
    bits >>= (8 - end % 8) % 8;
  }
  const int spare = 64 - format.bits;
  bits <<= spare;
  return format.kind == NumberFormat::Kind::Signed ? double(std::int64_t(bits) >> spare) : double(bits >> spare);
}

}  // namespace

int NumberFormat::depth() const {
  if (kind == Kind::Float) return bits == 16 ? CV_16F : bits == 32 ? CV_32F : bits == 64 ? CV_64F : -1;
  if (bits < 1 || (bits > 32 && bits != 64)) return -1;
  if (kind == Kind::Signed) return bits <= 8 ? CV_8S : bits <= 16 ? CV_16S : bits <= 32 ? CV_32S : CV_64F;
  return bits <= 8 ? CV_8U : bits <= 16 ? CV_16U : CV_64F;
}

void unpackNumbers(const void* bytes, std::size_t rowBytes, const NumberFormat& format, cv::Mat values) {
  const int count = values.cols * values.channels();
  const bool widened = values.depth() == CV_64F && format.kind != NumberFormat::Kind::Float;
  cv::Mat1d wide;
  for (int y = 0; y < values.rows; ++y) {
    const std::uint8_t* row = static_cast<const std::uint8_t*>(bytes) + y * rowBytes;
    if (!widened && format.bits == 8 * int(values.elemSize1())) {
      std::memcpy(values.ptr(y), row, format.rowBytes(count));
      continue;
    }
    wide.create(1, count);
    for (int index = 0; index < count; ++index) wide(index) = integerAt(row, index, format);
    wide.convertTo(values.row(y).reshape(1), values.depth());
  }
}

cv::Mat ArrayLayout::frame(const void* bytes, const NumberFormat& format, std::size_t index) const {
  checkFrameSize(std::int64_t(columns.size), std::int64_t(rows.size));
  checkBandCount(std::int64_t(bands.size));
  const std::size_t size = format.bits / 8;
  cv::Mat pixels(int(rows.size), int(columns.size), CV_MAKETYPE(format.depth(), int(bands.size)));
  std::vector<char> row(columns.size * bands.size * size);
  for (int y = 0; y < pixels.rows; ++y) {
    for (std::size_t band = 0; band < bands.size; ++band) {
      const char* from =
          static_cast<const char*>(bytes) + size * (index * frames.stride + y * rows.stride + band * bands.stride);
      char* to = row.data() + size * (bands.size == 3 ? 2 - band : band);
      for (std::size_t byte = 0; byte < size; ++byte) {
        for (std::size_t x = 0; x < columns.size; ++x)
          to[x * bands.size * size + byte] = from[x * columns.stride * size + byte];
      }
    }
    unpackNumbers(row.data(), row.size(), format, pixels.row(y));
  }
  return pixels;
}

void swapByteOrder(std::span<char> bytes, const NumberFormat& format) {
  const std::size_t size = format.bits / 8;
  for (std::size_t at = 0; size > 1 && at + size <= bytes.size(); at += size)
    std::ranges::reverse(bytes.subspan(at, size));
}

}  // namespace lbpw
