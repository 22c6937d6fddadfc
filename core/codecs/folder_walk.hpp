#pragma once

#include <map>

#include "core/base/job.hpp"
#include "core/codecs/sample_source.hpp"

namespace lbpw {

/// Whether the file's extension is that of an image or a clip, be it one that we cannot decode.
bool hasMediaName(const std::filesystem::path& file);
bool hasNiftiName(const std::filesystem::path& file);
/// A sample's name without its extension, which for NIfTI may be ".nii.gz". A folder has none.
std::string sampleStem(const std::filesystem::path& sample);
/// Whether a file or folder of this name is hidden, or left behind by an operating system or a tool.
bool isLitter(const std::string& name);

/// What lies directly in a folder, in natural order and without litter.
struct FolderContents {
  std::vector<std::filesystem::path> folders;
  std::vector<std::filesystem::path> media;
  std::vector<std::filesystem::path> tables;  ///< Files that could be manifests.
  std::vector<std::filesystem::path> others;  ///< Files that are neither images nor clips, tables too.
  std::vector<SkippedFile> skipped;           ///< Broken and looping links, or the folder itself if it is unreadable.
};

FolderContents readFolder(const std::filesystem::path& folder);

struct FoundFiles {
  std::vector<std::filesystem::path> samples;
  std::vector<std::filesystem::path> others;
  std::vector<SkippedFile> skipped;
  /// For each sample that is named after the first file of a DICOM series, all its files.
  std::map<std::filesystem::path, std::vector<std::filesystem::path>> series;
};

/// What lies at any depth under `root`, visiting no folder twice. With `frames`, the images of each folder below the
/// root are one sample. So they are with `volumes`, and unless that is false a DICOM series is one.
FoundFiles findFiles(const std::filesystem::path& root, bool frames, const Job& job,
                     std::optional<bool> volumes = false);

/// Whether the folder's files are single images, and so can be the sections of a volume.
bool holdsSections(const FolderContents& contents);

/// The images in a folder of frames.
std::vector<std::filesystem::path> framesIn(const FolderContents& contents);

}  // namespace lbpw
