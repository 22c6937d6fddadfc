#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <system_error>

// What the core asks of the operating system beyond the standard library. POSIX does for all of it; where Linux has a
// better call, system.cpp has both.
namespace lbpw {

/// A file or folder that is open, and so can be locked and synced. Not every file system can do either.
class OpenFile {
 public:
  enum class Mode { Read, Append, CreateNew };
  enum class Lock { Wait, TryExclusive, TryShared };

  /// If it fails, `errno` says why, and so do the other calls.
  OpenFile(const std::filesystem::path& path, Mode mode);
  ~OpenFile();
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  bool isOpen() const { return number_ >= 0; }
  /// It holds until the file is closed, or the process ends.
  bool lock(Lock how) const;
  bool sync() const;

 private:
  int number_;
};

/// Why this process may not write there, if it may not.
std::error_code writeRefusal(const std::filesystem::path& path);
/// Whether a program on this machine has the file open for writing. False where the system cannot tell.
bool isOpenForWriting(const std::filesystem::path& file);
/// The same for all names of one file; zeros if there is none.
std::pair<std::uint64_t, std::uint64_t> fileIdentity(const std::filesystem::path& file);

/// A short note that the file system keeps beside a file's contents, if it can.
void setFileNote(const std::filesystem::path& file, const std::string& note);
std::string fileNote(const std::filesystem::path& file);

/// The product's folder among the user's caches. It may not exist yet.
std::filesystem::path userCacheFolder();
/// The same for what the user has installed for it.
std::filesystem::path userDataFolder();

int processNumber();
bool hasProcessEnded(int number);

/// The bytes that `ulimit -v` or `ulimit -d` allows this process, if either is set.
std::optional<std::uint64_t> memoryLimit();
/// What counts against that limit, or the nearest figure that the system has.
std::uint64_t memoryInUse();
/// Keeps the allocator from setting addresses aside for each thread.
void shareOneHeap();
/// Lets each heap keep 64 MiB that were freed. Handing them back interrupts every thread.
void keepFreedMemory();

/// A library that is loaded when it is first needed, and stays.
class SharedLibrary {
 public:
  /// `file` is a path, or a name for the system to look up. None if it cannot be loaded; `failure` then says why.
  static std::optional<SharedLibrary> open(const std::filesystem::path& file);
  static std::string failure();
  /// Such as libavformat.so.59.
  static std::string fileName(const std::string& name, int version);

  /// Of this library or one that it needs; null if there is none.
  void* symbol(const char* name) const;

 private:
  void* handle_ = nullptr;
};

/// The definition that ours hides, in a library that was loaded after us.
void* hiddenSymbol(const char* name);
/// The static variables of the library that holds `function`, as words. Empty where the system does not say.
std::span<void*> staticDataOf(void* function);

}  // namespace lbpw
