#include <algorithm>
#include <array>
#include <map>
#include <regex>
#include <set>

#include "core/codecs/names.hpp"
#include "core/dataset/listing.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

/// The stem of the image that a mask with this stem belongs to: "7" for "7_mask", "7.seg", "7_mask_2" and "mask-7".
std::optional<std::string> stemWithoutMaskWord(const std::string& stem) {
  static const std::regex named(
      "(.+?)[ _.-]+(?:masks?|seg|segmentation|gt|groundtruth|labels?|roi|anno|annotation)(?:[ _-]?\\d{1,2})?|"
      "(.*\\d)mask|(?:mask|seg|gt)[ _.-]+(.+)");
  const bool likely = std::ranges::any_of(std::array{"mask", "seg", "gt", "groundtruth", "label", "roi", "anno"},
                                          [&](const char* word) { return stem.find(word) != std::string::npos; });
  std::smatch match;
  if (!likely || !std::regex_match(stem, match, named)) return std::nullopt;
  return match.str(1) + match.str(2) + match.str(3);
}

class MaskSearch {
 public:
  MaskSearch(const fs::path& root, const std::vector<Listing::Entry>& entries) : root_(root) {
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const fs::path place = entries[index].path.lexically_relative(root);
      byStem_.emplace(place.parent_path() / lowerCased(place.stem().string()), index);
      for (fs::path folder = place.parent_path(); !folder.empty(); folder = folder.parent_path()) {
        if (!innerFolders_[folder.parent_path()].insert(folder.filename()).second) break;
      }
    }
  }

  /// What marks a file as a mask, to recognise those of the same kind whose image is missing; and its image.
  struct Verdict {
    std::string mark;
    std::optional<std::size_t> image;
  };

  Verdict judge(const fs::path& file) {
    const fs::path place = file.lexically_relative(root_);
    const std::string stem = lowerCased(place.stem().string());
    const std::optional<std::string> bare = stemWithoutMaskWord(stem);
    Verdict verdict{bare ? "name" : "", bare ? imageAt(place.parent_path(), *bare) : std::nullopt};
    fs::path above;
    for (const fs::path& part : place.parent_path()) {
      if (!verdict.image && isMaskFolderName(part.string())) {
        verdict.mark = (above / part).string() + "/";
        const fs::path below = place.parent_path().lexically_relative(above / part);
        for (const fs::path& folder : imageFoldersBeside(above, below)) {
          if (!verdict.image) verdict.image = imageAt(folder / below, stem);
          if (!verdict.image && bare) verdict.image = imageAt(folder / below, *bare);
        }
      }
      above /= part;
    }
    return verdict;
  }

 private:
  std::optional<std::size_t> imageAt(const fs::path& folder, const std::string& stem) const {
    const auto found = byStem_.find((folder / stem).lexically_normal());
    return found == byStem_.end() ? std::nullopt : std::optional(found->second);
  }

  std::vector<fs::path> imageFoldersBeside(const fs::path& above, const fs::path& below) {
    std::vector<fs::path> folders;
    if (!above.empty() || below != ".") folders.push_back(above);
    for (const fs::path& name : innerFolders_[above]) {
      // Among the classes, "mask" may be one, beside "no-mask".
      const bool images = isOneOf(lowerCased(name.string()), "images image imgs img");
      if (images || (!above.empty() && !isMaskFolderName(name.string()))) folders.push_back(above / name);
    }
    return folders;
  }

  fs::path root_;
  std::map<fs::path, std::size_t> byStem_;
  std::map<fs::path, std::set<fs::path>> innerFolders_;
};

}  // namespace

bool isMaskFolderName(const std::string& name) {
  const std::string lower = lowerCased(name);
  const std::string last = lower.substr(lower.find_last_of(" _-") + 1);
  return isOneOf(last,
                 "masks mask labels label annotations annotation gt groundtruth truth segmentations segmentation seg "
                 "scribbles rois roi");
}

void setMasksAside(Listing& listing, const fs::path& root) {
  std::vector<Listing::Entry>& entries = listing.entries;
  MaskSearch search(root, entries);
  std::vector<MaskSearch::Verdict> verdicts;
  verdicts.reserve(entries.size());
  std::map<std::string, int> pairedLessUnpaired;
  for (const Listing::Entry& entry : entries) {
    const MaskSearch::Verdict& verdict = verdicts.emplace_back(search.judge(entry.path));
    pairedLessUnpaired[verdict.mark] += verdict.image ? 1 : -1;
  }
  std::vector<bool> isMask(entries.size());
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const auto& [mark, image] = verdicts[index];
    isMask[index] = !mark.empty() && (image || pairedLessUnpaired[mark] > 0);
    if (isMask[index]) listing.masks.push_back(entries[index].path);
    if (image) entries[*image].masksBeside.push_back(entries[index].path);
  }
  std::vector<Listing::Entry> samples;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (!isMask[index]) samples.push_back(std::move(entries[index]));
  }
  entries = std::move(samples);
}

}  // namespace lbpw
