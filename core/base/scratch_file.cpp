#include "core/base/scratch_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

std::string scratchFolder() {
  const char* named = std::getenv("TMPDIR");
  return named != nullptr && *named != '\0' ? named : "/tmp";
}

[[noreturn]] void refuseScratch() {
  const std::string cause = std::generic_category().message(errno);
  throw Error("A large volume needs a scratch file in {}, which fails: {}. TMPDIR can name another folder.",
              scratchFolder(), cause);
}

/// Repeats `move`, which is pread or pwrite, until it has moved all.
void moveScratchBytes(const auto& move, int number, std::uint64_t offset, auto bytes) {
  while (!bytes.empty()) {
    const ssize_t moved = move(number, bytes.data(), bytes.size(), off_t(offset));
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) refuseScratch();
    bytes = bytes.subspan(moved);
    offset += moved;
  }
}

}  // namespace

ScratchFile::ScratchFile() {
  std::string name = scratchFolder() + "/lbpw-XXXXXX";
  number_ = mkstemp(name.data());
  if (number_ < 0) refuseScratch();
  unlink(name.c_str());
}

ScratchFile::~ScratchFile() { close(number_); }

void ScratchFile::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  moveScratchBytes([](auto... arguments) { return pwrite(arguments...); }, number_, offset, bytes);
}

void ScratchFile::read(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  moveScratchBytes([](auto... arguments) { return pread(arguments...); }, number_, offset, bytes);
}

}  // namespace lbpw
