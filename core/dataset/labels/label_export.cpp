#include "core/dataset/labels/label_export.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/stored_stack.hpp"

namespace lbpw {
namespace {

ImageExtras placeOnEarth(const std::filesystem::path& file, const std::filesystem::path& image) {
  const bool tiff = lowerCased(file.extension().string()).starts_with(".tif");
  return {{}, tiff && !image.empty() && isGeoreferenced(image) ? image : std::filesystem::path(), true};
}

ImageExtras labelExtras(const std::filesystem::path& file, const ClassLegend& legend,
                        const std::filesystem::path& image, MadeBy maker, bool partly) {
  ImageExtras extras = placeOnEarth(file, image);
  extras.isMap = maker == MadeBy::Model;
  if (legend.coding == MaskCoding::Palette) {
    cv::Mat indices(256, 1, CV_8U, cv::Scalar(kUnlabelled));
    for (int label = 0; label < legend.size(); ++label) indices.at<std::uint8_t>(legend.classes[label].value) = label;
    extras.palette = colouredLabels(indices, legend);
  }
  // Only where it is needed, as some programs give a PNG with a transparent value a further channel.
  if (partly) extras.noData = cv::mean(maskOf(cv::Mat1b(1, 1, kUnlabelled), legend))[0];
  return extras;
}

/// Nothing for an image, and for a sample that cannot be read and so gets no map.
std::optional<std::string> stackMapExtension(const SampleSource& sample) try {
  std::optional<StoredStack> stack;
  withDecodingErrors([&] { stack = openStack(sample); });
  if (stack) return stack->geometry.frames() > 1 ? std::optional(volumeExtension(stack->geometry)) : std::nullopt;
  // The usual images are not decoded twice. An animated PNG names its frames before its pixels.
  Reader* const reader = fs::is_directory(sample.path) ? nullptr : readerOf(sample.path);
  if (reader == readJpeg || reader == readJpeg2000 || reader == readStill ||
      (reader == readPng && readFileBytes(sample.path, 0, 4096).find("acTL") == std::string::npos))
    return {};
  int frames = 0;
  readSource(sample, {}, {.lumaWillDo = true}, [&](const StoredFrame&) { return ++frames < 2; });
  return frames > 1 ? std::optional<std::string>(".tif") : std::nullopt;
} catch (const Error&) {
  return {};
}

std::vector<fs::path> namedMapFiles(const std::vector<fs::path>& images, const fs::path& folder, bool scores,
                                    const std::function<std::optional<std::string>(int)>& ownExtension) {
  std::map<std::string, int> stems;
  for (const fs::path& image : images) ++stems[lowerCased(sampleStem(image))];
  std::set<std::string> taken;
  std::map<std::string, int> lastNumbers;
  return mapped(indicesBelow(images.size()), [&](int index) {
    const fs::path& image = images[index];
    std::string stem = sampleStem(image);
    if (stems[lowerCased(stem)] > 1) stem = fmt::format("{}-{}", image.parent_path().filename().string(), stem);
    std::string name = stem;
    int& number = lastNumbers.try_emplace(lowerCased(stem), 1).first->second;
    while (!taken.insert(lowerCased(name)).second) name = fmt::format("{}-{}", stem, ++number);
    return folder / (name + ownExtension(index).value_or(scores || isGeoreferenced(image) ? ".tif" : ".png"));
  });
}

}  // namespace

std::vector<fs::path> mapFiles(const std::vector<fs::path>& images, const fs::path& folder, bool scores) {
  return namedMapFiles(images, folder, scores, [](int) { return std::nullopt; });
}

std::vector<fs::path> mapFilesOf(const std::vector<SampleSource>& samples, const fs::path& folder, bool scores) {
  return namedMapFiles(mapped(samples, &SampleSource::path), folder, scores,
                       [&](int index) { return stackMapExtension(samples[index]); });
}

void writeLabelImage(const std::filesystem::path& file, const cv::Mat& labels, const ClassLegend& legend,
                     const std::filesystem::path& image, MadeBy maker) {
  writeImage(file, maskOf(labels, legend),
             labelExtras(file, legend, image, maker, cv::norm(labels, cv::NORM_INF) == kUnlabelled));
}

void writeLabelVolume(const fs::path& file, const Geometry& geometry, const ClassLegend& legend,
                      const SectionSupply& labels, MadeBy maker, bool partly) {
  const SectionSupply masks = [&](const SectionSink& sink) {
    labels([&](const cv::Mat& frame) { sink(maskOf(frame, legend)); });
  };
  writeVolume(file, geometry, masks, labelExtras(file, legend, geometry.file, maker, partly));
}

void writeScoreVolume(const fs::path& file, const Geometry& geometry, const SectionSupply& scores) {
  writeVolume(file, geometry, scores, placeOnEarth(file, geometry.file));
}

void writeScoreImage(const std::filesystem::path& file, const cv::Mat& scores, const std::filesystem::path& image) {
  writeImage(file, scores, placeOnEarth(file, image));
}

std::vector<double> areaShares(const std::vector<std::int64_t>& areas) {
  const auto total = double(std::max<std::int64_t>(std::reduce(areas.begin(), areas.end()), 1));
  return mapped(areas, [&](std::int64_t area) { return double(area) / total; });
}

}  // namespace lbpw
