#include <opencv2/imgproc.hpp>
#include <regex>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/number_format.hpp"

namespace lbpw {
namespace {

struct NumpyHeader {
  NumberFormat format;
  bool bigEndian = false;
  bool boolean = false;
  std::vector<ArrayLayout::Axis> axes;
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
    ArrayLayout::Axis& axis = header.axes[columnMajor ? step : header.axes.size() - 1 - step];
    axis.stride = std::exchange(header.values, header.values * axis.size);
    checkVolumeSize(double(header.values) * header.format.bits / 8);
  }
  if (header.values == 0) refuseDamaged("it has no pixels");
  return header;
}

/// NumPy does not say which axis is which, so this goes by their sizes.
ArrayLayout arrangedAxes(std::vector<ArrayLayout::Axis> axes, const FrameRequest& request) {
  while (axes.size() > 4 && axes.front().size == 1) axes.erase(axes.begin());
  const bool fourAxes = !request.earlierReading && axes.size() == 4 && axes[2].size > 4;
  if (fourAxes && axes[1].size <= 4 && axes[3].size > 4) return {axes[0], axes[2], axes[3], axes[1]};
  if (fourAxes && axes[1].size > 4 && axes[3].size == 1) return {axes[0], axes[1], axes[2], axes[3]};
  std::erase_if(axes, [](const ArrayLayout::Axis& axis) { return axis.size == 1; });
  if (axes.size() == 2) return {{}, axes[0], axes[1], {}};
  if (axes.size() == 4 && axes[1].size == 3 && axes[3].size > 4) return {axes[0], axes[2], axes[3], axes[1]};
  if (axes.size() == 4) return {axes[0], axes[1], axes[2], axes[3]};
  if (axes.size() != 3) throw Error("It is not an array of rows × columns, with or without frames and bands.");
  const auto [first, middle, last] = std::tuple(axes[0].size, axes[1].size, axes[2].size);
  if (request.sections && last > 4) return {axes[0], axes[1], axes[2], {}};
  if (last <= 4 || (middle != last && (first == middle || last < std::min(first, middle))))
    return {{}, axes[0], axes[1], axes[2]};
  if (first == 3) return {{}, axes[1], axes[2], axes[0]};
  return {axes[0], axes[1], axes[2], {}};
}

}  // namespace

void readNumpy(const Reading& reading) {
  const NumpyHeader header = readNumpyHeader(reading.file);
  const ArrayLayout layout = arrangedAxes(header.axes, reading);
  std::string bytes = readFileBytes(reading.file, header.dataOffset, header.format.rowBytes(header.values));
  if (bytes.size() < header.format.rowBytes(header.values)) refuseTruncated();
  if (header.bigEndian) swapByteOrder(bytes, header.format);
  reading.supply(layout.frames.size, [&](std::size_t index) {
    cv::Mat pixels = layout.frame(bytes.data(), header.format, index);
    if (header.boolean && pixels.channels() > 1) pixels *= 255;
    if (pixels.type() == CV_8UC4) cv::cvtColor(pixels, pixels, cv::COLOR_RGBA2BGRA);
    return header.boolean && pixels.channels() == 1 ? StoredFrame{.pixels = pixels, .white = 1}
                                                    : frameOfArray(pixels, true);
  });
}

}  // namespace lbpw
