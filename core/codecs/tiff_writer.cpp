#include "core/codecs/tiff_writer.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

constexpr double kMostClassicTiffBytes = 3.5 * (1 << 30);

[[noreturn]] void failTiffWriting() { throw std::system_error(errno != 0 ? errno : EIO, std::generic_category()); }

/// Sets a tag that libtiff does not know itself, unless there are no values.
void setForeignField(TIFF* tiff, std::uint32_t tag, TIFFDataType type, std::span<const char> values) {
  if (values.empty()) return;
  static char name[] = "GeoTIFF";
  const TIFFFieldInfo field{tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, type != TIFF_ASCII, name};
  TIFFMergeFieldInfo(tiff, &field, 1);
  type == TIFF_ASCII ? TIFFSetField(tiff, tag, std::string(values.begin(), values.end()).c_str())
                     : TIFFSetField(tiff, tag, int(values.size()), values.data());
}

void setTiffPalette(TIFF* tiff, const cv::Mat3b& palette) {
  std::array<std::array<std::uint16_t, 256>, 3> table{};
  for (int entry = 0; entry < palette.rows; ++entry) {
    for (int channel = 0; channel < 3; ++channel) table[channel].at(entry) = 257 * palette(entry)[channel];
  }
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
  TIFFSetField(tiff, TIFFTAG_COLORMAP, table[2].data(), table[1].data(), table[0].data());
}

/// The lines that say where an ImageJ stack starts, if `file` is one.
std::string imageJOrigin(const std::filesystem::path& file) try {
  const TiffFile tiff(file);
  std::string lines;
  for (const std::string& line : splitAt(tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), '\n')) {
    if (line.find("origin=") == 1) lines += line + '\n';
  }
  return lines;
} catch (const Error&) {
  return {};
}

}  // namespace

TiffWriter::TiffWriter(std::streambuf& buffer, double pixelBytes, ImageExtras extras)
    : tiff_(buffer, pixelBytes > kMostClassicTiffBytes), extras_(std::move(extras)) {}

void TiffWriter::describeStack(const Geometry& geometry, int channels) {
  stack_ = geometry;
  description_ = fmt::format("ImageJ=1.11a\nimages={}\n", std::int64_t{geometry.frames()} * channels);
  for (const auto& [axis, size] :
       {std::pair("channels", channels), std::pair("slices", geometry.sections), std::pair("frames", geometry.times)}) {
    if (size > 1) description_ += fmt::format("{}={}\n", axis, size);
  }
  description_ += channels > 1 ? "hyperstack=true\nmode=grayscale\n" : "hyperstack=true\n";
  if (geometry.spacing.known()) description_ += fmt::format("unit={}\n", geometry.spacing.unit);
  if (geometry.isVolume() && geometry.spacing != Spacing{})
    description_ += fmt::format("spacing={}\n", geometry.spacing.z);
  if (geometry.frameSeconds > 0) description_ += fmt::format("finterval={}\n", geometry.frameSeconds);
  description_ += imageJOrigin(geometry.file);
}

void TiffWriter::startPage(const cv::Mat& rows, int height) {
  TIFF* const tiff = tiff_;
  const bool colour = rows.channels() == 3;
  const bool floats = rows.depth() == CV_32F;
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, rows.cols);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, rows.channels());
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * int(rows.elemSize1()));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  // ImageJ takes the pages of an uncompressed stack to follow each other without a gap.
  TIFFSetField(tiff, TIFFTAG_COMPRESSION,
               stack_   ? COMPRESSION_ADOBE_DEFLATE
               : floats ? COMPRESSION_NONE
                        : COMPRESSION_PACKBITS);
  if (stack_) TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (stack_ ? 8 : 1) * TIFFDefaultStripSize(tiff, 0));
  if (const std::vector<std::uint16_t> further(colour ? 0 : rows.channels() - 1); !further.empty())
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, int(further.size()), further.data());
  if (!extras_.palette.empty()) setTiffPalette(tiff, extras_.palette);
  if (extras_.isMap) TIFFSetField(tiff, TIFFTAG_SOFTWARE, kMapSoftware);
  if (extras_.noData) setForeignField(tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII, fmt::to_string(*extras_.noData));
  if (isGeoreferenced(extras_.georeferenced)) {
    const TiffFile source(extras_.georeferenced);
    for (const auto& [tag, type] : kGeoTags) setForeignField(tiff, tag, type, source.foreignField(tag, type));
  }
  if (!stack_) return;
  if (!description_.empty()) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, std::exchange(description_, {}).c_str());
  TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
  TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1 / stack_->spacing.x);
  TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1 / stack_->spacing.y);
}

void TiffWriter::addRows(const cv::Mat& rows, int height) {
  CV_Assert(row_ + rows.rows <= height);
  if (row_ == 0) startPage(rows, height);
  cv::Mat row;
  for (int y = 0; y < rows.rows; ++y) {
    rows.channels() == 3 ? cv::cvtColor(rows.row(y), row, cv::COLOR_BGR2RGB) : rows.row(y).copyTo(row);
    if (TIFFWriteScanline(tiff_, row.data, row_++, 0) < 0) failTiffWriting();
  }
  if (row_ < height) return;
  row_ = 0;
  if (TIFFWriteDirectory(tiff_) == 0) failTiffWriting();
}

}  // namespace lbpw
