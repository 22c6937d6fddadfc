#pragma once

#include "core/dataset/listing.hpp"

// What the names of folders and files say about them, in the layouts that tools write and datasets come in.
namespace lbpw {

bool isImageFolderName(const std::string& name);
bool isMaskFolderName(const std::string& name);
bool isGoodName(const std::string& name);

/// The stem of the image that a mask with this stem belongs to: "7" for "7_mask", "7.seg", "7_mask_2" and "mask-7".
std::optional<std::string> stemWithoutMaskWord(const std::string& stem);

/// Where a file lies in a dataset.
struct FilePlace {
  std::vector<std::string> folders;     ///< Without "images" and the part of the split.
  std::optional<std::size_t> labelsAt;  ///< Which of them is named as a folder of labels.
  bool isLabels = false;                ///< That folder cannot be a class or a kind of defect.
  bool amongImages = false;
  SplitPart part = SplitPart::None;
  std::string partFolder;
};

/// Reads the paths of the files under one folder.
class FolderLayout {
 public:
  FolderLayout(std::filesystem::path root, const Listing& listing, TaskKind task);

  FilePlace placeOf(const std::filesystem::path& file) const;
  /// Takes the masks out of the entries and gives each to the images that it fits best. A mask has its image's name
  /// with a word such as "_mask", or lies in a folder such as "masks". Our own maps are no samples, and masks only
  /// with `mapsAsLabels`.
  void pairMasks(Listing& listing, bool mapsAsLabels) const;
  /// Gives the outlines in the listing's JSON files to the images in those parts of the split that have no masks.
  void pairOutlines(Listing& listing, const Job& job) const;

 private:
  std::filesystem::path root_;
  TaskKind task_;
  std::map<std::string, SplitPart> parts_;
};

}  // namespace lbpw
