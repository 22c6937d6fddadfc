#pragma once

#include <tiffio.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <streambuf>

#include "core/codecs/stored_frame.hpp"

namespace lbpw {

/// GeoTIFF 1.1: pixel scale, tie points, transformation, the key directory and its numbers and text.
constexpr std::array<std::pair<std::uint32_t, TIFFDataType>, 6> kGeoTags{{{33550, TIFF_DOUBLE},
                                                                          {33922, TIFF_DOUBLE},
                                                                          {34264, TIFF_DOUBLE},
                                                                          {34735, TIFF_SHORT},
                                                                          {34736, TIFF_DOUBLE},
                                                                          {34737, TIFF_ASCII}}};

/// An open TIFF on which libtiff prints nothing.
class TiffFile {
 public:
  /// For reading. Throws the cause, without the path.
  explicit TiffFile(const std::filesystem::path& file);
  /// For writing to an empty buffer that can seek and read, and outlives it. A BigTIFF if `big`.
  TiffFile(std::streambuf& buffer, bool big);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() { TIFFClose(tiff_); }

  operator TIFF*() const { return tiff_; }

  template <class T>
  T field(std::uint32_t tag, T absent = 0) const {
    TIFFGetField(tiff_, tag, &absent);
    return absent;
  }

  /// A tag that libtiff does not know itself, if it is of this type. The size counts its values, not their bytes.
  std::span<const char> foreignField(std::uint32_t tag, TIFFDataType type) const;

  bool isGeoreferenced() const;

  /// Whether a codec has said that it made up pixels.
  bool lostPixels() const { return lostPixels_; }

 private:
  std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> listeningOptions();

  /// libtiff reads and writes at one place, and seeks past the end.
  struct Output {
    std::streambuf* buffer = nullptr;
    std::streamoff place = 0;
    std::streamoff size = 0;

    tmsize_t read(void* bytes, tmsize_t count);
    tmsize_t write(const void* bytes, tmsize_t count);
  };

  Output output_;
  TIFF* tiff_ = nullptr;
  bool lostPixels_ = false;
};

// All of the page at which the file stands.

cv::Size tiffPageSize(const TiffFile& tiff);

StoredFrame readTiffPage(const TiffFile& tiff, bool earlierReading);

/// One of the frames that follow the page's own uncompressed pixels in the file without pages of their own, as in the
/// stacks of ImageJ and MetaMorph. Frame 0 is the page itself.
StoredFrame readAppendedFrame(const TiffFile& tiff, const std::filesystem::path& file, int index);

}  // namespace lbpw
