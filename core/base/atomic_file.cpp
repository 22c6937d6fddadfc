#include "core/base/atomic_file.hpp"

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <optional>
#include <random>
#include <set>

#include "core/base/error.hpp"
#include "core/base/system.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throwLastSystemError() { throw std::system_error(errno != 0 ? errno : EIO, std::generic_category()); }

void writeThroughStream(const fs::path& file, bool isDraft, const std::function<void(std::ostream&)>& write) {
  std::ofstream stream;
  stream.imbue(std::locale::classic());
  stream.open(file, isDraft ? std::ios::binary | std::ios::in : std::ios::binary);
  if (!stream) throwLastSystemError();
  write(stream);
  stream.close();
  if (!stream) throwLastSystemError();
}

/// Renaming over a read-only file would succeed, as would anything that root does.
void refuseReadOnly(const fs::path& file, const fs::file_status& status) {
  constexpr fs::perms kWritable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((status.permissions() & kWritable) == fs::perms::none) throw std::system_error(EACCES, std::generic_category());
  if (const std::error_code refusal = writeRefusal(file)) throw std::system_error(refusal);
}

/// It changes with any edit.
std::string stampOf(const fs::path& file) {
  std::error_code gone;
  return fmt::format("{} {}", fs::file_size(file, gone), fs::last_write_time(file, gone).time_since_epoch().count());
}

constexpr std::string_view kDraftPrefix = ".lbpw-";

/// A draft is abandoned once its writer has gone. The lock tells that also of a writer on another machine.
void removeIfAbandoned(const fs::path& draft) {
  const int writer = std::atoi(draft.filename().string().c_str() + kDraftPrefix.size());
  std::error_code ignored;
  if (fs::is_symlink(draft, ignored)) return;
  const OpenFile file(draft, OpenFile::Mode::Read);
  // A writer locks its draft only just after making it, and process numbers are used again.
  const bool old = fs::file_time_type::clock::now() - fs::last_write_time(draft, ignored) > std::chrono::minutes(1);
  if ((old || hasProcessEnded(writer)) && file.lock(OpenFile::Lock::TryShared)) fs::remove(draft, ignored);
}

/// Removes what killed runs have left. Once for each folder, as a run may write thousands of files into it.
void sweepDrafts(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> swept;
  if (const std::scoped_lock lock(mutex); !swept.insert(folder).second) return;
  std::error_code failure;
  for (fs::directory_iterator at(folder, failure), end; !failure && at != end; at.increment(failure)) {
    const std::string name = at->path().filename().string();
    if (name.starts_with(kDraftPrefix) && name.ends_with(".part")) removeIfAbandoned(at->path());
  }
}

/// The next contents of a file, in a hidden one that is removed unless it has taken its place.
class Draft {
 public:
  explicit Draft(const fs::path& target) : present_(fs::status(target)), destination_(fs::absolute(target)) {
    // A pipe or a terminal cannot be replaced, and holds nothing to lose.
    if (fs::exists(present_) && !fs::is_regular_file(present_)) return;
    if (fs::exists(present_)) refuseReadOnly(target, present_);
    while (fs::is_symlink(destination_)) destination_ = folder() / fs::read_symlink(destination_);
    sweepDrafts(folder());
    path_ = folder() / fmt::format("{}{}-{:08x}.part", kDraftPrefix, processNumber(), std::random_device()());
    if (!file_.emplace(path_, OpenFile::Mode::CreateNew).isOpen()) throwLastSystemError();
    file_->lock(OpenFile::Lock::Wait);
  }
  ~Draft() {
    if (std::error_code gone; file_) fs::remove(path_, gone);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  fs::path folder() const { return destination_.parent_path(); }

  void fill(const std::function<void(std::ostream&)>& write) const {
    writeThroughStream(file_ ? path_ : destination_, file_.has_value(), write);
    if (file_) setFileNote(path_, stampOf(path_));
    std::error_code unsupported;  // As on a memory stick.
    if (file_ && fs::exists(present_)) fs::permissions(path_, present_.permissions(), unsupported);
    if (file_ && !file_->sync()) throwLastSystemError();
  }

  void removePresent() const {
    if (file_) fs::remove(destination_);
  }

  void takePlace() const {
    if (!file_) return;
    fs::rename(path_, destination_);
    OpenFile(folder(), OpenFile::Mode::Read).sync();  // Or a power cut could undo the renaming.
  }

 private:
  fs::file_status present_;
  fs::path destination_;
  fs::path path_;
  std::optional<OpenFile> file_;
};

void namingFailures(const fs::path& target, const std::function<void()>& work) try {
  work();
} catch (const std::system_error& failure) {
  const bool limited = failure.code() == std::errc::file_too_large;
  throw Error("Cannot write {}: {}{}.", target.string(), failure.code().message(),
              limited ? " for the file-size limit (ulimit -f) or the disk" : "");
}

}  // namespace

void writeAtomically(const fs::path& target, const std::function<void(std::ostream&)>& write) {
  namingFailures(target, [&] {
    const Draft draft(target);
    draft.fill(write);
    draft.takePlace();
  });
}

void writeAtomically(const fs::path& target, const std::function<void(std::ostream&)>& write, const fs::path& companion,
                     const std::function<void(std::ostream&)>& writeCompanion) {
  namingFailures(companion, [&] {
    const Draft second(companion);
    namingFailures(target, [&] {
      const Draft first(target);
      first.fill(write);
      namingFailures(companion, [&] { second.fill(writeCompanion); });
      const OpenFile folder(first.folder(), OpenFile::Mode::Read);
      folder.lock(OpenFile::Lock::Wait);
      second.removePresent();
      first.takePlace();
      second.takePlace();
    });
  });
}

bool isUntouchedOutput(const fs::path& file) { return fileNote(file) == stampOf(file); }

void writeAtomically(const fs::path& target, std::string_view bytes) {
  writeAtomically(target, [&](std::ostream& stream) { stream.write(bytes.data(), std::streamsize(bytes.size())); });
}

}  // namespace lbpw
