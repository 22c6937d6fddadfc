#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/number_format.hpp"
#include "core/image/limits.hpp"

namespace lbpw {
namespace {

struct NumpyAxis {
  std::size_t size = 1;
  std::size_t stride = 0;  ///< In values.
};

struct NumpyHeader {
  NumberFormat format;
  bool bigEndian = false;
  bool boolean = false;
  std::vector<NumpyAxis> axes;
  std::size_t dataOffset = 0;
  std::size_t values = 1;
};

NumpyHeader readNumpyHeader(const std::filesystem::path& file) {
  const std::string start = readFileBytes(file, 0, 1024);
  const std::string text = start.substr(0, start.find('}', 10) + 1);
  static const std::regex descr(R"('descr':\s*'([<>|=])([biuf])(1|2|4|8)')");
  static const std::regex shape(R"('shape':\s*\(([\d, L]*)\))");
  std::smatch type, sizes;
  if (!std::regex_search(text, sizes, shape)) refuseDamaged();
  if (!std::regex_search(text, type, descr)) refuseUnsupported("a NumPy array of other things than real numbers");

  using enum NumberFormat::Kind;
  NumpyHeader header{{type[2] == "f"   ? Float
                      : type[2] == "i" ? Signed
                                       : Unsigned,
                      8 * std::stoi(type[3])},
                     type[1] == ">",
                     type[2] == "b"};
  if (header.format.depth() < 0) refuseDamaged();
  const std::uint32_t length = wordAt(start, 8, ByteOrder::Little);
  header.dataOffset = start[6] == 1 ? 10 + (length & 0xffff) : 12 + std::size_t{length};
  for (std::string size : splitAt(sizes.str(1), ',')) {
    std::erase_if(size, [](char letter) { return letter == ' ' || letter == 'L'; });
    if (!size.empty()) header.axes.push_back({numberIn<std::uint32_t>(size).value_or(UINT32_MAX)});
  }
  const bool columnMajor = text.find("True") != std::string::npos;
  for (std::size_t step = 0; step < header.axes.size(); ++step) {
    NumpyAxis& axis = header.axes[columnMajor ? step : header.axes.size() - 1 - step];
    axis.stride = std::exchange(header.values, header.values * axis.size);
    if (header.values > std::size_t(kMostVolumeBytes) / (header.format.bits / 8))
      throw Error(fmt::format("It is too large: the limit for a NumPy array is {} GiB.", kMostVolumeBytes >> 30));
  }
  if (header.values == 0) refuseDamaged("it has no pixels");
  return header;
}

/// Frames, rows, columns and bands. NumPy does not say which axis is which, so this goes by their sizes.
std::array<NumpyAxis, 4> arrangedAxes(std::vector<NumpyAxis> axes) {
  std::erase_if(axes, [](const NumpyAxis& axis) { return axis.size == 1; });
  if (axes.size() == 2) return {{{}, axes[0], axes[1], {}}};
  if (axes.size() == 4 && axes[1].size == 3 && axes[3].size > 4) return {axes[0], axes[2], axes[3], axes[1]};
  if (axes.size() == 4) return {axes[0], axes[1], axes[2], axes[3]};
  if (axes.size() != 3) throw Error("It is not an array of rows × columns, with or without frames and bands.");
  const auto [first, middle, last] = std::tuple(axes[0].size, axes[1].size, axes[2].size);
  if (last <= 4 || (middle != last && (first == middle || last < std::min(first, middle))))
    return {{{}, axes[0], axes[1], axes[2]}};
  if (first == 3) return {{{}, axes[1], axes[2], axes[0]}};
  return {axes[0], axes[1], axes[2], {}};
}

}  // namespace

void readNumpy(const std::filesystem::path& file, int first, const FrameSink& sink) {
  const NumpyHeader header = readNumpyHeader(file);
  const auto [frames, rows, columns, bands] = arrangedAxes(header.axes);
  checkFrameSize(std::int64_t(columns.size), std::int64_t(rows.size));
  checkFrameCount(std::int64_t(frames.size));
  checkBandCount(std::int64_t(bands.size));
  const std::size_t size = header.format.bits / 8;
  std::string bytes = readFileBytes(file, header.dataOffset, header.values * size);
  if (bytes.size() < header.values * size) refuseTruncated();
  if (header.bigEndian) swapByteOrder(bytes, header.format);

  std::string row;
  for (std::size_t index = first; index < frames.size; ++index) {
    cv::Mat pixels(int(rows.size), int(columns.size), CV_MAKETYPE(header.format.depth(), int(bands.size)));
    for (int y = 0; y < pixels.rows; ++y) {
      row.clear();
      for (std::size_t x = 0; x < columns.size; ++x) {
        const std::size_t pixel = index * frames.stride + y * rows.stride + x * columns.stride;
        for (std::size_t band = 0; band < bands.size; ++band) {
          const bool swapped = bands.size == 3 || (pixels.type() == CV_8UC4 && band < 3);  // RGB to BGR.
          row.append(bytes, (pixel + (swapped ? 2 - band : band) * bands.stride) * size, size);
        }
      }
      unpackNumbers(row.data(), row.size(), header.format, pixels.row(y));
    }
    if (header.boolean) pixels *= 255;
    if (!sink(frameOfArray(pixels, true))) return;
  }
}

}  // namespace lbpw
