#pragma once

#include <filesystem>
#include <string>

namespace lbpw {

struct SkippedFile {
  std::filesystem::path path;
  std::string reason;
  bool operator==(const SkippedFile&) const = default;
};

}  // namespace lbpw
