#include <hdf5.h>
#include <matio.h>

#include <map>

#include "core/base/borrowed_setting.hpp"
#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/file_bytes.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/number_format.hpp"
#include "core/image/picture.hpp"

namespace lbpw {
namespace {

using MatlabArray = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// matio reports damage only to its log, and then carries on.
thread_local bool matioComplained = false;

/// Whether a hook's text is const depends on matio's version.
template <class Hook>
Hook matioListener(int (* /*install*/)(const char*, Hook)) {
  return [](int level, auto* /*text*/) { matioComplained |= level <= MATIO_LOG_LEVEL_WARNING; };
}

/// While one lives, HDF5's errors are noted and not printed. Then it has its own handler again, whatever matio has set.
struct QuietHdf5 {
  H5E_auto2_t handler = nullptr;
  void* data = nullptr;
  QuietHdf5() {
    H5Eget_auto2(H5E_DEFAULT, &handler, &data);
    const auto note = [](hid_t, void*) { return herr_t(matioComplained = true); };
    H5Eset_auto2(H5E_DEFAULT, note, nullptr);
  }
  ~QuietHdf5() { H5Eset_auto2(H5E_DEFAULT, handler, data); }
};

std::optional<NumberFormat> matlabFormat(const matvar_t& array) {
  using enum NumberFormat::Kind;
  static const std::map<matio_classes, NumberFormat::Kind> kinds = {
      {MAT_C_UINT8, Unsigned}, {MAT_C_UINT16, Unsigned}, {MAT_C_UINT32, Unsigned}, {MAT_C_UINT64, Unsigned},
      {MAT_C_INT8, Signed},    {MAT_C_INT16, Signed},    {MAT_C_INT32, Signed},    {MAT_C_INT64, Signed},
      {MAT_C_SINGLE, Float},   {MAT_C_DOUBLE, Float}};
  const auto found = kinds.find(array.class_type);
  if (found == kinds.end() || array.isComplex != 0) return std::nullopt;
  return NumberFormat{found->second, 8 * int(Mat_SizeOfClass(array.class_type))};
}

bool hasShapeOfPixels(const matvar_t& array) {
  if (array.name == nullptr || array.dims == nullptr || array.rank < 2 || array.rank > 4) return false;
  return array.dims[0] >= kLeastSide && array.dims[1] >= kLeastSide &&
         (array.rank < 4 || array.dims[2] == 1 || array.dims[2] == 3);
}

double planeSize(const MatlabArray& array) { return double(array->dims[0]) * double(array->dims[1]); }

/// matio fills what is missing of a version 5 file with zeros, so its chain of elements is followed first.
void checkMatlabElements(const std::filesystem::path& file, ByteOrder order) {
  const std::uintmax_t size = readableFileSize(file);
  for (std::uintmax_t at = 128; at + 8 <= size;) {
    const std::uint32_t length = wordAt(readFileBytes(file, at, 8), 4, order);
    if (length == 0) return;
    at += std::uintmax_t{8} + length;
    if (at > size) refuseTruncated();
  }
}

/// The one array with the most dimensions, leaving aside masks and small tables; among several, DynTex++'s "subv".
MatlabArray chooseMatlabArray(mat_t* matlab) {
  std::vector<MatlabArray> best;
  while (MatlabArray array{Mat_VarReadNextInfo(matlab), Mat_VarFree}) {
    if (!hasShapeOfPixels(*array) || array->class_type == MAT_C_CHAR || array->class_type == MAT_C_CELL) continue;
    // Other programs write version 7.3 without MATLAB's classes. HDF5 then converts any numbers to the type asked for.
    if (array->class_type == MAT_C_EMPTY && Mat_GetVersion(matlab) == MAT_FT_MAT73) {
      array->class_type = MAT_C_DOUBLE;
      array->data_type = MAT_T_DOUBLE;
    }
    if (std::string_view(array->name) == "subv") return array;
    best.push_back(std::move(array));
  }
  if (matioComplained) refuseDamaged();
  if (best.empty()) throw Error("It holds no array of rows × columns, with or without frames.");
  const double largest = planeSize(*std::ranges::max_element(best, {}, planeSize));
  std::erase_if(best, [&](const MatlabArray& array) { return planeSize(array) < largest / 16; });
  const auto claim = [](const MatlabArray& array) { return std::pair(array->isLogical == 0, array->rank); };
  const auto strongest = claim(*std::ranges::max_element(best, {}, claim));
  std::erase_if(best, [&](const MatlabArray& array) { return claim(array) < strongest; });
  if (best.size() == 1) return std::move(best.front());
  const auto names = mapped(best, [](const MatlabArray& array) { return std::string(array->name); });
  throw Error("It holds several arrays that could be the sample: {}. Save one to a file.", someNames(names));
}

void checkMatlabArray(const matvar_t& array, std::uintmax_t fileSize) {
  if (!matlabFormat(array)) refuseUnsupported("a MATLAB array of other things than real numbers");
  double values = 1;
  for (int axis = 0; axis < array.rank; ++axis) values *= double(array.dims[axis]);
  checkVolumeSize(values * double(Mat_SizeOfClass(array.class_type)));
  constexpr double kBestDeflateRatio = 1032;
  if (values == 0 || values > double(fileSize) * kBestDeflateRatio) refuseDamaged();
}

MatlabArray loadMatlabArray(const std::filesystem::path& file) {
  static const auto listener = matioListener(Mat_LogInitFunc);
  static BorrowedSetting log =
      borrowedHook(reinterpret_cast<void*>(Mat_LogInitFunc), reinterpret_cast<void*>(listener), [] {
        const QuietHdf5 quiet;
        Mat_LogInitFunc("matio", listener);
      });
  const std::scoped_lock listening(log);
  const std::string header = readFileBytes(file, 0, 128);
  const ByteOrder order = header.ends_with("IM") ? ByteOrder::Little : ByteOrder::Big;
  static std::mutex hdf5;  // Version 7.3 is HDF5, whose library is not re-entrant.
  std::unique_lock lock(hdf5, std::defer_lock);
  const bool version5 = header.ends_with("\1IM") || header.ends_with(std::string_view("\1\0MI", 4));
  version5 ? checkMatlabElements(file, order) : lock.lock();
  std::optional<QuietHdf5> quiet;
  if (!version5) quiet.emplace();

  matioComplained = false;
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> matlab(Mat_Open(file.string().c_str(), MAT_ACC_RDONLY), Mat_Close);
  if (!matlab) refuseDamaged();
  MatlabArray array = chooseMatlabArray(matlab.get());
  checkMatlabArray(*array, readableFileSize(file));
  if (Mat_VarReadDataAll(matlab.get(), array.get()) != 0 || matioComplained || array->data == nullptr) refuseDamaged();
  // A copy of the description that owns the data and nothing of the file, which is about to close.
  MatlabArray detached(Mat_VarCreate(nullptr, array->class_type, array->data_type, array->rank, array->dims,
                                     array->data, MAT_F_DONT_COPY_DATA),
                       Mat_VarFree);
  if (!detached) refuseDamaged();
  std::swap(detached->mem_conserve, array->mem_conserve);
  return detached;
}

}  // namespace

void readMatlab(const Reading& reading) {
  const MatlabArray array = loadMatlabArray(reading.file);
  const NumberFormat format = matlabFormat(*array).value_or(NumberFormat{});
  const std::size_t rows = array->dims[0];
  const std::size_t plane = rows * array->dims[1];
  // As in MATLAB itself, a third dimension of three is red, green and blue.
  const std::size_t bands = array->rank > 2 && array->dims[2] == 3 ? 3 : 1;
  const ArrayLayout layout{{array->nbytes / format.rowBytes(plane * bands), plane * bands},
                           {rows, 1},
                           {array->dims[1], rows},
                           {bands, plane}};
  reading.supply(layout.frames.size,
                 [&](std::size_t index) { return StoredFrame{layout.frame(array->data, format, index)}; });
}

}  // namespace lbpw
