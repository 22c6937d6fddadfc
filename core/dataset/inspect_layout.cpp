#include "core/dataset/inspect_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/listing.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGoodFolders = "good ok normal";
constexpr std::string_view kTruthFolders = "ground_truth groundtruth masks";

using MaskIndex = std::map<std::pair<std::string, std::string>, fs::path>;

bool hasMaskName(const fs::path& file) { return lowerCased(file.stem().native()).ends_with("_mask"); }

std::pair<std::string, std::string> kindAndStem(const FoundSample& found) {
  const std::string stem = lowerCased(found.path.stem().native());
  return {lowerCased(found.branch), hasMaskName(found.path) ? stem.substr(0, stem.size() - 5) : stem};
}

MaskIndex masksUnder(const fs::path& parent, std::vector<SkippedFile>& skipped, const Job& job) {
  MaskIndex masks;
  const fs::path folder = folderNamed(parent, kTruthFolders);
  if (folder.empty()) return masks;
  for (const FoundSample& found : findSamples(folder, false, skipped, job)) masks[kindAndStem(found)] = found.path;
  return masks;
}

/// A mask of `shared` serves one image: `train/KIND/000` must not get that of `test/KIND/000`.
void addInspectionSide(const fs::path& side, Role role, MaskIndex& shared, PixelDataset& dataset,
                       std::map<fs::path, fs::path>& maskFiles, const Job& job) {
  Dataset& images = dataset.images;
  MaskIndex own = masksUnder(side, images.skipped, job);
  std::vector<FoundSample> found = findSamples(side, false, images.skipped, job);
  std::erase_if(found, [&](const FoundSample& one) {
    if (hasMaskName(one.path)) own.emplace(kindAndStem(one), one.path);
    return hasMaskName(one.path) || isOneOf(lowerCased(one.branch), kTruthFolders);
  });
  const bool sorted = !folderNamed(side, kGoodFolders).empty() || role == Role::Test;
  const bool several = std::ranges::any_of(found, [&](const auto& one) { return one.branch != found.front().branch; });
  if (!sorted && several) {
    throw Error(
        fmt::format("{} has images in several folders, and none is called 'good'. Name the one with the good "
                    "images so, or give that folder alone.",
                    side.native()));
  }
  for (const FoundSample& one : found) {
    if (sorted && one.branch.empty()) {
      images.skipped.push_back({one.path, "It lies neither in 'good' nor in the folder of a kind of defect."});
      continue;
    }
    const std::string kind = !sorted || isOneOf(lowerCased(one.branch), kGoodFolders) ? "good" : one.branch;
    if (std::ranges::count(images.classes, kind) == 0) images.classes.push_back(kind);
    const int label = int(std::ranges::find(images.classes, kind) - images.classes.begin());
    images.samples.push_back({.path = one.path, .label = label, .role = role});
    if (label == 0) continue;
    auto mask = (own.contains(kindAndStem(one)) ? own : shared).extract(kindAndStem(one));
    if (mask) dataset.labelFiles.push_back(maskFiles[one.path] = mask.mapped());
  }
}

}  // namespace

bool isInspectionLayout(const fs::path& folder) {
  const fs::path side = sidesOf({folder}).first;
  if (folderNamed(side, kGoodFolders).empty()) return false;
  return readFolder(side).folders.size() == 1 || !folderNamed(folder, "ground_truth groundtruth").empty();
}

PixelDataset listInspection(const DataSource& source, const Job& job) {
  const auto [training, test] = sidesOf(source);
  PixelDataset dataset{{.classes = {"good"}}, defectLegend(), 2};
  auto maskFiles = std::make_shared<std::map<fs::path, fs::path>>();
  MaskIndex shared = masksUnder(source.path, dataset.images.skipped, job);
  if (!test.empty()) addInspectionSide(test, Role::Test, shared, dataset, *maskFiles, job);
  addInspectionSide(training, test.empty() ? Role::Unassigned : Role::Train, shared, dataset, *maskFiles, job);
  std::ranges::stable_sort(dataset.images.samples, {}, &Sample::role);
  dropExcluded(source, dataset.images);
  if (dataset.images.samples.empty()) throw Error(fmt::format("There are no images in {}.", source.path.native()));
  dataset.labels = [maskFiles](const Sample& sample, cv::Size size) {
    if (!maskFiles->contains(sample.path)) return cv::Mat();
    const cv::Mat marked = readBinaryMask(maskFiles->at(sample.path));
    requireLabelSize(maskFiles->at(sample.path), marked.size(), sample.path, size);
    return cv::Mat(marked & kDefectPixel);
  };
  return dataset;
}

PixelDataset inspectionOf(const std::vector<SampleSource>& images, const std::vector<PixelArray>& masks) {
  if (masks.size() > images.size()) {
    throw Error(fmt::format("There are {} but {}.", countOf(images.size(), "image"), countOf(masks.size(), "mask")));
  }
  PixelDataset dataset{datasetOf(images), defectLegend(), 2};
  dataset.images.classes = {"good", "defective"};
  auto labels = std::make_shared<std::map<std::string, cv::Mat>>();
  for (std::size_t index = 0; index < images.size(); ++index) {
    Sample& sample = dataset.images.samples[index];
    const cv::Mat marked =
        index < masks.size() && !masks[index].frames.empty() ? maskOfNonZero(masks[index].frames.front()) : cv::Mat();
    sample.label = int(!marked.empty() && cv::countNonZero(marked) > 0);
    sample.group = std::to_string(index);
    (*labels)[sample.group] = sample.label == 1 ? cv::Mat(marked & kDefectPixel) : cv::Mat();
  }
  dataset.labels = [labels](const Sample& sample, cv::Size) { return labels->at(sample.group); };
  return dataset;
}

std::vector<int> usableForInspection(const PixelCorpus& data, std::vector<int> images,
                                     std::vector<std::string>& warnings) {
  std::vector<std::string> unmarked;
  std::erase_if(images, [&](int image) {
    if (isGoodSample(data.dataset(), image) || !data.forTesting({image}, {}).labels(0).empty()) return false;
    unmarked.push_back(data.dataset().images.samples[image].path.filename());
    return true;
  });
  if (!unmarked.empty()) {
    warnings.push_back(fmt::format(
        "Defective images teach nothing without a mask, so these were left out of training: {}.", someNames(unmarked)));
  }
  return images;
}

}  // namespace lbpw
