#include "core/codecs/volume_writer.hpp"

#include <opencv2/imgproc.hpp>
#include <ostream>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/nifti_file.hpp"
#include "core/codecs/tiff_writer.hpp"

namespace lbpw {
namespace {

/// A colour is one band, and each class's floats are one.
std::vector<cv::Mat> bandsOfMap(const cv::Mat& frame) {
  std::vector<cv::Mat> bands;
  frame.depth() == CV_32F ? cv::split(frame, bands) : bands.push_back(frame);
  return bands;
}

/// Takes in the whole map, and gives each band's frames along the axes of the file that the geometry is from.
std::vector<SectionAt> storedBandsOf(const Geometry& geometry, const SectionSupply& supply) {
  std::vector<SectionStore> stores;
  int count = 0;
  cv::Mat rows;
  supply([&](const cv::Mat& part) {
    rows.push_back(part);
    if (rows.rows < geometry.height) return;
    for (std::size_t band = 0; const cv::Mat& pixels : bandsOfMap(std::exchange(rows, {}))) {
      if (count == 0) stores.emplace_back(cv::Size(geometry.width, geometry.height), pixels.type(), geometry.frames());
      stores.at(band++).put(count, pixels);
    }
    ++count;
  });
  CV_Assert(count == geometry.frames());
  return mapped(stores, [&](const SectionStore& store) {
    return turnedSections([store](int index) { return store.at(index); }, geometry.size(), geometry.turn.inverse());
  });
}

void writeTiffStack(std::streambuf& buffer, const Geometry& geometry, const SectionSupply& supply,
                    const ImageExtras& extras) {
  const bool isImage = geometry.frames() == 1;
  std::optional<TiffWriter> tiff;
  std::int64_t rows = 0;
  supply([&](const cv::Mat& frame) {
    CV_Assert(frame.cols == geometry.width && (isImage || frame.rows == geometry.height));
    const std::vector<cv::Mat> pages = isImage ? std::vector{frame} : bandsOfMap(frame);
    if (!tiff) {
      tiff.emplace(buffer, double(frame.elemSize()) * geometry.width * geometry.height * geometry.frames(), extras);
      if (!isImage) tiff->describeStack(geometry, int(pages.size()));
    }
    for (const cv::Mat& page : pages) {
      // Three bands are written last first, as colours are.
      cv::Mat reversed;
      if (page.type() == CV_32FC3) cv::cvtColor(page, reversed, cv::COLOR_RGB2BGR);
      tiff->addRows(reversed.empty() ? page : reversed, geometry.height);
    }
    rows += frame.rows;
  });
  CV_Assert(rows == std::int64_t{geometry.height} * geometry.frames());
}

}  // namespace

std::string volumeExtension(const Geometry& geometry) { return geometry.medical ? ".nii.gz" : ".tif"; }

void writeVolume(const fs::path& file, const Geometry& geometry, const SectionSupply& supply,
                 const ImageExtras& extras) {
  const std::string extension = lowerCased(file.extension().string());
  const Geometry stored = geometry.turned(geometry.turn.inverse());
  if (!hasNiftiName(file) && extension != ".tif" && extension != ".tiff")
    throw Error("Cannot write {}: the name must end in .tif, .nii or .nii.gz.", file.string());
  writeAtomically(file, [&](std::ostream& stream) {
    if (hasNiftiName(file))
      return writeNifti(stream, extension == ".gz", stored, storedBandsOf(geometry, supply),
                        extras.isMap ? kMapSoftware : "");
    if (geometry.turn == AxisTurn{}) return writeTiffStack(*stream.rdbuf(), geometry, supply, extras);
    const std::vector<SectionAt> bands = storedBandsOf(geometry, supply);
    const SectionSupply turnedBack = [&](const SectionSink& sink) {
      for (int index = 0; index < stored.frames(); ++index) {
        cv::Mat frame;
        cv::merge(mapped(bands, [&](const SectionAt& band) { return band(index); }), frame);
        sink(frame);
      }
    };
    writeTiffStack(*stream.rdbuf(), stored, turnedBack, extras);
  });
}

}  // namespace lbpw
