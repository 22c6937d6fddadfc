#include "core/dataset/run_files.hpp"

#include <fstream>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/onnx_file.hpp"
#include "core/dataset/layouts.hpp"

namespace lbpw {
namespace {

fs::file_status statusOrNone(const fs::path& path) {
  std::error_code unreachable;
  return fs::status(path, unreachable);
}

/// One spelling for a place, whether or not anything is there yet.
fs::path resolvedPlace(const fs::path& path) {
  std::error_code unreachable;
  const fs::path place = fs::weakly_canonical(fs::current_path() / path, unreachable);
  return place.has_filename() ? place : place.parent_path();
}

[[noreturn]] void refuseOutput(const fs::path& output, const std::string& cause) {
  throw Error("Cannot write {}: {}.", output.string(), cause);
}

void requirePermission(const fs::path& output, const fs::path& place) {
  if (const std::error_code refusal = writeRefusal(place)) refuseOutput(output, refusal.message());
}

bool isEarlierOutput(const fs::path& file, OutputKind kind) {
  const std::string start = magicOf(file);
  if (kind == OutputKind::Model || start == kModelMagic) return kind == OutputKind::Model && start == kModelMagic;
  if (kind == OutputKind::Project || start == kProjectMagic)
    return kind == OutputKind::Project && start == kProjectMagic;
  return kind == OutputKind::Map ? isOurMap(file) : isUntouchedOutput(file);
}

/// Whether it is named or placed as some dataset's images and labels are, be that no input of this run.
bool looksLikeDatasetFile(const fs::path& place) {
  const std::string name = lowerCased(place.filename().string());
  if (!hasMediaName(place)) return isOneOf(name, "classes.csv _classes.csv labelmap.txt");
  const fs::path folder = place.parent_path();
  return name.find("_mask.") != std::string::npos || lowerCased(folder.filename().string()) == "images" ||
         isMaskFolderName(folder.filename().string()) || isMaskFolderName(folder.parent_path().filename().string());
}

}  // namespace

RunFiles& RunFiles::reads(const fs::path& input) {
  pendingInputs_.push_back(input);
  if (!replaced_.empty()) lookUpInputs();
  return *this;
}

RunFiles& RunFiles::reads(const Dataset& dataset) {
  for (const Sample& sample : dataset.samples) {
    if (!sample.pixels) reads(sample.path);
    if (!sample.region.mask.empty()) reads(sample.region.mask);
    for (const fs::path& section : sample.region.stack.series) reads(section);
  }
  for (const SkippedFile& skipped : dataset.skipped) {
    // Our maps among the inputs are passed over, and may be made again.
    if (!isOurMap(skipped.path)) reads(skipped.path);
  }
  for (const fs::path& file : dataset.labelFiles) reads(file);
  return *this;
}

RunFiles& RunFiles::reads(const DataSource& source) {
  for (const fs::path& path : {source.path, source.testPath, source.labelMap}) {
    if (fs::is_directory(statusOrNone(path))) {
      datasets_.push_back(resolvedPlace(path));
    } else {
      reads(path);
    }
  }
  return *this;
}

void RunFiles::writes(const fs::path& file, OutputKind kind) {
  const fs::file_status status = statusOrNone(file);
  if (fs::is_directory(status)) refuseOutput(file, "it is a folder");
  if (fs::exists(status)) requirePermission(file, file);
  if (fs::is_other(status)) return;  // A device or a pipe is written in place.

  const fs::path place = resolvedPlace(file);
  if (!outputs_.insert(place).second)
    refuseOutput(file, "two outputs of this run have that name, and need a file each");
  if (!newFolders_.contains(place.parent_path())) {
    if (!fs::is_directory(statusOrNone(place.parent_path())))
      refuseOutput(file, "there is no folder " + file.parent_path().string());
    requirePermission(file, place.parent_path());
  }
  if (!fs::exists(status)) return;

  lookUpInputs();
  refuseIfBoth(replaced_.emplace(fileIdentity(file), file).first->first);
  const bool earlier = isEarlierOutput(file, kind);
  // The class names of a generated sample are our output, and yet a dataset's.
  const bool ofDataset = earlier ? kind == OutputKind::Result && !hasMediaName(place) && looksLikeDatasetFile(place)
                                 : looksLikeDatasetFile(place) || liesInDataset(place);
  if (ofDataset) refuseOutput(file, "it would overwrite a dataset's images or labels. Choose another place");
  if (earlier || overwrite_ == Overwrite::Yes || fs::is_empty(file)) return;
  refuseOutput(file,
               "it would overwrite a file that is no earlier output of this kind, or was changed since. Choose another "
               "name, or allow that (--overwrite)");
}

void RunFiles::writesInto(const fs::path& folder) {
  fs::path existing = resolvedPlace(folder);
  for (; !fs::exists(statusOrNone(existing)) && existing.has_relative_path(); existing = existing.parent_path())
    newFolders_.insert(existing);
  if (!fs::is_directory(statusOrNone(existing))) refuseOutput(folder, existing.string() + " is not a folder");
  requirePermission(folder, existing);
}

void RunFiles::refuseIfBoth(const FileIdentity& file) const {
  if (inputs_.contains(file) && replaced_.contains(file))
    refuseOutput(replaced_.at(file), "it would overwrite the input " + inputs_.at(file).string());
}

void RunFiles::lookUpInputs() {
  while (!pendingInputs_.empty()) {
    const fs::path input = std::move(pendingInputs_.back());
    pendingInputs_.pop_back();
    if (fs::is_directory(statusOrNone(input)))
      std::ranges::copy(readFolder(input).media, std::back_inserter(pendingInputs_));
    if (lowerCased(input.extension().string()) == ".onnx") {
      for (const fs::path& weights : onnxWeightFiles(input))
        refuseIfBoth(inputs_.emplace(fileIdentity(weights), weights).first->first);
    }
    refuseIfBoth(inputs_.emplace(fileIdentity(input), input).first->first);
  }
}

bool RunFiles::liesInDataset(const fs::path& file) const {
  return hasMediaName(file) && std::ranges::any_of(datasets_, [&](const fs::path& folder) {
           return *file.lexically_relative(folder).begin() != "..";
         });
}

std::string magicOf(const fs::path& file) {
  std::string start(kModelMagic.size(), '\0');
  if (fs::is_regular_file(statusOrNone(file)))
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start;
}

void makeFolder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw Error("{}: the folder cannot be made ({}).", folder.string(), failure.message());
}

}  // namespace lbpw
