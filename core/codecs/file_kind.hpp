#pragma once

#include <string_view>

namespace lbpw {

enum class FileKind {
  Png,
  Jpeg,
  Tiff,
  Webp,
  Dicom,
  Radiance,
  Matlab,
  Numpy,
  Bmp,
  SunRaster,
  Netpbm,
  Jpeg2000,
  Exr,
  Video,
  Unknown,
};

/// How much of a file `kindOfFile` looks at.
constexpr std::size_t kSignatureBytes = 512;

/// By the signature at its start. Some video has none, and is Unknown.
FileKind kindOfFile(std::string_view start);

/// What to call a kind of image that has this extension (".heic") and is not decoded; empty for any other extension.
std::string_view unsupportedKindOf(std::string_view extension);

}  // namespace lbpw
