#include "core/codecs/tiff_stack.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/codecs/tiff_file.hpp"

namespace lbpw {
namespace {

/// What follows the word `key`, up to the end of its XML tag. Nothing if there is no such word.
std::string textAfter(std::string_view text, std::string_view key) {
  std::size_t at = text.find(key);
  while (at != 0 && at != text.npos && std::isalpha(std::uint8_t(text[at - 1])) != 0) at = text.find(key, at + 1);
  return at == text.npos ? "" : std::string(text.substr(at + key.size(), text.find('>', at) - at - key.size()));
}

std::size_t countAfter(std::string_view text, const std::string& key) {
  const std::string value = textAfter(text, key);
  return std::strtoul(value.c_str() + std::min(value.find_first_not_of("\"'"), value.size()), nullptr, 10);
}

}  // namespace

TiffStack::TiffStack(const TiffFile& tiff) {
  const std::string_view text = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  const std::size_t samples = std::max<std::size_t>(1, tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL));
  std::map<char, std::size_t> strides;
  // From the axis that changes fastest.
  const auto addAxis = [&](char name, std::size_t size) {
    size = std::clamp<std::size_t>(size, 1, INT32_MAX);
    if (name == 'C' && size * samples <= CV_CN_MAX) std::tie(channels, channelStride) = std::pair(size, planes);
    if (name == 'Z') sections = size;
    if (name == 'Z' && namesTime) timeIsFaster = true;
    if (name == 'T' && size > 1) namesTime = true;
    strides[name] = planes;
    planes = std::min<std::size_t>(planes * size, INT32_MAX);
  };
  if (const std::size_t order = text.find("DimensionOrder="); order != text.npos && text.rfind('<', order) < order) {
    const std::string pixels = textAfter(text.substr(text.rfind('<', order)), "Pixels");
    for (const char name : textAfter(pixels, "DimensionOrder=").substr(0, 6)) {
      const std::size_t size = countAfter(pixels, std::string("Size") + name + "=");
      if (name == 'C' || name == 'Z' || name == 'T') addAxis(name, name == 'C' ? size / samples : size);
    }
    hasEveryPage = true;
    const std::string_view image = text.substr(0, text.find("Pixels>"));
    for (std::size_t at = 0; (at = image.find("TiffData ", at + 1)) != image.npos;) {
      const std::string run = textAfter(image.substr(at), "TiffData");
      std::size_t plane = 0;
      for (const auto& [name, stride] : strides) plane += stride * countAfter(run, std::string("First") + name + "=");
      pages[plane] = countAfter(run, "IFD=");
    }
  } else if (text.starts_with("ImageJ=")) {
    addAxis('C', countAfter(text, "channels="));
    const std::size_t slices = countAfter(text, "slices=");
    const std::size_t others = countAfter(text, "images=") / planes;
    if (slices > 0 && others % slices == 0) addAxis('Z', std::min(slices, others));
    addAxis(countAfter(text, "frames=") > 1 ? 'T' : '?', others / sections);
  } else if (const auto json = nlohmann::json::parse(text.starts_with("{\"shape\"") ? text : "", nullptr, false);
             json.is_object()) {
    const nlohmann::json& shape = json["shape"];
    const std::string names = json.contains("axes") && json["axes"].is_string() ? json["axes"] : "";
    hasEveryPage = !json.contains("truncated");
    // The last axes lie within a page.
    double withinPage = double(tiffPageSize(tiff).area()) * double(samples);
    for (std::size_t axis = shape.is_array() ? shape.size() : 0; axis-- > 0 && shape[axis].is_number_unsigned();) {
      if (withinPage > 1)
        withinPage /= std::max(1.0, shape[axis].get<double>());
      else
        addAxis(names.size() == shape.size() ? names[axis] : '?', shape[axis]);
    }
  } else {
    constexpr std::uint32_t kMetaMorphPlanes = 33629;
    addAxis('?', tiff.foreignField(kMetaMorphPlanes, TIFF_RATIONAL).size());
  }
}

std::size_t TiffStack::pageOf(std::size_t plane) const {
  const auto run = pages.lower_bound(plane);
  return run == pages.end() ? plane : plane + run->second - run->first;
}

StoredFrame TiffStack::frame(std::size_t index, const std::function<StoredFrame(std::size_t)>& planeAt) const {
  StoredFrame joined;
  std::vector<cv::Mat> bands;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const StoredFrame page =
        planeAt(pageOf((index / channelStride * channels + channel) * channelStride + index % channelStride));
    // The palette of a channel only tints it.
    if (channel == 0) joined = {.colour = false, .noData = page.noData, .white = page.white};
    std::vector<cv::Mat> own;
    cv::split(page.pixels, own);
    if (page.colour) std::ranges::reverse(own);
    bands.insert(bands.end(), own.begin(), own.end());
  }
  cv::merge(bands, joined.pixels);
  return joined;
}

}  // namespace lbpw
