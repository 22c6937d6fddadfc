#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/base/job.hpp"
#include "core/io/sample_source.hpp"
#include "core/io/skipped_file.hpp"

namespace lbpw {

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
  bool operator==(const DataSource&) const = default;
};

/// The side of the user's own split that a sample is on.
enum class Role { Unassigned, Train, Test };

struct Sample {
  std::filesystem::path path;  ///< A file or a folder of frames; only a name if there are `pixels`.
  int label = -1;              ///< Index into the class names; -1 for a file that is only to be classified.
  std::string group;           ///< A specimen or person whose samples stay on one side of a split, or empty.
  Role role = Role::Unassigned;
  std::shared_ptr<const PixelArray> pixels;  ///< In place of a file.
  SampleRegion region;
  bool operator==(const Sample&) const = default;

  SampleSource source() const { return {path, pixels, region}; }
};

/// Names a sample among the corrections of `source`, wherever the dataset is moved to.
std::string correctionKey(const DataSource& source, const Sample& sample);

struct Dataset {
  std::vector<std::string> classes;
  std::vector<Sample> samples;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;  ///< Sentences about the data that do not stop the work.

  std::vector<int> classSizes() const;
  bool bringsSplit() const;
  bool hasGroups() const;
};

/// To follow the message of a failure that skipped files may have caused: a space and a sentence that names the first
/// few and why they were skipped. Empty if there are none.
std::string skippedNote(const std::vector<SkippedFile>& skipped);

/// Finds the samples and their labels without decoding any. The order depends only on names, never on the disk.
Dataset listDataset(const DataSource& source, const Job& job = {});

/// Finds unlabelled samples: the files given, and those at any depth in the folders given.
Dataset listFiles(const std::vector<std::filesystem::path>& paths, bool frames, const Job& job = {});

/// Throws if writing `output` would replace a file that `source` or `dataset` reads, under any of its names.
void refuseToOverwriteInput(const std::filesystem::path& output, const DataSource& source, const Dataset& dataset);

}  // namespace lbpw
