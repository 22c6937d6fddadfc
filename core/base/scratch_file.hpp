#pragma once

#include <cstdint>
#include <span>

namespace lbpw {

/// Room on the disk for what is too large to hold, in the folder that TMPDIR names. It has no name, so nothing is left
/// behind however the process ends. Any thread may use it.
class ScratchFile {
 public:
  ScratchFile();
  ~ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  void write(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;
  /// What was written there.
  void read(std::uint64_t offset, std::span<std::uint8_t> bytes) const;

 private:
  int number_;
};

}  // namespace lbpw
