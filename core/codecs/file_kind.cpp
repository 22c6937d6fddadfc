#include "core/codecs/file_kind.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/codecs/names.hpp"

namespace lbpw {

FileKind kindOfFile(std::string_view start) {
  using namespace std::string_view_literals;
  const auto has = [&](std::size_t at, std::initializer_list<std::string_view> marks) {
    return at < start.size() &&
           std::ranges::any_of(marks, [&](auto mark) { return start.substr(at).starts_with(mark); });
  };
  const auto hasOneOf = [&](std::size_t at, std::string_view letters) {
    return at < start.size() && letters.find(start[at]) != std::string_view::npos;
  };
  if (has(0, {"\x89PNG"})) return FileKind::Png;
  if (has(0, {"\xff\xd8\xff"})) return FileKind::Jpeg;
  if (has(0, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})) return FileKind::Tiff;
  if (has(128, {"DICM"})) return FileKind::Dicom;
  if (has(0, {"RIFF"}) && has(8, {"WEBP"})) return FileKind::Webp;
  if (has(0, {"#?RADIANCE", "#?RGBE"})) return FileKind::Radiance;
  if (has(0, {"MATLAB"}) && has(126, {"IM", "MI"})) return FileKind::Matlab;
  if (has(0, {"\x93NUMPY"})) return FileKind::Numpy;
  if (has(0, {"BM"}) && has(15, {"\0\0\0"sv})) return FileKind::Bmp;
  if (has(0, {"\x59\xa6\x6a\x95"})) return FileKind::SunRaster;
  if (has(0, {"P"}) && hasOneOf(1, "1234567Ff") && hasOneOf(2, " \t\r\n") && hasOneOf(3, "0123456789# \nWHDMT"))
    return FileKind::Netpbm;
  if (has(4, {"jP  "}) || has(0, {"\xff\x4f\xff\x51"})) return FileKind::Jpeg2000;
  if (has(0, {"\x76\x2f\x31\x01"})) return FileKind::Exr;
  constexpr std::size_t kTransportPacket = 188;
  const bool transportStream = has(0, {"G"}) && has(kTransportPacket, {"G"}) && has(2 * kTransportPacket, {"G"}) &&
                               start.find('\0') != start.npos;
  const bool container = has(0, {"GIF87a", "GIF89a", "YUV4MPEG2", "\x1a\x45\xdf\xa3", "FLV\1", "\0\0\1\xba"sv}) ||
                         has(8, {"AVI "}) || has(4, {"ftypisom", "ftypmp4", "ftypqt", "ftyp3g", "ftypavc1"});
  return transportStream || container ? FileKind::Video : FileKind::Unknown;
}

std::string_view unsupportedKindOf(std::string_view extension) {
  constexpr std::pair<std::string_view, std::string_view> kKinds[] = {
      {".dng .cr2 .cr3 .crw .nef .nrw .arw .sr2 .srf .orf .rw2 .raf .pef .srw .3fr .iiq .erf .kdc .x3f", "camera raw"},
      {".heic .heif .hif", "HEIC"},
      {".avif", "AVIF"},
      {".jxl", "JPEG XL"},
      {".psd", "Photoshop"},
      {".tga", "Targa"},
      {".czi .nd2 .lif .oib .oir .dm3 .dm4 .mrxs", "a microscope's own format"},
  };
  for (const auto& [extensions, name] : kKinds) {
    if (isOneOf(extension, extensions)) return name;
  }
  return {};
}

}  // namespace lbpw
