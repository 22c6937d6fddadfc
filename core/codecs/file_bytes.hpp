#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace lbpw {

/// Throws the cause, without the path, unless this is an ordinary file with something in it.
std::uintmax_t readableFileSize(const std::filesystem::path& file);

/// Up to `count` bytes from `offset` on. Throws the cause, without the path, if the file cannot be read.
std::string readFileBytes(const std::filesystem::path& file, std::uintmax_t offset = 0,
                          std::uintmax_t count = UINTMAX_MAX);

enum class ByteOrder { Little, Big };

/// The 32-bit number at `offset`; bytes beyond the end count as zero.
std::uint32_t wordAt(std::string_view bytes, std::size_t offset, ByteOrder order);

}  // namespace lbpw
