#include "core/dataset/pixel_dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/base/error.hpp"
#include "core/base/json_fields.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/run_files.hpp"

namespace lbpw {
namespace {

constexpr std::array<std::string_view, 3> kTaskNames{"classify", "segment", "inspect"};

}  // namespace

std::string nameOf(TaskKind task) { return std::string(kTaskNames[std::size_t(task)]); }

TaskKind parseTask(std::string_view name) { return enumeratorNamed<TaskKind>(name, kTaskNames, "task"); }

std::filesystem::path folderNamed(const std::filesystem::path& parent, std::string_view names) {
  std::error_code unreadable;
  std::filesystem::path found;
  for (std::filesystem::directory_iterator at(parent, unreadable), end; !unreadable && at != end;
       at.increment(unreadable)) {
    const bool fits = isOneOf(lowerCased(at->path().filename().native()), names) && at->is_directory(unreadable);
    if (fits && (found.empty() || at->path() < found)) found = at->path();
  }
  return found;
}

std::pair<std::filesystem::path, std::filesystem::path> sidesOf(const DataSource& source) {
  const auto requireFolder = [](const std::filesystem::path& folder) {
    std::error_code unreadable;
    if (!is_directory(folder, unreadable)) throw Error(fmt::format("There is no folder {}.", folder.native()));
    return folder;
  };
  const std::filesystem::path training = folderNamed(requireFolder(source.path), "train training");
  std::filesystem::path test = training.empty() ? training : folderNamed(source.path, "test testing");
  if (!source.testPath.empty()) test = requireFolder(source.testPath);
  return {training.empty() ? source.path : training, test};
}

void requireLabelSize(const std::filesystem::path& labels, cv::Size labelled, const std::filesystem::path& image,
                      cv::Size size) {
  if (labelled == size) return;
  throw Error(fmt::format("The labels in {} are for {}×{} pixels, but {} has {}×{}.", labels.native(), labelled.width,
                          labelled.height, image.native(), size.width, size.height));
}

Dataset datasetOf(const std::vector<SampleSource>& images) {
  Dataset dataset;
  dataset.samples.reserve(images.size());
  for (const auto& [path, pixels, region] : images) {
    const std::filesystem::path name =
        path.empty() ? fmt::format("image {}", dataset.samples.size() + 1) : path.native();
    dataset.samples.push_back({.path = name, .pixels = pixels, .region = region});
  }
  return dataset;
}

void PixelDataset::refuseToOverwrite(const std::filesystem::path& output) const {
  refuseToOverwriteInput(output, {}, images);
  refuseToOverwriteInput(output, {}, datasetOf({labelFiles.begin(), labelFiles.end()}));
}

PixelDataset segmentationOf(const std::vector<SampleSource>& images, const std::vector<PixelArray>& masks,
                            LabelKind kind) {
  if (images.size() != masks.size()) {
    throw Error(fmt::format("There are {} but {}.", countOf(images.size(), "image"), countOf(masks.size(), "mask")));
  }
  PixelDataset dataset{datasetOf(images)};
  auto files = std::make_shared<std::map<std::string, FileLabels>>();
  LegendBuilder classes;
  for (std::size_t index = 0; index < masks.size(); ++index) {
    Sample& sample = dataset.images.samples[index];
    sample.group = std::to_string(index);  // One file may be given twice, with different labels.
    if (masks[index].frames.empty()) continue;
    try {
      const StoredFrame frame{.pixels = masks[index].frames.front(), .mask = masks[index].mask};
      classes.add(((*files)[sample.group] = labelsOfMask(frame, kind)).legend, true);
    } catch (const Error& error) {
      throw Error(fmt::format("Cannot use the mask of {}: {}", sample.path.native(), error.what()));
    }
  }
  dataset.legend = classes.finish();
  dataset.trainingClassCount = dataset.legend.size();
  dataset.labels = [files, legend = dataset.legend](const Sample& sample, cv::Size) {
    return files->contains(sample.group) ? labelsIn(legend, files->at(sample.group)) : cv::Mat();
  };
  return dataset;
}

PixelCorpus PixelCorpus::load(PixelDataset dataset, const Preprocessing& preprocessing, std::size_t pixelBudget,
                              const Job& job) {
  requireFullSize(preprocessing);
  // A kind of defect whose images were set aside is not worth a warning.
  std::vector<std::string> kinds;
  for (Sample& sample : dataset.images.samples) {
    if (sample.label < 0) continue;
    const std::string& kind = dataset.images.classes[sample.label];
    if (std::ranges::count(kinds, kind) == 0) kinds.push_back(kind);
    sample.label = int(std::ranges::find(kinds, kind) - kinds.begin());
  }
  dataset.images.classes = kinds;
  Corpus corpus = Corpus::fromSamples(dataset.images, {preprocessing, true, pixelBudget, false}, job);
  if (corpus.kind() != MediaKind::Image) throw Error("These are clips; only still images have their pixels labelled.");
  const bool arrays = std::ranges::any_of(dataset.images.samples, [](const Sample& one) { return bool(one.pixels); });
  if (arrays && corpus.size() < std::ssize(dataset.images.samples)) {
    const SkippedFile& first = corpus.dataset().skipped.back();
    throw Error(fmt::format("Cannot use {}: {}", first.path.native(), first.reason));
  }
  dataset.images = corpus.dataset();
  return {std::make_shared<PixelDataset>(std::move(dataset)), std::move(corpus)};
}

std::vector<int> PixelCorpus::tests() const {
  std::vector<int> found;
  for (int image = 0; image < corpus_.size(); ++image) {
    if (dataset_->images.samples[image].role == Role::Test) found.push_back(image);
  }
  return found;
}

LabelledPictures PixelCorpus::forTraining(const std::vector<int>& images) const {
  LabelledPictures pictures = forTesting(images, {corpus_.options().preprocessing, corpus_.whiteLevel(images)});
  pictures.legend.classes.resize(dataset_->trainingClassCount);
  return pictures;
}

LabelledPictures PixelCorpus::forTesting(const std::vector<int>& images, const PixelInput& input) const {
  LabelledPictures pictures{dataset_->legend, input};
  pictures.names.reserve(images.size());
  for (const int image : images) pictures.names.push_back(dataset_->images.samples[image].path);
  pictures.picture = [corpus = corpus_, images, white = input.white](int index) {
    return corpus.media(images[index], white).still();
  };
  pictures.labels = [all = *this, images](int index) {
    const Shape shape = all.corpus_.shape(images[index]);
    return all.dataset_->labels(all.dataset_->images.samples[images[index]], {shape.width, shape.height});
  };
  return pictures;
}

}  // namespace lbpw
