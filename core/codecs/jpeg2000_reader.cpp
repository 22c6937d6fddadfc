#include <openjpeg.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "core/base/error.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/number_format.hpp"

namespace lbpw {
namespace {

template <class T>
using OpenJpegPointer = std::unique_ptr<T, void (*)(T*)>;

OpenJpegPointer<opj_image_t> decodeComponents(std::string bytes) {
  if (bytes.rfind("\xff\xd9") == std::string::npos) refuseTruncated();  // OpenJPEG leaves missing tiles black.
  const OpenJpegPointer<opj_codec_t> codec(opj_create_decompress(bytes[0] == '\xff' ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
                                           opj_destroy_codec);
  const OpenJpegPointer<opj_stream_t> stream(opj_stream_create(1 << 16, OPJ_TRUE), opj_stream_destroy);
  if (!codec || !stream) throw OutOfMemory();
  opj_stream_set_user_data_length(stream.get(), bytes.size());
  std::stringbuf source(std::move(bytes), std::ios::in);
  opj_stream_set_user_data(stream.get(), &source, nullptr);
  opj_stream_set_read_function(stream.get(), [](void* buffer, OPJ_SIZE_T size, void* from) {
    const std::streamsize count =
        static_cast<std::stringbuf*>(from)->sgetn(static_cast<char*>(buffer), std::streamsize(size));
    return OPJ_SIZE_T(count > 0 ? count : -1);
  });
  opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* from) {
    return static_cast<std::stringbuf*>(from)->pubseekoff(count, std::ios::cur, std::ios::in) < 0 ? -1 : count;
  });
  opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T at, void* from) {
    return OPJ_BOOL(static_cast<std::stringbuf*>(from)->pubseekpos(at, std::ios::in) >= 0);
  });
  opj_dparameters_t settings;
  opj_set_default_decoder_parameters(&settings);
  opj_image_t* header = nullptr;
  const bool opened =
      opj_setup_decoder(codec.get(), &settings) != 0 && opj_read_header(stream.get(), codec.get(), &header) != 0;
  OpenJpegPointer<opj_image_t> image(header, opj_image_destroy);
  if (!opened) refuseDamaged();
  checkFrameSize(image->x1 - image->x0, image->y1 - image->y0);
  checkBandCount(image->numcomps);
  if (opj_decode(codec.get(), stream.get(), image.get()) == 0) refuseDamaged();
  return image;
}

}  // namespace

StoredFrame decodeJpeg2000(std::string bytes) {
  const auto image = decodeComponents(std::move(bytes));
  const OPJ_COLOR_SPACE space = image->color_space;
  if (space == OPJ_CLRSPC_CMYK || space == OPJ_CLRSPC_EYCC) refuseUnsupported("JPEG 2000 in CMYK or e-YCC");
  std::vector<opj_image_comp_t> parts(image->comps, image->comps + image->numcomps);
  const auto isAlpha = [](const opj_image_comp_t& part) { return part.alpha == 1 || part.alpha == 2; };
  const auto colours = std::stable_partition(parts.begin(), parts.end(), std::not_fn(isAlpha)) - parts.begin();
  const bool isSigned = std::ranges::any_of(parts, &opj_image_comp_t::sgnd);
  const NumberFormat format{isSigned ? NumberFormat::Kind::Signed : NumberFormat::Kind::Unsigned,
                            int(std::ranges::max(parts, {}, &opj_image_comp_t::prec).prec)};
  const double greatest = std::exp2(format.bits) - 1;
  std::vector<cv::Mat> bands;
  for (const opj_image_comp_t& part : parts) {
    if (part.data == nullptr) refuseDamaged();
    // Colours and alpha are shares of their own depth. Other bands are measurements.
    const double gain = colours == 3 || isAlpha(part) ? greatest / (std::exp2(part.prec) - 1) : 1;
    cv::Mat& band = bands.emplace_back();
    cv::Mat(int(part.h), int(part.w), CV_32S, part.data).convertTo(band, isSigned ? CV_32S : format.depth(), gain);
    if (band.size() != bands[0].size()) cv::resize(band, band, bands[0].size(), 0, 0, cv::INTER_NEAREST);
  }
  // A bare codestream does not name its colour space, but only chroma is subsampled.
  const bool ycc = colours == 3 && !isSigned && format.bits <= 16 &&
                   (space == OPJ_CLRSPC_SYCC || (space <= OPJ_CLRSPC_UNSPECIFIED && parts[1].dx > parts[0].dx));
  const bool rgb = ycc || (colours >= 3 && space != OPJ_CLRSPC_GRAY && space != OPJ_CLRSPC_SYCC);
  StoredFrame frame = frameOfBands(std::move(bands), rgb, isAlpha(parts.back()), greatest);
  if (ycc && frame.colour) frame.pixels = bgrOfYcc(frame.pixels, greatest);
  if (!isSigned && format.bits != 8 && format.bits < 16) frame.white = greatest;
  return frame;
}

void readJpeg2000(const Reading& reading) {
  if (reading.earlierReading) return readStill(reading);
  reading.supply(1, [&](std::size_t) { return decodeJpeg2000(readFileBytes(reading.file)); });
}

}  // namespace lbpw
