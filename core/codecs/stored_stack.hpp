#pragma once

#include "core/codecs/frame_reader.hpp"

// Files whose header says where their frames lie. All of these throw the cause, without the path.
namespace lbpw {

/// An open file or series, whose frames one thread may read in any order.
struct StoredStack {
  Geometry geometry;
  std::function<StoredFrame(int index)> frameAt;
  bool namesTime = false;  ///< Its frames are times by the file's word, and not for lack of any.

  void supply(const Reading& reading) const;
  StoredStack turned(const AxisTurn& turn) const;
};

// As they are stored. Without `withAxes`, all frames are times, in the file's order.
StoredStack openTiff(const fs::path& file, bool earlierReading, bool withAxes);
StoredStack openDicom(const fs::path& file, bool earlierReading, bool withAxes);
StoredStack openNifti(const fs::path& file);
/// In the order of their positions. Refuses a series with a gap, or with two sections in one place.
StoredStack openDicomSeries(const std::vector<fs::path>& files, bool earlierReading);

/// Those of the files that are sections of a DICOM series, series by series.
std::vector<std::vector<fs::path>> dicomSeriesAmong(const std::vector<fs::path>& files);

/// The sample with the axes that its options give it, in the standard orientation, and with its file's own spacing.
/// Nothing for what is only read from start to end, such as a PNG or a video. A volume past the limit is refused.
std::optional<StoredStack> openStack(const SampleSource& source, bool earlierReading = false);

/// A mask or labels for the voxels of `image`, as `openStack` reads those. One that knows its place in the patient is
/// turned and shifted to fit, and is 0 where it does not reach; any other has the axes of the image's file. A folder
/// with fewer files than sections has frames without pixels for the others.
StoredStack openLaidOn(const SampleSource& marks, const SampleSource& image, const Geometry& geometry);

}  // namespace lbpw
