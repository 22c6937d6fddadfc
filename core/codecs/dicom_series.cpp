// Which DICOM files are the sections of one volume, and in what order (PS3.3, C.7.6.2).

#include <dcmtk/dcmdata/dcdeftag.h>

#include <map>
#include <mutex>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/codecs/dicom_file.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/stored_stack.hpp"

namespace lbpw {
namespace {

constexpr double kSamePlaceMillimetres = 1e-4;

/// Three numbers of an element, which an enhanced file keeps in a group for each frame, or in one for all.
std::optional<cv::Vec3d> dicomVector(DcmItem& tags, std::size_t frame, const DcmTagKey& group, const DcmTagKey& tag,
                                     int first = 0) {
  for (DcmItem* item : {dicomItem(dicomItem(&tags, DCM_PerFrameFunctionalGroupsSequence, frame), group),
                        dicomItem(dicomItem(&tags, DCM_SharedFunctionalGroupsSequence), group), &tags}) {
    if (item == nullptr) continue;
    cv::Vec3d vector;
    for (int axis = 0; axis < 3; ++axis) vector[axis] = dicomNumber(*item, tag, first + axis).value_or(NAN);
    if (std::isfinite(cv::norm(vector))) return vector;
  }
  return {};
}

/// The place of a file that is one section.
std::optional<DicomPlace> placeOfSection(const fs::path& file) {
  if (readerOf(file) != readDicom) return {};
  const std::scoped_lock borrowed(quietAndLenientDcmtk());
  DcmFileFormat format;
  DcmItem& tags = *format.getDataset();
  try {
    readDicomTags(file, format);
  } catch (const Error&) {
    // A file that is cut short stays in its series if it can, which is then not used in part.
    if (!dicomPlace(tags, 0)) throw;
  }
  return dicomNumber(tags, DCM_NumberOfFrames).value_or(1) > 1 ? std::nullopt : dicomPlace(tags, 0);
}

bool areParallelSections(const DicomPlace& a, const DicomPlace& b) {
  return a.size == b.size && cv::norm(a.across - b.across) + cv::norm(a.down - b.down) < 1e-2;
}

}  // namespace

std::optional<DicomPlace> dicomPlace(DcmItem& tags, std::size_t frame) {
  const auto position = dicomVector(tags, frame, DCM_PlanePositionSequence, DCM_ImagePositionPatient);
  const auto across = dicomVector(tags, frame, DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient);
  const auto down = dicomVector(tags, frame, DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient, 3);
  const auto side = [&](const DcmTagKey& tag) { return cv::saturate_cast<int>(dicomNumber(tags, tag).value_or(0)); };
  if (!position || !across || !down || cv::norm(across->cross(*down)) < 0.5 || side(DCM_Rows) < 1) return {};
  OFString series;
  tags.findAndGetOFString(DCM_SeriesInstanceUID, series);
  return DicomPlace{{series.c_str(), series.size()},
                    {side(DCM_Columns), side(DCM_Rows)},
                    dicomPixelSize(tags),
                    *position,
                    cv::normalize(*across),
                    cv::normalize(*down)};
}

std::pair<Geometry, std::vector<int>> stackDicomPlaces(const std::vector<DicomPlace>& places,
                                                       const std::vector<std::string>& names) {
  const cv::Vec3d normal = places.front().across.cross(places.front().down);
  std::vector<int> order = indicesBelow(places.size());
  std::ranges::stable_sort(order, {}, [&](int index) { return places[index].position.dot(normal); });
  const auto stepAfter = [&](int at) { return places[order[at + 1]].position - places[order[at]].position; };
  std::vector<int> steps = indicesBelow(places.size() - 1);
  std::ranges::stable_sort(steps, {}, [&](int at) { return stepAfter(at).dot(normal); });
  const cv::Vec3d usual = stepAfter(steps[(steps.size() - 1) / 2]);
  for (const int at : steps) {
    const auto& [lower, upper] = std::tie(names[order[at]], names[order[at + 1]]);
    if (!areParallelSections(places[order[at]], places[order[at + 1]]))
      throw Error("Its sections {} and {} differ in size or direction.", lower, upper);
    if (stepAfter(at).dot(normal) < kSamePlaceMillimetres) {
      throw Error(
          "Its sections {} and {} lie in one place, as of two times or echoes. Give each volume a folder of its own.",
          lower, upper);
    }
    // Positions are often rounded to a hundredth or a tenth of a millimetre.
    if (cv::norm(stepAfter(at) - usual) <= 0.25 * cv::norm(usual)) continue;
    throw Error(
        "A section is missing between {} and {}, or the series is uneven: they are {:.4g} mm apart, and most are "
        "{:.4g} mm. To take each file as an image, give --no-volumes.",
        lower, upper, cv::norm(stepAfter(at)), cv::norm(usual));
  }
  const DicomPlace& first = places[order.front()];
  const cv::Vec3d x = first.across * first.pixelSize.x;
  const cv::Vec3d y = first.down * first.pixelSize.y;
  const cv::Vec3d z = (places[order.back()].position - first.position) / double(steps.size());
  const cv::Vec3d& origin = first.position;
  Geometry geometry{
      .width = first.size.width, .height = first.size.height, .sections = int(places.size()), .medical = true};
  geometry.place(
      {-x[0], -y[0], -z[0], -origin[0], -x[1], -y[1], -z[1], -origin[1], x[2], y[2], z[2], origin[2], 0, 0, 0, 1},
      "mm");
  return {geometry, order};
}

std::vector<std::vector<fs::path>> dicomSeriesAmong(const std::vector<fs::path>& files) {
  struct Group {
    DicomPlace first;
    std::vector<fs::path> files;
    bool hasDepth = false;
  };
  std::map<std::string, std::vector<Group>> groups;
  for (const fs::path& file : files) {
    if (hasMediaName(file) && lowerCased(file.extension().string()) != ".dcm") continue;
    std::optional<DicomPlace> place;
    try {
      place = placeOfSection(file);
    } catch (const Error&) {
      continue;  // It stays a sample of its own, and is then reported.
    }
    if (!place) continue;
    std::vector<Group>& ofSeries = groups[place->series];
    auto group = std::ranges::find_if(ofSeries, std::bind_front(areParallelSections, *place), &Group::first);
    if (group == ofSeries.end()) group = ofSeries.insert(group, {*place});
    group->files.push_back(file);
    group->hasDepth |= std::abs((place->position - group->first.position).dot(place->across.cross(place->down))) >=
                       kSamePlaceMillimetres;
  }
  std::vector<std::vector<fs::path>> series;
  for (const auto& [name, ofSeries] : groups) {
    for (const Group& group : ofSeries) {
      if (group.hasDepth) series.push_back(group.files);
    }
  }
  std::ranges::sort(series);
  return series;
}

StoredStack openDicomSeries(const std::vector<fs::path>& files, bool earlierReading) {
  checkFrameCount(std::ssize(files));
  if (files.size() < 2) throw Error("A series has at least two sections.");
  const std::vector<std::string> names = mapped(files, [](const fs::path& file) { return file.filename().string(); });
  const std::vector<DicomPlace> places = mapped(indicesBelow(files.size()), [&](int index) {
    return prefixingErrors("Section " + names[index] + ": ", [&] {
      const std::optional<DicomPlace> place = placeOfSection(files[index]);
      if (!place) throw Error("It has no position.");
      return *place;
    });
  });
  const auto [geometry, order] = stackDicomPlaces(places, names);
  return {geometry, [ordered = valuesAt(files, order), earlierReading](int index) {
            StoredFrame frame = readFolderFrame(ordered[index], earlierReading);
            // Each file may have a slope of its own, and a volume has one depth.
            if (frame.pixels.channels() == 1 && frame.pixels.depth() != CV_8U)
              frame.pixels.convertTo(frame.pixels, CV_32F);
            frame.white = 0;
            return frame;
          }};
}

}  // namespace lbpw
