#pragma once

#include "core/dataset/corpus.hpp"
#include "core/dataset/labels/mask_file.hpp"

namespace lbpw {

/// What a folder's layout is meant for. It looks only at names, in the folder and just below.
TaskKind taskOfLayout(const std::filesystem::path& folder);

/// Images and the labels of their pixels, listed but not yet decoded.
struct PixelDataset {
  /// For inspection, a sample's class is "good", or its kind of defect.
  Dataset images;
  ClassLegend legend;
  int trainingClassCount = 0;  ///< The legend's further classes are only in test images.
  /// The labels of an image of this size; empty if it has none. Errors name the file.
  std::function<cv::Mat(const Sample&, cv::Size)> labels;
  std::vector<std::filesystem::path> labelFiles;

  /// Throws if writing `output` would replace an image or a file of labels.
  void refuseToOverwrite(const std::filesystem::path& output) const;
};

/// Finds `images` beside `masks` or `scribbles`, or images with LabelMe's or COCO's JSON, directly in the folder or in
/// its `train` and `test`. Every file of labels is read once, to check it and to find the classes.
/// Without `needsLabels`, plain images will do.
PixelDataset listSegmentation(const DataSource& source, const Job& job = {}, bool needsLabels = true);

/// Images from files or memory, each with an array that is read as a mask file would be; an empty one labels nothing.
PixelDataset segmentationOf(const std::vector<SampleSource>& images, const std::vector<PixelArray>& masks,
                            LabelKind kind);

/// A dataset whose images are known to decode.
class PixelCorpus {
 public:
  /// Unreadable files move to the images' `skipped`; an unusable array throws.
  static PixelCorpus load(PixelDataset dataset, const Preprocessing& preprocessing = {},
                          std::size_t pixelBudget = kDefaultPixelBudget, const Job& job = {});

  const PixelDataset& dataset() const { return *dataset_; }
  const Corpus& corpus() const { return corpus_; }
  /// The training side, or all images where the dataset brings no split.
  std::vector<int> training() const { return corpus_.learnableSamples(); }
  std::vector<int> tests() const;

  /// These images, on the scale that they share.
  LabelledPictures forTraining(const std::vector<int>& images) const;
  /// These images as a model reads them, with every class.
  LabelledPictures forTesting(const std::vector<int>& images, const PixelInput& input) const;

 private:
  PixelCorpus(std::shared_ptr<const PixelDataset> dataset, Corpus corpus)
      : dataset_(std::move(dataset)), corpus_(std::move(corpus)) {}

  std::shared_ptr<const PixelDataset> dataset_;
  Corpus corpus_;
};

/// The folder in `parent` that has one of the space-separated `names`, in any letter case; or an empty path.
std::filesystem::path folderNamed(const std::filesystem::path& parent, std::string_view names);

/// The folders with a dataset's training images and its test images. The second is empty if it brings no split.
std::pair<std::filesystem::path, std::filesystem::path> sidesOf(const DataSource& source);

/// Throws, naming both files, unless the sizes agree.
void requireLabelSize(const std::filesystem::path& labels, cv::Size labelled, const std::filesystem::path& image,
                      cv::Size size);

}  // namespace lbpw
