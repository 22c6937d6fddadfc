#include "core/codecs/folder_walk.hpp"

#include <set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/stored_stack.hpp"
#include "core/image/picture.hpp"

namespace lbpw {
namespace {

constexpr std::string_view kImageExtensions =
    ".png .jpg .jpeg .jpe .jfif .tif .tiff .btf .bmp .dib .pgm .ppm .pbm .pnm .pxm .pam .pfm .ras .sr .webp .jp2 .j2k "
    ".j2c .jpf .jpx .exr .dcm .gif .apng .npy";
constexpr std::string_view kClipExtensions =
    ".avi .mp4 .m4v .mov .mkv .webm .mpg .mpeg .mts .m2ts .wmv .asf .flv .ogv .3gp .y4m .mxf .dv .mat";

std::string extensionOf(const fs::path& file) { return lowerCased(file.extension().string()); }

/// Cameras, scanners and microscopes have many names for the usual kinds of file: "IM0001", "scan.svs", "clip.ts".
Reader* readerByContent(const fs::path& file) try {
  // Previews, overviews and backups of another file.
  if (isOneOf(extensionOf(file), ".thm .lrv .ovr .msk .aux .bak .orig .tmp .part .crdownload") ||
      file.filename() == "DICOMDIR")
    return nullptr;
  return readerOf(file);
} catch (const Error&) {
  return nullptr;
}

bool isVideoFile(const fs::path& file) {
  return hasMediaName(file) ? isOneOf(extensionOf(file), kClipExtensions) : readerByContent(file) == readVideo;
}

bool leadsBackTo(const fs::path& link, const fs::path& folder) {
  std::error_code ignored;
  const fs::path target = fs::canonical(link, ignored);
  const fs::path here = fs::canonical(folder, ignored);
  return std::mismatch(target.begin(), target.end(), here.begin(), here.end()).first == target.end();
}

void sortEntryInto(FolderContents& contents, const fs::directory_entry& entry) {
  const fs::path& path = entry.path();
  std::error_code ignored;
  const bool link = entry.is_symlink(ignored);
  if (link && !entry.exists(ignored)) {
    contents.skipped.push_back({path, "The link is broken."});
  } else if (!entry.is_directory(ignored)) {
    (hasMediaName(path) || readerByContent(path) != nullptr ? contents.media : contents.others).push_back(path);
    if (isOneOf(extensionOf(path), ".csv .tsv")) contents.tables.push_back(path);
  } else if (link && leadsBackTo(path, path.parent_path())) {
    contents.skipped.push_back({path, "The link loops back to a folder that holds it."});
  } else {
    contents.folders.push_back(path);
  }
}

struct SampleSearch {
  bool frames;
  std::optional<bool> volumes;
  const Job& job;
  FoundFiles found;
  std::set<fs::path> visited;

  void visit(const fs::path& folder, int depth) {
    job.throwIfCancelled();
    if (depth > kDeepestNesting) {
      throw Error("{} is nested more than {} folders deep, which is the limit.", folder.string(), kDeepestNesting);
    }
    std::error_code unreadable;
    if (!visited.insert(fs::canonical(folder, unreadable)).second && !unreadable) {
      found.skipped.push_back({folder, "A link leads to this folder a second time."});
      return;
    }
    const FolderContents contents = readFolder(folder);
    found.skipped.insert(found.skipped.end(), contents.skipped.begin(), contents.skipped.end());
    found.others.insert(found.others.end(), contents.others.begin(), contents.others.end());
    const std::vector<std::vector<fs::path>> series =
        volumes == false ? decltype(series){} : dicomSeriesAmong(contents.media);
    const bool isStack = series.empty() && depth > 0 &&
                         (volumes == true ? holdsSections(contents) : frames && !framesIn(contents).empty());
    if (isStack) found.samples.push_back(folder);
    std::set<fs::path> sections;
    for (const std::vector<fs::path>& files : series) {
      sections.insert(files.begin(), files.end());
      const bool ownsFolder = series.size() == 1 && depth > 0;
      found.samples.push_back(ownsFolder ? folder : files.front());
      if (!ownsFolder) found.series[files.front()] = files;
    }
    for (const fs::path& file : contents.media) {
      if (!sections.contains(file) && (!isStack || isVideoFile(file))) found.samples.push_back(file);
    }
    for (const fs::path& inner : contents.folders) visit(inner, depth + 1);
  }
};

}  // namespace

bool hasMediaName(const fs::path& file) {
  const std::string extension = extensionOf(file);
  // What is not decoded is listed too, so that its owner hears why it is missing.
  return isOneOf(extension, kImageExtensions) || isOneOf(extension, kClipExtensions) ||
         !unsupportedKindOf(extension).empty() || hasNiftiName(file);
}

bool hasNiftiName(const fs::path& file) {
  return extensionOf(extensionOf(file) == ".gz" ? file.stem() : file) == ".nii";
}

std::string sampleStem(const fs::path& sample) {
  if (hasNiftiName(sample) && extensionOf(sample) == ".gz") return sample.stem().stem().string();
  if (std::error_code ignored; hasMediaName(sample) || !fs::is_directory(sample, ignored))
    return sample.stem().string();
  const fs::path folder = fs::absolute(sample).lexically_normal();
  return (folder.has_filename() ? folder : folder.parent_path()).filename().string();
}

bool isLitter(const std::string& name) {
  const std::string lower = lowerCased(name);
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         lower == "system volume information" ||
         isOneOf(lower, "__macosx __pycache__ @eadir @recycle #recycle $recycle.bin lost+found thumbs.db desktop.ini");
}

FolderContents readFolder(const fs::path& folder) {
  FolderContents contents;
  using NamedEntry = std::pair<std::string, fs::directory_entry>;
  std::vector<NamedEntry> entries;
  std::error_code failure;
  for (fs::directory_iterator at(folder, failure), end; !failure && at != end; at.increment(failure)) {
    if (std::string name = at->path().filename().string(); !isLitter(name)) entries.emplace_back(std::move(name), *at);
  }
  if (failure) contents.skipped.push_back({folder, fmt::format("The folder cannot be read: {}.", failure.message())});
  std::ranges::sort(entries, naturalLess, &NamedEntry::first);
  for (const auto& [name, entry] : entries) sortEntryInto(contents, entry);
  return contents;
}

FoundFiles findFiles(const fs::path& root, bool frames, const Job& job, std::optional<bool> volumes) {
  SampleSearch search{frames, volumes, job};
  search.visit(root, 0);
  return std::move(search.found);
}

bool holdsSections(const FolderContents& contents) try {
  const std::vector<fs::path> files = framesIn(contents);
  return !files.empty() && readGeometry({files.front(), {}, {.stack = {.volumes = true}}}).frames() == 1;
} catch (const Error&) {
  return false;  // Its files are then reported one by one.
}

std::vector<fs::path> framesIn(const FolderContents& contents) {
  return filtered(contents.media, std::not_fn(isVideoFile));
}

}  // namespace lbpw
