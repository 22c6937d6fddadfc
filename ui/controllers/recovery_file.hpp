#pragma once

#include <QLockFile>
#include <filesystem>
#include <memory>

namespace lbpw::ui {

/// The place of one window's unsaved work. It is locked while that window lives and removed when it ends in good
/// order, so a file that can be locked was left by a crash.
class RecoveryFile {
 public:
  static std::filesystem::path folder();
  static std::shared_ptr<RecoveryFile> create();
  /// The newest file left by a crash, or null. It stays on disk unless it is claimed.
  static std::shared_ptr<RecoveryFile> findOrphan();

  explicit RecoveryFile(std::filesystem::path path);
  ~RecoveryFile();

  const std::filesystem::path& path() const { return path_; }
  /// From now on the file goes when this object does.
  void claim() { claimed_ = true; }

 private:
  std::filesystem::path path_;
  QLockFile lock_;
  bool claimed_ = false;
};

}  // namespace lbpw::ui
