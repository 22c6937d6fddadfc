#include "core/dataset/labels/label_export.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/codecs/image_writer.hpp"

namespace lbpw {
namespace {

ImageExtras placeOnEarth(const std::filesystem::path& file, const std::filesystem::path& image) {
  const bool tiff = lowerCased(file.extension().native()).starts_with(".tif");
  return {{}, tiff && !image.empty() && isGeoreferenced(image) ? image : std::filesystem::path(), true};
}

}  // namespace

std::vector<std::filesystem::path> mapFiles(const std::vector<std::filesystem::path>& images,
                                            const std::filesystem::path& folder, bool scores) {
  std::map<std::string, int> stems;
  for (const std::filesystem::path& image : images) ++stems[lowerCased(image.stem().native())];
  std::set<std::string> taken;
  return mapped(images, [&](const std::filesystem::path& image) {
    std::string stem = image.stem();
    if (stems[lowerCased(stem)] > 1) stem = fmt::format("{}-{}", image.parent_path().filename().native(), stem);
    std::string name = stem;
    for (int number = 2; !taken.insert(lowerCased(name)).second; ++number) name = fmt::format("{}-{}", stem, number);
    return folder / (name + (scores || isGeoreferenced(image) ? ".tif" : ".png"));
  });
}

void writeLabelImage(const std::filesystem::path& file, const cv::Mat& labels, const ClassLegend& legend,
                     const std::filesystem::path& image, MadeBy maker) {
  ImageExtras extras = placeOnEarth(file, image);
  extras.isMap = maker == MadeBy::Model;
  if (legend.coding == MaskCoding::Palette) {
    cv::Mat indices(256, 1, CV_8U, cv::Scalar(kUnlabelled));
    for (int label = 0; label < legend.size(); ++label) indices.at<std::uint8_t>(legend.classes[label].value) = label;
    extras.palette = colouredLabels(indices, legend);
  }
  // Only where it is needed, as some programs give a PNG with a transparent value a further channel.
  if (cv::norm(labels, cv::NORM_INF) == kUnlabelled)
    extras.noData = cv::mean(maskOf(cv::Mat1b(1, 1, kUnlabelled), legend))[0];
  writeImage(file, maskOf(labels, legend), extras);
}

void writeScoreImage(const std::filesystem::path& file, const cv::Mat& scores, const std::filesystem::path& image) {
  writeImage(file, scores, placeOnEarth(file, image));
}

std::vector<double> areaShares(const std::vector<std::int64_t>& areas) {
  const auto total = double(std::max<std::int64_t>(std::reduce(areas.begin(), areas.end()), 1));
  return mapped(areas, [&](std::int64_t area) { return double(area) / total; });
}

}  // namespace lbpw
