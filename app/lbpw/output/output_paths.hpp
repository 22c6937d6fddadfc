#pragma once

#include <filesystem>

// Checks made before long work starts, so that its result is not lost to a mistyped path.
namespace lbpw::cli {

void requireWritableFile(const std::filesystem::path& file);
/// The folder need not exist yet.
void requireWritableFolder(const std::filesystem::path& folder);
/// Throws if both are one file, under any names.
void requireDistinct(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace lbpw::cli
