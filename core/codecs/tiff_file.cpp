#include "core/codecs/tiff_file.hpp"

#include <cstdio>
#include <cstring>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/frame_reader.hpp"

namespace lbpw {

std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> TiffFile::listeningOptions() {
  const auto listen = [](TIFF*, void* file, const char*, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    const std::string message = lowerCased(text.data());
    const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
    TiffFile& self = *static_cast<TiffFile*>(file);
    self.lostPixels_ |=
        says("premature e") || says("bad huffman code") || says("instead of rst") || says("bad code word");
    return 1;
  };
  std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) throw OutOfMemory();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), listen, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), listen, this);
  return options;
}

TiffFile::TiffFile(const std::filesystem::path& file) {
  // "m": not mapped, so that a long stack does not count as memory in use.
  tiff_ = TIFFOpenExt(file.string().c_str(), "rm", listeningOptions().get());
  if (tiff_ == nullptr) refuseDamaged();
}

tmsize_t TiffFile::Output::read(void* bytes, tmsize_t count) {
  if (buffer->pubseekpos(place, std::ios::in) != place) return 0;
  const std::streamsize moved = buffer->sgetn(static_cast<char*>(bytes), count);
  place += moved;
  return moved;
}

tmsize_t TiffFile::Output::write(const void* bytes, tmsize_t count) {
  const std::streamoff start = std::min(place, size);
  if (size > 0 && buffer->pubseekpos(start, std::ios::out) != start) return 0;
  for (; size < place; ++size) buffer->sputc('\0');
  const std::streamsize moved = buffer->sputn(static_cast<const char*>(bytes), count);
  size = std::max(size, place += moved);
  return moved;
}

TiffFile::TiffFile(std::streambuf& buffer, bool big) : output_{&buffer} {
  // No exception may pass through libtiff.
  const auto read = [](thandle_t output, void* bytes, tmsize_t count) noexcept -> tmsize_t {
    try {
      return static_cast<Output*>(output)->read(bytes, count);
    } catch (const std::exception&) {
      return 0;
    }
  };
  const auto write = [](thandle_t output, void* bytes, tmsize_t count) noexcept -> tmsize_t {
    try {
      return static_cast<Output*>(output)->write(bytes, count);
    } catch (const std::exception&) {
      return 0;
    }
  };
  const auto seek = [](thandle_t handle, toff_t offset, int from) {
    Output& output = *static_cast<Output*>(handle);
    output.place = std::streamoff(offset) + (from == SEEK_END ? output.size : from == SEEK_CUR ? output.place : 0);
    return toff_t(output.place);
  };
  const auto size = [](thandle_t output) { return toff_t(static_cast<Output*>(output)->size); };
  tiff_ = TIFFClientOpenExt(
      "", big ? "w8" : "w", &output_, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
      listeningOptions().get());
  if (tiff_ == nullptr) throw std::system_error(errno, std::generic_category());
}

std::span<const char> TiffFile::foreignField(std::uint32_t tag, TIFFDataType type) const {
  const TIFFField* known = TIFFFindField(tiff_, tag, type);
  const char* values = nullptr;
  if (known == nullptr) return {};
  // How the count is passed depends on whether some library in this process has registered the tag.
  if (TIFFFieldPassCount(known) == 0) {
    if (type != TIFF_ASCII || TIFFGetField(tiff_, tag, &values) == 0) return {};
    return {values, std::strlen(values) + 1};
  }
  std::uint32_t longCount = 0;
  std::uint16_t shortCount = 0;
  TIFFFieldReadCount(known) == TIFF_VARIABLE2 ? TIFFGetField(tiff_, tag, &longCount, &values)
                                              : TIFFGetField(tiff_, tag, &shortCount, &values);
  return {values, values == nullptr ? 0 : longCount + shortCount};
}

bool TiffFile::isGeoreferenced() const {
  return std::ranges::any_of(kGeoTags, [&](const auto& tag) { return !foreignField(tag.first, tag.second).empty(); });
}

}  // namespace lbpw
