#include "core/codecs/file_bytes.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "core/base/error.hpp"

namespace lbpw {

std::uintmax_t readableFileSize(const std::filesystem::path& file) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (failure == std::errc::no_such_file_or_directory) throw Error("The file does not exist.");
  if (failure == std::errc::not_supported) throw Error("It is not an ordinary file.");
  if (failure) throw Error("The file cannot be read: {}.", failure.message());
  if (size == 0) throw Error("The file is empty.");
  return size;
}

std::string readFileBytes(const std::filesystem::path& file, std::uintmax_t offset, std::uintmax_t count) {
  const std::uintmax_t size = readableFileSize(file);
  std::string bytes(std::min(count, size - std::min(offset, size)), '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.seekg(std::streamoff(offset)).read(bytes.data(), std::streamsize(bytes.size()))) {
    throw Error("The file cannot be read: {}.", std::generic_category().message(errno));
  }
  return bytes;
}

std::uint32_t wordAt(std::string_view bytes, std::size_t offset, ByteOrder order) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < 4 && offset + i < bytes.size(); ++i) {
    word |= std::uint32_t(std::uint8_t(bytes[offset + i])) << (8 * (order == ByteOrder::Little ? i : 3 - i));
  }
  return word;
}

}  // namespace lbpw
