#include <initializer_list>
#include <utility>

#include "core/codecs/file_bytes.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/names.hpp"

namespace lbpw {

Reader* readerOf(const std::filesystem::path& file) {
  using namespace std::string_view_literals;
  const std::string start = readFileBytes(file, 0, kSignatureBytes);
  const auto has = [&](std::size_t at, std::initializer_list<std::string_view> marks) {
    return at < start.size() &&
           std::ranges::any_of(marks, [&](auto mark) { return start.compare(at, mark.size(), mark) == 0; });
  };
  const auto hasOneOf = [&](std::size_t at, std::string_view letters) {
    return at < start.size() && letters.find(start[at]) != std::string_view::npos;
  };
  if (has(128, {"DICM"})) return readDicom;  // What comes before it is free, and may be another kind's header.
  if (has(0, {"\x89PNG"})) return readPng;
  if (has(0, {"\xff\xd8\xff"})) return readJpeg;
  if (has(0, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})) return readTiff;
  if (has(0, {"RIFF"}) && has(8, {"WEBP"})) return readWebp;
  if (has(0, {"#?RADIANCE", "#?RGBE"})) return readRadiance;
  if (has(0, {"MATLAB"}) && has(126, {"IM", "MI"})) return readMatlab;
  if (has(0, {"\x93NUMPY"})) return readNumpy;
  if (has(344, {"n+1\0"sv}) || has(4, {"n+2\0"sv}) || hasNiftiName(file)) return readNifti;
  if (has(4, {"jP  "}) || has(0, {"\xff\x4f\xff\x51"})) return readJpeg2000;
  const bool netpbm =
      has(0, {"P"}) && hasOneOf(1, "1234567Ff") && hasOneOf(2, " \t\r\n") && hasOneOf(3, "0123456789# \nWHDMT");
  if (netpbm || (has(0, {"BM"}) && has(15, {"\0\0\0"sv})) || has(0, {"\x59\xa6\x6a\x95", "\x76\x2f\x31\x01"}))
    return readStill;
  // DICOM without a preamble opens with an early element of group 2 or 8, then its type or a short length.
  const bool element = (has(0, {"\2\0"sv, "\10\0"sv}) && has(3, {"\0"sv})) || has(0, {"\0\10\0"sv});
  if (has(0, {"DICM\2"}) ||
      (element && (has(4, {"UL", "OB", "UI", "CS", "DA"}) || (has(5, {"\0\0\0"sv}) && start[4] > 1))))
    return readDicom;
  constexpr std::size_t kTransportPacket = 188;
  const bool transportStream = has(0, {"G"}) && has(kTransportPacket, {"G"}) && has(2 * kTransportPacket, {"G"}) &&
                               start.find('\0') != start.npos;
  const bool container = has(0, {"GIF87a", "GIF89a", "YUV4MPEG2", "\x1a\x45\xdf\xa3", "FLV\1", "\0\0\1\xba"sv}) ||
                         has(8, {"AVI "}) || has(4, {"ftypisom", "ftypmp4", "ftypqt", "ftyp3g", "ftypavc1"});
  return transportStream || container ? readVideo : nullptr;
}

std::string_view unsupportedKindOf(std::string_view extension) {
  constexpr std::pair<std::string_view, std::string_view> kKinds[] = {
      {".dng .cr2 .cr3 .crw .nef .nrw .arw .sr2 .srf .orf .rw2 .raf .pef .srw .3fr .iiq .erf .kdc .x3f", "camera raw"},
      {".heic .heif .hif", "HEIC"},
      {".avif", "AVIF"},
      {".jxl", "JPEG XL"},
      {".psd", "Photoshop"},
      {".tga", "Targa"},
      {".nrrd .nhdr .mha .mhd .mgz", "a volume in another format than NIfTI, DICOM or TIFF"},
      {".czi .nd2 .lif .oib .oir .dm3 .dm4 .mrxs", "a microscope's own format"},
  };
  for (const auto& [extensions, name] : kKinds) {
    if (isOneOf(extension, extensions)) return name;
  }
  return {};
}

}  // namespace lbpw
