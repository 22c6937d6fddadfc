#include "core/base/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>

// LBPW_PLAIN_POSIX lets the other branch be tested here.
#if defined(__linux__) && !defined(LBPW_PLAIN_POSIX)
#define LBPW_LINUX_CALLS
#include <malloc.h>
#include <sys/file.h>
#include <sys/xattr.h>
#endif
#ifdef __ELF__
#include <link.h>
#endif

namespace lbpw {

OpenFile::OpenFile(const std::filesystem::path& path, Mode mode) {
  constexpr std::array kFlags{O_RDONLY | O_NONBLOCK, O_WRONLY | O_CREAT | O_APPEND, O_WRONLY | O_CREAT | O_EXCL};
  number_ = open(path.c_str(), kFlags.at(int(mode)) | O_CLOEXEC, 0666);
}

OpenFile::~OpenFile() {
  if (isOpen()) close(number_);
}

bool OpenFile::sync() const { return fsync(number_) == 0; }

std::error_code writeRefusal(const std::filesystem::path& path) {
  return {access(path.c_str(), W_OK) == 0 ? 0 : errno, std::generic_category()};
}

std::pair<std::uint64_t, std::uint64_t> fileIdentity(const std::filesystem::path& file) {
  struct stat facts {};
  stat(file.c_str(), &facts);
  return {facts.st_dev, facts.st_ino};
}

static std::filesystem::path userFolder(const char* variable, const char* inHome) {
  const char* stated = std::getenv(variable);
  if (stated != nullptr && *stated == '/') return std::filesystem::path(stated) / "lbpw";
  const char* home = std::getenv("HOME");
  return std::filesystem::path(home == nullptr ? "/nonexistent" : home) / inHome / "lbpw";
}

std::filesystem::path userCacheFolder() { return userFolder("XDG_CACHE_HOME", ".cache"); }
std::filesystem::path userDataFolder() { return userFolder("XDG_DATA_HOME", ".local/share"); }

int processNumber() { return getpid(); }

bool hasProcessEnded(int number) { return number > 0 && kill(number, 0) != 0 && errno == ESRCH; }

std::optional<std::uint64_t> memoryLimit() {
  rlimit space{}, data{};
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t least = std::min(space.rlim_cur, data.rlim_cur);
  return least == RLIM_INFINITY ? std::nullopt : std::optional(least);
}

std::optional<SharedLibrary> SharedLibrary::open(const std::filesystem::path& file) {
  SharedLibrary library;
  library.handle_ = dlopen(file.c_str(), RTLD_LAZY);
  return library.handle_ == nullptr ? std::nullopt : std::optional(library);
}

std::string SharedLibrary::failure() {
  const char* cause = dlerror();
  return cause == nullptr ? "" : cause;
}

void* SharedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

void* hiddenSymbol(const char* name) { return dlsym(RTLD_NEXT, name); }

#ifdef __ELF__

std::string SharedLibrary::fileName(const std::string& name, int version) {
  return fmt::format("lib{}.so.{}", name, version);
}

std::span<void*> staticDataOf(void* function) {
  struct Search {
    Dl_info library{};
    std::span<void*> data;
  } search;
  if (dladdr(function, &search.library) == 0) return {};
  const auto visit = [](dl_phdr_info* loaded, std::size_t, void* state) {
    auto& [library, data] = *static_cast<Search*>(state);
    if (loaded->dlpi_addr != reinterpret_cast<ElfW(Addr)>(library.dli_fbase)) return 0;
    for (const ElfW(Phdr) & segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
      const std::size_t firstWord = segment.p_vaddr / sizeof(void*);
      data = {static_cast<void**>(library.dli_fbase) + firstWord, segment.p_memsz / sizeof(void*)};
    }
    return 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.data;
}

#else

std::string SharedLibrary::fileName(const std::string& name, int version) {
  return fmt::format("lib{}.{}.dylib", name, version);
}

std::span<void*> staticDataOf(void* /*function*/) { return {}; }

#endif

#ifdef LBPW_LINUX_CALLS

constexpr const char* kFileNoteAttribute = "user.lbpw.written";

bool OpenFile::lock(Lock how) const {
  constexpr std::array kKinds{LOCK_EX, LOCK_EX | LOCK_NB, LOCK_SH | LOCK_NB};
  return flock(number_, kKinds.at(int(how))) == 0;
}

bool isOpenForWriting(const std::filesystem::path& file) {
  // The system refuses a read lease while the file has a writer.
  const int descriptor = open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  fcntl(descriptor, F_SETSIG, SIGURG);  // A writer that comes just now must not end us with SIGIO.
  const bool refused = fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  if (descriptor >= 0) close(descriptor);
  return refused;
}

void setFileNote(const std::filesystem::path& file, const std::string& note) {
  setxattr(file.c_str(), kFileNoteAttribute, note.data(), note.size(), 0);
}

std::string fileNote(const std::filesystem::path& file) {
  std::string note(64, '\0');
  note.resize(std::max<ssize_t>(0, getxattr(file.c_str(), kFileNoteAttribute, note.data(), note.size())));
  return note;
}

std::uint64_t memoryInUse() {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

void shareOneHeap() {
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 1);
#endif
}

void keepFreedMemory() {
#ifdef M_TOP_PAD
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
#endif
}

#else

/// These locks belong to the open file, as flock's do, but a folder cannot have one.
bool OpenFile::lock(Lock how) const {
  struct flock whole {};
  whole.l_type = how == Lock::TryShared ? F_RDLCK : F_WRLCK;
  whole.l_whence = SEEK_SET;
  return fcntl(number_, how == Lock::Wait ? F_OFD_SETLKW : F_OFD_SETLK, &whole) == 0;
}

bool isOpenForWriting(const std::filesystem::path& /*file*/) { return false; }

void setFileNote(const std::filesystem::path& /*file*/, const std::string& /*note*/) {}

std::string fileNote(const std::filesystem::path& /*file*/) { return {}; }

std::uint64_t memoryInUse() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::uint64_t(usage.ru_maxrss) << 10;
}

void shareOneHeap() {}
void keepFreedMemory() {}

#endif

}  // namespace lbpw
