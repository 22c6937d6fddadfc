// libnifti interprets and makes the headers. The voxels pass through zlib a section at a time, so that a volume is
// never held whole and a truncated one is noticed.

#include "core/codecs/nifti_file.hpp"

#include <nifti2_io.h>
#include <zlib.h>

#include <map>
#include <opencv2/imgproc.hpp>
#include <ostream>

#include "core/base/error.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/number_format.hpp"
#include "core/codecs/stored_stack.hpp"

namespace lbpw {
namespace {

using NiftiHeader = std::unique_ptr<nifti_image, decltype(&nifti_image_free)>;

struct NiftiType {
  int code;
  NumberFormat format;
  int bands = 1;
};

using enum NumberFormat::Kind;
constexpr NiftiType kNiftiTypes[] = {
    {DT_UINT8, {Unsigned, 8}}, {DT_UINT16, {Unsigned, 16}}, {DT_UINT32, {Unsigned, 32}}, {DT_UINT64, {Unsigned, 64}},
    {DT_INT8, {Signed, 8}},    {DT_INT16, {Signed, 16}},    {DT_INT32, {Signed, 32}},    {DT_INT64, {Signed, 64}},
    {DT_FLOAT32, {Float, 32}}, {DT_FLOAT64, {Float, 64}},   {DT_RGB24, {Unsigned, 8}, 3}};

class NiftiFile {
 public:
  explicit NiftiFile(const fs::path& path) {
    readableFileSize(path);
    file_.reset(gzopen(path.string().c_str(), "rbe"));
    if (!file_) refuseDamaged();
    gzbuffer(file_.get(), 1 << 17);
    std::array<char, sizeof(nifti_2_header)> start{};
    gzread(file_.get(), start.data(), start.size());
    const auto has = [&](std::size_t at, const char* mark) { return std::memcmp(&start[at], mark, 4) == 0; };
    if (has(4, "n+2"))
      adopt<nifti_2_header>(start.data(), nifti_swap_as_nifti2, nifti_convert_n2hdr2nim);
    else if (has(344, "n+1"))
      adopt<nifti_1_header>(start.data(), nifti_swap_as_nifti1, nifti_convert_n1hdr2nim);
    else
      refuseDamaged("it has no NIfTI header");
  }

  const nifti_image& header() const { return *header_; }

  /// The bands of a voxel lie along the fifth axis.
  StoredFrame frame(int index) {
    std::vector<cv::Mat> bands(header_->nu);
    for (std::size_t band = 0; band < bands.size(); ++band)
      bands[band] = plane(int(index + band * header_->nz * header_->nt));
    StoredFrame frame{.colour = bands.size() == 1};
    cv::merge(bands, frame.pixels);
    if (type_.bands == 3 && frame.colour) cv::cvtColor(frame.pixels, frame.pixels, cv::COLOR_RGB2BGR);
    const double slope = header_->scl_slope;
    if (type_.bands == 1 && slope != 0 && (slope != 1 || header_->scl_inter != 0))
      frame.pixels.convertTo(frame.pixels, CV_64F, slope, header_->scl_inter);
    return frame;
  }

 private:
  /// libnifti prints what it finds wrong, so that is looked for first.
  template <class Header>
  void adopt(const char* bytes, void (*swap)(Header*), nifti_image* (*convert)(Header, const char*)) {
    Header raw;
    std::memcpy(&raw, bytes, sizeof raw);
    swapped_ = raw.sizeof_hdr != sizeof raw;
    if (swapped_) swap(&raw);
    if (raw.sizeof_hdr != sizeof raw || raw.dim[0] < 2 || raw.dim[0] > 7) refuseDamaged("its header gives no size");
    for (int axis = 1; axis <= 7; ++axis) {
      if (axis > raw.dim[0]) raw.dim[axis] = 1;
      if (raw.dim[axis] < 1) refuseDamaged("its header gives no size");
      if (axis > 5 && raw.dim[axis] > 1) refuseUnsupported("NIfTI with more than five axes");
    }
    checkFrameSize(raw.dim[1], raw.dim[2]);
    for (const int axis : {3, 4}) checkFrameCount(raw.dim[axis]);
    checkVoxelCount({int(raw.dim[1]), int(raw.dim[2]), int(raw.dim[3])});
    checkFrameCount(std::int64_t{raw.dim[3]} * raw.dim[4]);
    const NiftiType* type = std::ranges::find(kNiftiTypes, raw.datatype, &NiftiType::code);
    if (type == std::end(kNiftiTypes)) refuseUnsupported("NIfTI of other things than real numbers or RGB");
    type_ = *type;
    checkBandCount(raw.dim[5]);
    checkBandCount(raw.dim[5] * type_.bands);
    if (!(double(raw.vox_offset) >= 0 && double(raw.vox_offset) < 1e12)) refuseDamaged();
    offset_ = std::max(std::int64_t(raw.vox_offset), std::int64_t{sizeof raw + 4});
    header_.reset(convert(raw, nullptr));
    if (!header_) refuseDamaged();
  }

  int planeCount() const { return int(header_->nz * header_->nt * header_->nu); }
  cv::Size size() const { return {int(header_->nx), int(header_->ny)}; }
  int planeType() const { return CV_MAKETYPE(type_.format.depth(), type_.bands); }

  cv::Mat decodePlane(int index) {
    const std::size_t rowBytes = type_.format.rowBytes(header_->nx * type_.bands);
    if (gzseek(file_.get(), z_off_t(offset_ + index * rowBytes * header_->ny), SEEK_SET) < 0) refuseTruncated();
    cv::Mat pixels(size(), planeType());
    std::vector<char> row(rowBytes);
    for (int y = 0; y < pixels.rows; ++y) {
      if (gzfread(row.data(), row.size(), 1, file_.get()) != 1) refuseTruncated();
      requireSoundStream();
      if (swapped_) swapByteOrder(row, type_.format);
      unpackNumbers(row.data(), rowBytes, type_.format, pixels.row(y));
    }
    next_ = index + 1;
    if (next_ == planeCount()) gzgetc(file_.get());  // The checksum follows.
    requireSoundStream();
    return pixels;
  }

  /// After every read, as newer zlibs forget a missing end at the next.
  void requireSoundStream() const {
    int failure = Z_OK;
    gzerror(file_.get(), &failure);
    if (failure != Z_OK) refuseDamaged();
  }

  /// A compressed file cannot be read backwards, so it is unpacked when that is first asked for.
  cv::Mat plane(int index) {
    if (unpacked_.empty() && index < next_ && gzdirect(file_.get()) == 0) {
      const SectionStore planes(size(), planeType(), planeCount());
      for (int one = 0; one < planeCount(); ++one) planes.put(one, decodePlane(one));
      unpacked_ = planes;
    }
    return unpacked_.empty() ? decodePlane(index) : unpacked_.at(index);
  }

  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_{nullptr, gzclose};
  NiftiHeader header_{nullptr, nifti_image_free};
  NiftiType type_{};
  bool swapped_ = false;
  std::int64_t offset_ = 0;
  int next_ = 0;
  SectionStore unpacked_;
};

/// Gives the header the place and spacing of the file that the geometry is from, to the last digit, or else its own.
void placeNifti(nifti_image& header, const Geometry& stored) {
  if (std::error_code gone; fs::is_regular_file(stored.file, gone) && readerOf(stored.file) == readNifti) {
    const NiftiFile source(stored.file);
    using N = nifti_image;
    for (int N::*field : {&N::qform_code, &N::sform_code, &N::xyz_units, &N::time_units})
      header.*field = source.header().*field;
    for (double N::*field : {&N::dx, &N::dy, &N::dz, &N::dt, &N::quatern_b, &N::quatern_c, &N::quatern_d, &N::qoffset_x,
                             &N::qoffset_y, &N::qoffset_z, &N::qfac, &N::toffset})
      header.*field = source.header().*field;
    header.sto_xyz = source.header().sto_xyz;
    return;
  }
  // Programs take NIfTI for millimetres, whatever it says.
  const double millimetres = 1000 * metresIn(stored.spacing.unit).value_or(1e-3);
  const cv::Vec3d sides = stored.spacing.sides() * millimetres;
  std::tie(header.dx, header.dy, header.dz) = std::tuple(sides[0], sides[1], sides[2]);
  header.xyz_units = stored.spacing.known() ? NIFTI_UNITS_MM : NIFTI_UNITS_UNKNOWN;
  if (stored.frameSeconds > 0) std::tie(header.dt, header.time_units) = std::pair(stored.frameSeconds, NIFTI_UNITS_SEC);
  if (!stored.toPatient) return;
  const cv::Matx44d matrix = cv::Matx44d::diag({millimetres, millimetres, millimetres, 1}) * *stored.toPatient;
  std::memcpy(header.sto_xyz.m, matrix.val, sizeof matrix.val);
  header.qform_code = header.sform_code = NIFTI_XFORM_SCANNER_ANAT;
  nifti_dmat44_to_quatern(header.sto_xyz, &header.quatern_b, &header.quatern_c, &header.quatern_d, &header.qoffset_x,
                          &header.qoffset_y, &header.qoffset_z, &header.dx, &header.dy, &header.dz, &header.qfac);
}

/// Passes bytes on to a stream, as a gzip file or as they are.
class GzipSink {
 public:
  GzipSink(std::ostream& stream, bool compressed) : stream_(stream), compressed_(compressed) {
    constexpr int kGzipWindow = 15 + 16;
    if (deflateInit2(&state_, 1, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK) throw OutOfMemory();
  }
  ~GzipSink() { deflateEnd(&state_); }
  GzipSink(const GzipSink&) = delete;
  GzipSink& operator=(const GzipSink&) = delete;

  void write(const void* bytes, std::size_t count, int flush = Z_NO_FLUSH) {
    if (!compressed_) stream_.write(static_cast<const char*>(bytes), std::streamsize(count));
    state_.next_in = static_cast<Bytef*>(const_cast<void*>(bytes));
    state_.avail_in = uInt(count);
    for (bool more = compressed_; more; more = state_.avail_out == 0) {
      state_.next_out = buffer_.data();
      state_.avail_out = uInt(buffer_.size());
      deflate(&state_, flush);
      stream_.write(reinterpret_cast<const char*>(buffer_.data()), std::ssize(buffer_) - state_.avail_out);
    }
  }

 private:
  std::ostream& stream_;
  bool compressed_;
  z_stream state_{};
  std::vector<Bytef> buffer_ = std::vector<Bytef>(1 << 16);
};

}  // namespace

StoredStack openNifti(const fs::path& file) {
  const auto nifti = std::make_shared<NiftiFile>(file);
  const nifti_image& header = nifti->header();
  const char* unit = header.xyz_units == NIFTI_UNITS_METER ? "m" : header.xyz_units == NIFTI_UNITS_MICRON ? "um" : "mm";
  const std::map<int, double> seconds{{NIFTI_UNITS_SEC, 1}, {NIFTI_UNITS_MSEC, 1e-3}, {NIFTI_UNITS_USEC, 1e-6}};
  const bool timed = header.nt > 1 && seconds.contains(header.time_units) && header.dt > 0;
  Geometry geometry{
      .width = int(header.nx),
      .height = int(header.ny),
      .sections = int(header.nz),
      .times = int(header.nt),
      .spacing =
          spacingIn({std::abs(header.dx), std::abs(header.dy), std::abs(header.nz > 1 ? header.dz : header.dx)}, unit),
      .frameSeconds = timed ? header.dt * seconds.at(header.time_units) : 0,
      .medical = true,
      .file = file};
  for (const auto& [code, matrix] :
       {std::tie(header.qform_code, header.qto_xyz), std::tie(header.sform_code, header.sto_xyz)}) {
    cv::Matx44d toPatient;
    std::memcpy(toPatient.val, matrix.m, sizeof toPatient.val);
    if (code > 0) geometry.place(toPatient, unit);
  }
  return {geometry, [nifti](int index) { return nifti->frame(index); }, header.nt > 1};
}

void readNifti(const Reading& reading) { openNifti(reading.file).supply(reading); }

std::string niftiDescription(const fs::path& file) { return NiftiFile(file).header().descrip; }

void writeNifti(std::ostream& stream, bool compressed, const Geometry& stored, const std::vector<SectionAt>& bands,
                std::string_view description) {
  const int type = bands.front()(0).type();
  const NiftiType* kind = std::ranges::find_if(
      kNiftiTypes, [&](const NiftiType& one) { return CV_MAKETYPE(one.format.depth(), one.bands) == type; });
  CV_Assert(kind != std::end(kNiftiTypes));
  // Classes take the fourth axis if time does not, as viewers and nibabel's users expect.
  std::array<std::int64_t, 8> sizes{3, stored.width, stored.height, stored.sections, 1, 1, 1, 1};
  for (const std::int64_t count : {std::int64_t{stored.times}, std::int64_t(bands.size())}) {
    if (count > 1) sizes[++sizes[0]] = count;
  }
  if (std::ranges::max(sizes) > INT16_MAX)
    throw Error("A side of NIfTI has at most {} voxels. Write a TIFF.", INT16_MAX);
  const NiftiHeader header(nifti_make_new_nim(sizes.data(), kind->code, 0), nifti_image_free);
  if (!header) throw OutOfMemory();
  placeNifti(*header, stored);
  header->nifti_type = NIFTI_FTYPE_NIFTI1_1;
  header->iname_offset = sizeof(nifti_1_header) + 4;
  description.copy(header->descrip, sizeof header->descrip - 1);
  nifti_1_header raw;
  CV_Assert(nifti_convert_nim2n1hdr(header.get(), &raw) == 0);
  std::replace(std::begin(raw.dim), std::end(raw.dim), short{0}, short{1});

  GzipSink sink(stream, compressed);
  const std::uint32_t noExtensions = 0;
  sink.write(&raw, sizeof raw);
  sink.write(&noExtensions, sizeof noExtensions);
  for (const SectionAt& band : bands) {
    for (int index = 0; index < stored.frames() && stream; ++index) {
      cv::Mat frame = band(index).clone();
      if (frame.channels() == 3) cv::cvtColor(frame, frame, cv::COLOR_BGR2RGB);
      sink.write(frame.data, frame.total() * frame.elemSize());
    }
  }
  sink.write("", 0, Z_FINISH);
}

}  // namespace lbpw
