#pragma once

#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcvrpobw.h>

#include <filesystem>
#include <opencv2/core.hpp>
#include <optional>

#include "core/base/borrowed_setting.hpp"
#include "core/codecs/number_format.hpp"
#include "core/image/geometry.hpp"

namespace lbpw {

/// One number of an element, whether it is stored as text or not.
std::optional<double> dicomNumber(DcmItem& item, const DcmTagKey& tag, int place = 0);

/// The bytes of an element, or some of them, in this machine's order.
std::string dicomBytes(DcmElement& element, std::size_t from = 0, std::optional<std::size_t> count = {});

/// An item of a sequence; null if there is none, or no parent.
DcmItem* dicomItem(DcmItem* parent, const DcmTagKey& sequence, std::size_t index = 0);

/// Lock it around the use of DCMTK, which then prints nothing.
BorrowedSetting& quietAndLenientDcmtk();

/// Reads a file's elements. Long ones, such as the pixels, stay on the disk until they are needed.
void readDicomTags(const std::filesystem::path& file, DcmFileFormat& tags);

/// Where a frame lies in the patient, in DICOM's millimetres to the left, the back and the head.
struct DicomPlace {
  std::string series;
  cv::Size size;
  PixelSize pixelSize;
  cv::Vec3d position;  ///< Of its first pixel.
  cv::Vec3d across;    ///< The directions of its rows and its columns.
  cv::Vec3d down;
};

PixelSize dicomPixelSize(DcmItem& tags);
std::optional<DicomPlace> dicomPlace(DcmItem& tags, std::size_t frame);
/// The geometry of these sections, and their order in it. Throws the cause unless they are evenly spaced.
std::pair<Geometry, std::vector<int>> stackDicomPlaces(const std::vector<DicomPlace>& places,
                                                       const std::vector<std::string>& names);

/// The stored values of a DICOM file, in any transfer syntax. Throws the cause, without the path.
class DicomFile {
 public:
  explicit DicomFile(const std::filesystem::path& file);

  DcmDataset& tags() { return *file_.getDataset(); }
  /// Without the bits that are not the pixel's. Three samples come last first.
  cv::Mat values(std::size_t frame);

  std::size_t frames = 1;
  NumberFormat cell;  ///< What is allocated to a value.
  int bitsStored = 8;
  OFString photometric;

 private:
  int whole(const DcmTagKey& tag, int absent);
  void decompress(DcmPixelSequence& fragments, E_TransferSyntax syntax);
  cv::Mat plainCells(std::size_t frame);

  DcmFileFormat file_;
  DcmElement* pixels_ = nullptr;
  DcmPolymorphOBOW decompressed_;
  std::vector<std::string> codestreams_;  ///< One for each frame, in JPEG 2000 or JPEG-LS.
  bool jpegLs_ = false;
  int highBit_ = 0;
};

}  // namespace lbpw
