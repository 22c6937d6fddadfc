#pragma once

#include <tiffio.h>

#include <filesystem>
#include <memory>
#include <span>

namespace lbpw {

/// An open TIFF on which libtiff prints nothing.
class TiffFile {
 public:
  /// For reading. Throws the cause, without the path.
  explicit TiffFile(const std::filesystem::path& file);
  /// For writing to an open file, which it takes over. A BigTIFF if `big`.
  TiffFile(int descriptor, bool big);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() { TIFFClose(tiff_); }

  operator TIFF*() const { return tiff_; }

  template <class T>
  T field(std::uint32_t tag, T absent = 0) const {
    TIFFGetField(tiff_, tag, &absent);
    return absent;
  }

  /// The values of a tag that libtiff does not know itself, if they are of this type.
  template <class T>
  std::span<const T> foreignField(std::uint32_t tag, TIFFDataType type) const {
    const auto [values, count] = foreignValues(tag, type);
    return {static_cast<const T*>(values), count};
  }

  /// Whether a codec has said that it made up pixels.
  bool lostPixels() const { return lostPixels_; }

 private:
  std::pair<const void*, std::size_t> foreignValues(std::uint32_t tag, TIFFDataType type) const;
  std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> listeningOptions();

  TIFF* tiff_ = nullptr;
  bool lostPixels_ = false;
};

}  // namespace lbpw
