#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/job.hpp"
#include "core/io/skipped_file.hpp"

namespace lbpw {

/// Where the labelled samples are, and how to read their labels.
struct DataSource {
  std::filesystem::path path;      ///< Class folders, a train/test pair of them, a CSV manifest or an Outex problem.
  std::filesystem::path testPath;  ///< A separate test set, or empty.
  std::string labelPattern;        ///< Regular expression whose first group in a file name is the label, or empty.
  std::filesystem::path labelMap;  ///< CSV that merges or renames classes, or empty.
  bool frames = false;             ///< A folder inside a class folder is one clip, not a group of images.
  bool operator==(const DataSource&) const = default;
};

/// The side of the user's own split that a sample is on.
enum class Role { Unassigned, Train, Test };

struct Sample {
  std::filesystem::path path;  ///< A file, or a folder of frames.
  int label = -1;              ///< Index into the class names; -1 for a file that is only to be classified.
  std::string group;           ///< A specimen or person whose samples stay on one side of a split, or empty.
  Role role = Role::Unassigned;
  bool operator==(const Sample&) const = default;
};

struct Dataset {
  std::vector<std::string> classes;
  std::vector<Sample> samples;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;  ///< Sentences about the data that do not stop the work.

  std::vector<int> classSizes() const;
  bool bringsSplit() const;
  bool hasGroups() const;
};

/// Finds the samples and their labels without decoding any. The order depends only on names, never on the disk.
Dataset listDataset(const DataSource& source, const Job& job = {});

/// Finds unlabelled samples: the files given, and those at any depth in the folders given.
Dataset listFiles(const std::vector<std::filesystem::path>& paths, bool frames, const Job& job = {});

/// Throws if writing `output` would replace a file that `source` or `dataset` reads, under any of its names.
void refuseToOverwriteInput(const std::filesystem::path& output, const DataSource& source, const Dataset& dataset);

}  // namespace lbpw
