#include "core/codecs/stored_stack.hpp"

#include <map>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/image/mask.hpp"
#include "core/image/section_store.hpp"

namespace lbpw {
namespace {

/// Frames that say nothing of their axes.
StoredStack stackOfFrames(std::size_t count, std::function<StoredFrame(int)> frameAt) {
  checkFrameCount(std::int64_t(count));
  const cv::Size size = frameAt(0).pixels.size();
  return {{.width = size.width, .height = size.height, .times = int(count)}, std::move(frameAt)};
}

StoredFrame arrayFrameAt(const PixelArray& array, int index) {
  const cv::Mat& pixels = array.frames[index];
  if (pixels.empty()) throw Error("The array has no pixels.");
  if (pixels.dims != 2) throw Error("The array has {} dimensions, not rows and columns.", pixels.dims);
  checkFrameSize(pixels.cols, pixels.rows);
  StoredFrame frame = frameOfArray(pixels, array.colour);
  for (const cv::Mat& mask : {array.mask, array.masks.empty() ? cv::Mat() : array.masks[index]}) {
    checkMaskSize(mask, pixels.size(), "its mask");
    if (!mask.empty()) frame.mask = intersectMasks(frame.mask, maskOfNonZero(mask));
  }
  return frame;
}

StoredStack openArray(const std::shared_ptr<const PixelArray>& array) {
  if (array->frames.empty()) throw Error("The array has no frames.");
  if (!array->masks.empty() && array->masks.size() != array->frames.size())
    throw Error("It has {}, but its mask has {}.", countOf(array->frames.size(), "section"), array->masks.size());
  checkFrameCount(std::ssize(array->frames));
  const cv::Mat& first = array->frames.front();
  return {{.width = first.cols, .height = first.rows, .times = int(array->frames.size())},
          [array](int index) { return arrayFrameAt(*array, index); }};
}

/// NumPy and MATLAB arrays are read whole in any case.
StoredStack openArrayFile(const fs::path& file) {
  const auto frames = std::make_shared<std::vector<StoredFrame>>();
  const FrameSink keep = [&](const StoredFrame& frame) {
    frames->push_back(frame);
    return true;
  };
  readFrames({{.sections = true}, file, keep});
  if (frames->empty()) refuseDamaged("it has no frames");
  return stackOfFrames(frames->size(), [frames](int index) { return (*frames)[index]; });
}

/// The last number in a file's name.
std::optional<std::int64_t> sectionNumberOf(const fs::path& file) {
  constexpr const char* kDigits = "0123456789";
  std::string stem = file.stem().string();
  stem.erase(stem.find_last_of(kDigits) + 1);
  return numberIn<std::int64_t>(stem.substr(stem.find_last_not_of(kDigits) + 1));
}

void requireEvenNumbers(const std::vector<fs::path>& files) {
  std::vector<std::int64_t> steps;
  for (std::size_t index = 1; index < files.size(); ++index) {
    const auto before = sectionNumberOf(files[index - 1]);
    const auto own = sectionNumberOf(files[index]);
    if (!before || !own || *own <= *before) {
      throw Error("{} and {} are not numbered as the sections of one volume.", files[index - 1].filename().string(),
                  files[index].filename().string());
    }
    steps.push_back(*own - *before);
  }
  const auto [least, most] = std::ranges::minmax_element(steps);
  if (steps.empty() || *least == *most) return;
  throw Error("A section is missing between {} and {}.", files[most - steps.begin()].filename().string(),
              files[most - steps.begin() + 1].filename().string());
}

StoredStack openFolder(const SampleSource& source, bool earlierReading) {
  const std::vector<fs::path> files = framesOfFolder(source.path);
  const std::vector<std::vector<fs::path>> series = dicomSeriesAmong(files);
  if (series.size() > 1) {
    throw Error("The folder holds {} DICOM series, such as those of {} and {}. Give each a folder of its own.",
                series.size(), series[0][0].filename().string(), series[1][0].filename().string());
  }
  if (series.size() == 1) return openDicomSeries(series.front(), earlierReading);
  const StackOptions& options = source.region.stack;
  if (options.volumes.value_or(options.spacing.has_value())) requireEvenNumbers(files);
  return stackOfFrames(files.size(), [=](int index) { return readFolderFrame(files[index], earlierReading); });
}

std::optional<StoredStack> openAsStored(const SampleSource& source, bool earlierReading) {
  const StackOptions& options = source.region.stack;
  if (source.pixels) return openArray(source.pixels);
  if (!options.series.empty()) return openDicomSeries(options.series, earlierReading);
  if (options.volumes == false) return {};
  if (std::error_code ignored; fs::is_directory(source.path, ignored)) return openFolder(source, earlierReading);
  Reader* const reader = supportedReaderOf(source.path);
  if (reader == readTiff) return openTiff(source.path, earlierReading, true);
  if (reader == readDicom) return openDicom(source.path, earlierReading, true);
  if (reader == readNifti) return openNifti(source.path);
  if ((reader == readNumpy || reader == readMatlab) && (options.volumes || options.spacing))
    return openArrayFile(source.path);
  return {};
}

/// The turn and the shift that take a voxel of the image to the same voxel of its marks, if there are any.
std::optional<std::pair<AxisTurn, cv::Vec3i>> wayBetweenGrids(const Geometry& image, const Geometry& marks) {
  if (!image.toPatient || !marks.toPatient) return {};
  const double perUnit = metresIn(image.spacing.unit).value_or(1) / metresIn(marks.spacing.unit).value_or(1);
  const cv::Matx44d toMarks =
      marks.toPatient->inv() * cv::Matx44d::diag({perUnit, perUnit, perUnit, 1}) * *image.toPatient;
  AxisTurn turn;
  for (int axis = 0; axis < 3; ++axis) {
    const std::array along{std::abs(toMarks(0, axis)), std::abs(toMarks(1, axis)), std::abs(toMarks(2, axis))};
    turn.from[axis] = int(std::ranges::max_element(along) - along.begin());
    turn.mirrored[axis] = toMarks(turn.from[axis], axis) < 0;
  }
  if (!std::ranges::is_permutation(turn.from, AxisTurn().from)) return {};
  const cv::Matx44d toTurned = turn.toEarlier(marks.size()).inv() * toMarks;
  cv::Vec3i shift;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(std::abs(toTurned(axis, 3)) < kLongestSide)) return {};
    shift[axis] = cvRound(toTurned(axis, 3));
    // How far any voxel can be from its place, in voxels.
    double miss = std::abs(toTurned(axis, 3) - shift[axis]);
    for (int other = 0; other < 3; ++other)
      miss += std::abs(toTurned(axis, other) - (axis == other ? 1 : 0)) * image.size()[other];
    if (miss > 0.25) return {};
  }
  return std::pair(turn, shift);
}

StoredStack shiftedOnto(const StoredStack& marks, const cv::Vec3i& shift, const Geometry& image) {
  const Geometry& own = marks.geometry;
  const cv::Point corner(shift[0], shift[1]);
  const cv::Rect common = cv::Rect(corner, cv::Size(image.width, image.height)) & cv::Rect(0, 0, own.width, own.height);
  if (common.empty() || shift[2] >= own.sections || shift[2] + image.sections <= 0)
    throw Error("It lies outside its volume, by the places that the two files give.");
  return {image, [=, first = marks.frameAt(0)](int index) {
            const int depth = index % image.sections + shift[2];
            const bool reached = depth >= 0 && depth < marks.geometry.sections;
            StoredFrame frame =
                reached ? marks.frameAt(index / image.sections * marks.geometry.sections + depth) : first;
            cv::Mat pixels = cv::Mat::zeros(image.height, image.width, frame.pixels.type());
            if (reached) frame.pixels(common).copyTo(pixels(common - corner));
            frame.pixels = pixels;
            frame.mask = frame.alpha = cv::Mat();
            return frame;
          }};
}

/// Images that label some of the sections, with the same numbers in their names.
StoredStack openByNumber(const std::vector<fs::path>& files, const fs::path& images, const Geometry& geometry) {
  std::map<std::optional<std::int64_t>, int> sections;
  for (int index = 0; const fs::path& image : framesOfFolder(images)) sections[sectionNumberOf(image)] = index++;
  std::map<int, fs::path> found;
  for (const fs::path& file : files) {
    const auto section = sections.find(sectionNumberOf(file));
    if (section == sections.end() || !found.emplace(section->second, file).second)
      throw Error("{} has the number of no section of its own in {}.", file.filename().string(), images.string());
  }
  return {geometry, [=](int index) {
            if (!found.contains(index)) return StoredFrame();
            StoredFrame frame = readFolderFrame(found.at(index), false);
            checkMaskSize(frame.pixels, {geometry.width, geometry.height}, found.at(index).filename().string());
            return frame;
          }};
}

}  // namespace

void StoredStack::supply(const Reading& reading) const {
  reading.supply(geometry.frames(), [&](std::size_t index) { return frameAt(int(index)); });
}

StoredStack StoredStack::turned(const AxisTurn& turn) const {
  if (turn == AxisTurn{}) return *this;
  // The mask is turned as one more channel.
  const auto last = std::make_shared<StoredFrame>();
  const SectionAt joinedAt = [stored = *this, last](int index) {
    *last = stored.frameAt(index);
    if (last->pixels.size() != cv::Size(stored.geometry.width, stored.geometry.height))
      throw Error("Its sections differ in size.");
    cv::Mat joined;
    cv::Mat mask(last->pixels.size(), CV_MAKETYPE(last->pixels.depth(), 1), cv::Scalar(1));
    if (!last->mask.empty()) mask.setTo(0, ~last->mask);
    if (!last->alpha.empty()) mask.setTo(0, last->alpha == 0);
    cv::merge(std::vector{last->pixels, mask}, joined);
    return joined;
  };
  return {geometry.turned(turn),
          [sectionAt = turnedSections(joinedAt, geometry.size(), turn), last](int index) {
            std::vector<cv::Mat> planes;
            cv::split(sectionAt(index), planes);
            StoredFrame frame = *last;
            frame.pixels = frame.alpha = cv::Mat();
            frame.mask = unlessFull(planes.back() != 0);
            cv::merge(planes.data(), planes.size() - 1, frame.pixels);
            return frame;
          },
          namesTime};
}

std::optional<StoredStack> openStack(const SampleSource& source, bool earlierReading) {
  std::optional<StoredStack> stack = openAsStored(source, earlierReading);
  if (!stack) return {};
  const StackOptions& options = source.region.stack;
  Geometry& geometry = stack->geometry;
  if (!geometry.isVolume() && options.volumes.value_or(options.spacing && !stack->namesTime))
    std::swap(geometry.sections, geometry.times);
  if (geometry.isVolume()) checkVoxelCount(geometry);
  return stack->turned(standardTurn(geometry));
}

StoredStack openLaidOn(const SampleSource& marks, const SampleSource& image, const Geometry& geometry) {
  std::error_code ignored;
  if (!marks.pixels && !image.pixels && !geometry.medical && fs::is_directory(marks.path, ignored) &&
      fs::is_directory(image.path, ignored)) {
    const std::vector<fs::path> files = framesOfFolder(marks.path);
    if (std::ssize(files) < geometry.frames()) return openByNumber(files, image.path, geometry);
  }
  std::optional<StoredStack> stack = openAsStored({marks.path, marks.pixels, {.stack = {.volumes = true}}}, false);
  if (!stack) stack = stackOfFrames(1, [file = marks.path](int) { return readStoredImage(file); });
  Geometry& own = stack->geometry;
  if (own.toPatient && geometry.toPatient && own.times == geometry.times) {
    const auto way = wayBetweenGrids(geometry, own);
    if (way) return shiftedOnto(stack->turned(way->first), way->second, geometry);
    throw Error("It has {} that do not lie on the volume's {}. Resample it to the volume's grid.", own.text(),
                geometry.text());
  }
  const Geometry stored = geometry.turned(geometry.turn.inverse());
  if (own.width != stored.width || own.height != stored.height || own.frames() != stored.frames()) {
    throw Error("It is {}×{}×{}, and what it marks is {}×{}×{}.", own.width, own.height, own.frames(), stored.width,
                stored.height, stored.frames());
  }
  own = stored;
  return stack->turned(geometry.turn);
}

}  // namespace lbpw
