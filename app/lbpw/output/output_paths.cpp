#include "app/lbpw/output/output_paths.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "core/base/error.hpp"

namespace lbpw::cli {
namespace {

namespace fs = std::filesystem;

fs::file_status statusOrNone(const fs::path& path) {
  std::error_code unreachable;
  return fs::status(path, unreachable);
}

[[noreturn]] void refuseOutput(const fs::path& output, const std::string& cause) {
  throw Error(fmt::format("Cannot write {}: {}.", output.native(), cause));
}

void requirePermission(const fs::path& output, const fs::path& place) {
  if (access(place.c_str(), W_OK) != 0) refuseOutput(output, std::strerror(errno));
}

fs::path folderAround(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace

void requireWritableFile(const fs::path& file) {
  const fs::file_status status = statusOrNone(file);
  if (fs::is_directory(status)) refuseOutput(file, "it is a folder");
  if (fs::exists(status)) requirePermission(file, file);
  if (fs::is_other(status)) return;  // A device or a pipe is written in place.
  const fs::path folder = folderAround(file);
  if (!fs::is_directory(statusOrNone(folder))) refuseOutput(file, "there is no folder " + folder.native());
  requirePermission(file, folder);
}

void requireWritableFolder(const fs::path& folder) {
  fs::path existing = folder;
  while (!fs::exists(statusOrNone(existing)) && existing != folderAround(existing)) existing = folderAround(existing);
  if (!fs::is_directory(statusOrNone(existing))) refuseOutput(folder, existing.native() + " is not a folder");
  requirePermission(folder, existing);
}

void requireDistinct(const fs::path& output, const fs::path& input) {
  std::error_code missing;
  if (fs::equivalent(output, input, missing)) refuseOutput(output, "it would overwrite the input " + input.native());
}

}  // namespace lbpw::cli
