#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "core/base/job.hpp"

namespace lbpw {

/// Finds the files that a list names. Lists leave out extensions, folders and leading zeros, get the letter case wrong,
/// and come from other machines; a name is accepted only where one file fits it.
class ListedFiles {
 public:
  /// Works out from `names` which folder they start from. Throws if two fit equally well.
  ListedFiles(std::filesystem::path list, const std::vector<std::string>& names, const Job& job);

  std::optional<std::filesystem::path> find(const std::string& name);
  /// Where the file would be if the name were exact.
  std::filesystem::path asWritten(const std::string& name) const;
  /// The file whose name is most like this one; empty if there is none nearby.
  std::filesystem::path nearest(const std::string& name);

 private:
  /// The names start from `base`, once their first `dropped` parts are left off.
  struct Reading {
    std::filesystem::path base;
    std::size_t dropped = 0;
  };
  struct Folder {
    std::multimap<std::string, std::filesystem::path> byName;  ///< Files and folders.
    std::multimap<std::string, std::filesystem::path> byStem;  ///< Images and clips.
    std::vector<std::filesystem::path> folders;
  };

  const Folder& folder(const std::filesystem::path& path);
  std::vector<std::filesystem::path> nearbyFolders(const Job& job);
  std::optional<std::filesystem::path> findUnder(const Reading& reading, const std::string& name);
  void chooseReading(const std::vector<std::string>& examples, const Job& job);

  std::filesystem::path list_;
  Reading reading_;
  bool anyExtension_ = false;  ///< The files were converted after the list was made.
  Folder scattered_;           ///< All nearby files, if no one folder holds most of those named.
  std::map<std::filesystem::path, Folder> folders_;
};

}  // namespace lbpw
