#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

namespace lbpw {

/// Replaces `target` with what `write` puts on the stream (binary, classic locale), or leaves it as it was.
/// A full disk, a read-only target or a kill loses nothing that was there. Unless the target is a pipe or a device,
/// the stream's buffer can also seek and read.
void writeAtomically(const std::filesystem::path& target, const std::function<void(std::ostream&)>& write);
void writeAtomically(const std::filesystem::path& target, std::string_view bytes);

/// The same for a file and its companion, which is written second and replaced with it. Whatever happens, and whoever
/// else writes them, a file never stands beside the companion of another.
void writeAtomically(const std::filesystem::path& target, const std::function<void(std::ostream&)>& write,
                     const std::filesystem::path& companion, const std::function<void(std::ostream&)>& writeCompanion);

/// Whether the file is as `writeAtomically` left it. An extended attribute says so; where a file system has none, or a
/// copy has lost it, the answer is no.
bool isUntouchedOutput(const std::filesystem::path& file);

}  // namespace lbpw
