#pragma once

#include <map>

#include "core/base/job.hpp"
#include "core/codecs/sample_source.hpp"
#include "core/dataset/labels/pixel_labels.hpp"
#include "core/image/media.hpp"
#include "core/image/section_store.hpp"

namespace lbpw {

/// What is learned from a dataset, and so what a sample's target is.
enum class TaskKind {
  Classify,  ///< A class.
  Segment,   ///< A class for each pixel.
  Inspect,   ///< `kGoodClass` or a kind of defect, and perhaps the defect's pixels.
  Regress,   ///< A number. The dataset has one class, which has the name of that number.
};

/// Whether it labels pixels, and does not describe each sample by one of `allMethods`.
inline bool labelsPixels(TaskKind task) { return task == TaskKind::Segment || task == TaskKind::Inspect; }

inline constexpr std::string_view kGoodClass = "good";

/// "classify", "segment", "inspect" or "regress".
std::string nameOf(TaskKind task);
TaskKind parseTask(std::string_view name);

/// Where the labelled samples are, and how to read their labels.
struct DataSource {
  std::filesystem::path path;      ///< Class folders, a train/test pair of them, a CSV manifest or an Outex problem.
  std::filesystem::path testPath;  ///< A separate test set, or empty.
  std::string labelPattern;        ///< Regular expression whose first group in a file name is the label, or empty.
  std::filesystem::path labelMap;  ///< CSV that merges or renames classes, or empty.
  bool frames = false;             ///< A folder inside a class folder is one clip, not a group of images.
  std::string groupPattern;  ///< Regular expression whose first group in a file name is the sample's group, or empty.
  std::string exclude;       ///< Regular expression; a sample is left out if its path within the dataset matches.
  bool masks = false;        ///< The masks that lie beside the images limit the samples to their regions.
  /// The user's word on single samples, by `correctionKey`: the right label, or an empty one to leave the sample out.
  std::map<std::string, std::string> corrections;
  bool mapsAsLabels = false;  ///< The maps that a model wrote count as labels.
  StackOptions stack;         ///< With `volumes`, a folder of numbered images is one volume.
  std::string target;         ///< The manifest's column that is to be predicted, or empty.
  bool operator==(const DataSource&) const = default;

  /// With `frames`, nothing is a volume unless that is asked for too.
  StackOptions stackOptions() const;
};

/// The side of the user's own split that a sample is on.
enum class Role { Unassigned, Train, Test };

/// The labels of one image's pixels. They are read when they are needed, from any thread.
struct PixelLabels {
  /// CV_8UC1 indices into the dataset's legend, or `kUnlabelled`, for an image of this size. Errors name the file.
  std::function<cv::Mat(cv::Size)> read;
  std::vector<int> classes;  ///< For segmenting: those that occur.
  /// The same for each frame of a volume or a time-lapse series; those without any label are not put. Null if the
  /// labels can only be an image's.
  std::function<SectionStore(const SampleSource&)> readSections;
};

/// The same labels after `change`, which gets those of an image or of one frame and must leave them as they are.
std::shared_ptr<const PixelLabels> changedLabels(const PixelLabels& labels,
                                                 const std::function<cv::Mat(const cv::Mat&)>& change);

struct Sample {
  std::filesystem::path path;  ///< A file or a folder of frames; only a name if there are `pixels`.
  int label = -1;              ///< Index into the class names; -1 where the whole sample has no class.
  std::string group;           ///< A specimen or person whose samples stay on one side of a split, or empty.
  Role role = Role::Unassigned;
  std::shared_ptr<const PixelArray> pixels;  ///< In place of a file.
  SampleRegion region;
  std::shared_ptr<const PixelLabels> pixelLabels;  ///< Null if no pixel has a label.
  double weight = 1;                               ///< Its say in training, beside the other samples'.
  double value = 0;                                ///< Its target, where that is a number.
  bool operator==(const Sample&) const = default;

  SampleSource source() const { return {path, pixels, region}; }
};

/// Names a sample among the corrections of `source`, wherever the dataset is moved to.
std::string correctionKey(const DataSource& source, const Sample& sample);

struct Dataset {
  std::vector<std::string> classes;  ///< For segmenting, the names in `legend`.
  std::vector<Sample> samples;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;  ///< Sentences about the data that do not stop the work.
  TaskKind task = TaskKind::Classify;
  ClassLegend legend;          ///< The classes of the pixel labels.
  int trainingClassCount = 0;  ///< The legend's further classes are only in test images.
  /// The files that are read beside the samples: masks, annotations, lists and class names.
  std::vector<std::filesystem::path> labelFiles;
  bool volumes = false;  ///< Its samples have been read, and are volumes.

  std::vector<int> classSizes() const;
  bool bringsSplit() const;
  bool hasGroups() const;
  bool isGood(int sample) const { return samples[sample].label >= 0 && classes[samples[sample].label] == kGoodClass; }
};

/// "image", "clip" or "volume".
std::string sampleNoun(const Dataset& dataset, MediaKind kind);
/// To follow a number of samples: " in 3 classes", or " with values of 'size'".
std::string targetText(const Dataset& dataset);

/// To follow the message of a failure that skipped files may have caused: a space and a sentence that names the first
/// few and why they were skipped. Empty if there are none.
std::string skippedNote(const std::vector<SkippedFile>& skipped);

/// The task that the layout of a dataset is meant for. It looks only at names, and at whether a manifest lists
/// measurements.
TaskKind taskOfLayout(const DataSource& source);

/// Finds the samples and their labels without decoding any sample. The order depends only on names, never on the disk.
/// Without `needsLabels`, plain images will do for segmenting.
Dataset listDataset(const DataSource& source, TaskKind task = TaskKind::Classify, const Job& job = {},
                    bool needsLabels = true);

/// Finds unlabelled samples: the files given, and those at any depth in the folders given.
Dataset listFiles(const std::vector<std::filesystem::path>& paths, bool frames, const Job& job = {},
                  const StackOptions& stack = {});

/// The samples of files or arrays. Arrays without a name are called "image 1" and so on.
Dataset datasetOf(const std::vector<SampleSource>& images);

}  // namespace lbpw
