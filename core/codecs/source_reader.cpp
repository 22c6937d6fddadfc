#include "core/codecs/frame_reader.hpp"

#include <map>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/codecs/stored_stack.hpp"
#include "core/image/bands.hpp"
#include "core/image/mask.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {
namespace {

constexpr const char* kNothingCounts = "None of its pixels counts: all are masked, marked as no data, or not finite.";

cv::Mat readRegionMask(const std::filesystem::path& file, bool earlierReading) try {
  const StoredFrame stored = readStoredImage(file, earlierReading);
  cv::Mat marks = flattened({.pixels = stored.pixels,
                             .palette = stored.palette,
                             .negative = earlierReading ? stored.negative : std::nullopt})
                      .pixels;
  if (marks.depth() == CV_8U && readerOf(file) == readJpeg) {
    // JPEG leaves faint ripples around what was painted.
    marks = cv::Mat(marks.reshape(1) > cv::norm(marks, cv::NORM_INF) / 2).reshape(marks.channels());
  }
  const cv::Mat marked = maskOfNonZero(marks);
  const cv::Mat visible = stored.alpha.empty() ? cv::Mat() : unlessFull(stored.alpha > 0);
  return visible.empty() || cv::countNonZero(visible) == 0 ? marked : visible;  // Paint on a transparent layer.
} catch (const Error& cause) {
  throw Error("Its mask {} cannot be used. {}", file.string(), cause.what());
}

cv::Rect boxWithin(const cv::Rect& box, cv::Size size) {
  const cv::Rect inside = box & cv::Rect({}, size);
  if (!inside.empty()) return inside;
  throw Error("Its region, {}×{} pixels at {}, {}, lies outside its {}×{} pixels.", box.width, box.height, box.x, box.y,
              size.width, size.height);
}

/// A frame as `readSource` gives it. One of which nothing counts is 0.
StoredFrame regionOfFrame(const StoredFrame& stored, const cv::Mat& regionMask, const SampleRegion& region,
                          const std::vector<int>& bands, bool earlierReading) {
  StoredFrame frame = flattened(stored);
  checkMaskSize(regionMask, frame.pixels.size(), "its mask " + region.mask.string());
  frame.mask = intersectMasks(frame.mask, regionMask);
  if (!region.box.empty()) {
    const cv::Rect inside = boxWithin(region.box, frame.pixels.size());
    frame.pixels = frame.pixels(inside).clone();
    if (!frame.mask.empty()) frame.mask = frame.mask(inside).clone();
  }
  frame.pixels = chooseBands(frame.pixels, frame.colour, bands);
  frame.colour = frame.colour && stored.pixels.channels() <= 3;
  if (frame.pixels.depth() != CV_8U && frame.pixels.depth() != CV_16U) {
    frame.pixels.convertTo(frame.pixels, CV_32F);
    if (frame.noData) frame.noData = float(*frame.noData);
  }
  frame.mask = unlessFull(intersectMasks(frame.mask, measuredPixels(frame.pixels, frame.noData, !earlierReading)));
  frame.pixels = countsNoPixel(frame.mask) ? cv::Mat(cv::Mat::zeros(frame.pixels.size(), frame.pixels.type()))
                                           : filledOutside(frame.pixels, frame.mask);
  return frame;
}

/// Moves the first voxel to `corner` and makes the steps `scale` times as long, both in the present voxels.
void regrid(Geometry& geometry, const cv::Vec3i& size, const cv::Vec3d& corner, const cv::Vec3d& scale) {
  std::tie(geometry.width, geometry.height, geometry.sections) = std::tuple(size[0], size[1], size[2]);
  geometry.spacing = spacingIn(geometry.spacing.sides().mul(scale), geometry.spacing.unit);
  const cv::Matx44d toPresent(scale[0], 0, 0, corner[0], 0, scale[1], 0, corner[1], 0, 0, scale[2], corner[2], 0, 0, 0,
                              1);
  if (geometry.toPatient) geometry.toPatient = *geometry.toPatient * toPresent;
  geometry.file.clear();
}

/// Where each frame of a volume counts, by the sample's mask: one image for all sections, or a volume.
std::function<cv::Mat(int)> regionMasksOf(const SampleSource& source, const Geometry& geometry) {
  const fs::path& file = source.region.mask;
  if (file.empty()) return [](int) { return cv::Mat(); };
  const std::string prefix = fmt::format("Its mask {} cannot be used. ", file.string());
  const Geometry own = prefixingErrors(prefix, [&] { return readGeometry(file); });
  if (std::error_code ignored; own.frames() == 1 && !own.toPatient && !fs::is_directory(file, ignored))
    return [mask = readRegionMask(file, false)](int) { return mask; };
  return [=, laid = prefixingErrors(prefix, [&] { return openLaidOn(file, source, geometry); })](int index) {
    const StoredFrame marks = prefixingErrors(prefix, [&] { return laid.frameAt(index); });
    if (marks.pixels.empty()) return cv::Mat(cv::Mat::zeros(geometry.height, geometry.width, CV_8U));
    return maskOfNonZero(flattened({.pixels = marks.pixels, .palette = marks.palette}).pixels);
  };
}

/// The sections of a volume that `readSource` gives, cut to the box around its masked region.
StoredStack regionOfVolume(const StoredStack& whole, const SampleSource& source, const std::vector<int>& bands,
                           bool earlierReading) {
  Geometry geometry = whole.geometry;
  const auto maskAt = regionMasksOf(source, geometry);
  SampleRegion region = source.region;
  const cv::Rect all(0, 0, geometry.width, geometry.height);
  region.box = region.box.empty() ? all : boxWithin(region.box, all.size());
  cv::Range depths(0, geometry.sections);
  if (geometry.times == 1 && (!region.mask.empty() || (source.pixels && !source.pixels->masks.empty()))) {
    cv::Rect around;
    for (int depth = 0; depth < geometry.sections; ++depth) {
      const cv::Mat mask = region.mask.empty() ? whole.frameAt(depth).mask : maskAt(depth);
      checkMaskSize(mask, all.size(), "its mask " + region.mask.string());
      const cv::Rect own = cv::boundingRect(mask(region.box).clone());
      if (own.empty()) continue;
      depths = {around.empty() ? depth : depths.start, depth + 1};
      around |= own;
    }
    if (around.empty()) throw Error(kNothingCounts);
    // With a rim, so that a small region is not too small a sample.
    const cv::Point rim(8, 8);
    region.box &= cv::Rect(around.tl() - rim, around.br() + rim) + region.box.tl();
  }
  if (const auto& stated = region.stack.spacing) geometry = geometry.withSpacing(*stated);
  if (region.box != all || depths.size() != geometry.sections) {
    regrid(geometry, {region.box.width, region.box.height, depths.size()},
           cv::Vec3i(region.box.x, region.box.y, depths.start), {1, 1, 1});
  }
  if (region.box == all) region.box = {};
  return {geometry, [=](int index) {
            const int frame = index + depths.start;
            StoredFrame stored = whole.frameAt(frame);
            // One scan is unsigned in DICOM and signed in NIfTI, and must be on one scale in both.
            if (geometry.medical && stored.pixels.type() == CV_16UC1) {
              stored.pixels.convertTo(stored.pixels, CV_32F);
              stored.white = 0;
            }
            return regionOfFrame(stored, maskAt(frame), region, bands, earlierReading);
          }};
}

/// The sections that make one with `scale` times their spacing, and their shares. `place` counts sections from the
/// middle of the first. As `resizedPixels` does, it averages to shrink and interpolates to grow.
std::map<int, double> sectionShares(double place, double scale, int sections) {
  const double reach = std::max(scale, 1.0) / 2;
  const double middle = place + 0.5;
  std::map<int, double> shares;
  for (int section = cvFloor(middle - reach); section < middle + reach; ++section) {
    const double overlap = std::min(middle + reach, section + 1.0) - std::max(middle - reach, double(section));
    if (overlap > 1e-9) shares[std::clamp(section, 0, sections - 1)] += overlap / (2 * reach);
  }
  return shares;
}

/// The size that a volume has on another grid.
cv::Vec3i sizeOnGrid(const Geometry& geometry, const Spacing& grid) {
  constexpr double kMostFactor = 16;
  cv::Vec3i size = geometry.size();
  for (int axis = 0; axis < 3; ++axis) {
    const double factor = geometry.spacing.in(grid.unit).sides()[axis] / grid.sides()[axis];
    if (std::max(factor, 1 / factor) > kMostFactor) {
      throw Error(
          "Its voxels of {} are too unlike {} to be resampled. If its file is wrong, give the spacing (--spacing).",
          geometry.spacing.text(), grid.text());
    }
    size[axis] = std::max(2, cvRound(size[axis] * factor));
  }
  return size;
}

StoredStack resampledVolume(const StoredStack& volume, const Spacing& grid) {
  const Geometry& own = volume.geometry;
  if (own.times > 1)
    throw Error("It is a series of {} volumes, and a sample is one volume. Save each time as a file.", own.times);
  if (!grid.known() || !own.spacing.known() || isNearly(own.spacing, grid)) return volume;
  const cv::Vec3i size = sizeOnGrid(own, grid);
  // Sections are few, so their step is kept exactly, and not stretched to fill the depth.
  const cv::Vec3d scale(double(own.width) / size[0], double(own.height) / size[1],
                        grid.in(own.spacing.unit).z / own.spacing.z);
  const cv::Vec3d corner =
      (cv::Vec3d(own.size()) - cv::Vec3d::all(1) - scale.mul(cv::Vec3d(size) - cv::Vec3d::all(1))) / 2;
  Geometry geometry = own;
  regrid(geometry, size, corner, scale);
  checkFrameSize(size[0], size[1]);
  checkVoxelCount(geometry);
  const auto resized = [plane = cv::Size(size[0], size[1])](const cv::Mat& pixels) {
    cv::Mat floats;
    pixels.convertTo(floats, CV_32F);
    return resizedPixels(floats, plane);
  };
  return {geometry, [=, held = std::map<int, StoredFrame>()](int index) mutable {
            const std::map<int, double> shares =
                sectionShares(corner[2] + index * scale[2], scale[2], volume.geometry.sections);
            std::erase_if(held, [&](const auto& one) { return !shares.contains(one.first); });
            StoredFrame frame;
            cv::Mat sum;
            cv::Mat counted = cv::Mat::zeros(size[1], size[0], CV_32F);
            double total = 0;
            for (const auto& [section, share] : shares) {
              if (!held.contains(section)) held[section] = volume.frameAt(section);
              frame = held[section];
              if (countsNoPixel(frame.mask)) continue;
              const cv::Mat part = filterBands(frame.pixels, resized) * share;
              sum = sum.empty() ? part : cv::Mat(sum + part);
              frame.mask.empty() ? counted += 255 * share : counted += resized(frame.mask) * share;
              total += share;
            }
            cv::Mat pixels = cv::Mat::zeros(counted.size(), frame.pixels.type());
            if (total > 0) sum.convertTo(pixels, pixels.depth(), 1 / total);
            frame.pixels = pixels;
            frame.mask = unlessFull(counted > 127);
            return frame;
          }};
}

Geometry readVolume(const StoredStack& whole, const SampleSource& source, const std::vector<int>& bands,
                    const Reading& reading) {
  StoredStack volume = regionOfVolume(whole, source, bands, reading.earlierReading);
  if (const auto& grid = source.region.stack.grid) volume = resampledVolume(volume, *grid);
  int blank = 0;
  reading.supply(volume.geometry.frames(), [&](std::size_t index) {
    StoredFrame frame = volume.frameAt(int(index));
    if (countsNoPixel(frame.mask) && ++blank == volume.geometry.frames()) throw Error(kNothingCounts);
    frame.isSection = true;
    return frame;
  });
  return volume.geometry;
}

}  // namespace

Geometry readSource(const SampleSource& source, const std::vector<int>& bands, FrameRequest request,
                    const FrameSink& sink) {
  const SampleRegion& region = source.region;
  request.lumaWillDo = request.lumaWillDo && bands.empty();
  Geometry geometry;
  withDecodingErrors([&] {
    const std::optional<StoredStack> stack = openStack(source, request.earlierReading);
    if (stack && stack->geometry.isVolume()) {
      geometry = readVolume(*stack, source, bands, {request, source.path, sink});
      return;
    }
    geometry = stack ? stack->geometry : Geometry{.times = request.first};
    if (!source.pixels) geometry.file = source.path;
    if (region.stack.spacing) geometry.spacing = *region.stack.spacing;
    const cv::Mat regionMask = region.mask.empty() ? cv::Mat() : readRegionMask(region.mask, request.earlierReading);
    const FrameSink take = [&](const StoredFrame& stored) {
      const StoredFrame frame = regionOfFrame(stored, regionMask, region, bands, request.earlierReading);
      if (countsNoPixel(frame.mask)) throw Error(kNothingCounts);
      std::tie(geometry.width, geometry.height) = std::pair(frame.pixels.cols, frame.pixels.rows);
      if (!stack) ++geometry.times;
      return sink(frame);
    };
    const Reading reading{request, source.path, take};
    stack ? stack->supply(reading) : readFrames(reading);
  });
  return geometry;
}

Geometry readGeometry(const SampleSource& source) {
  const SampleSource whole(source.path, source.pixels, {.stack = source.region.stack});
  std::optional<StoredStack> stack;
  withDecodingErrors([&] { stack = openStack(whole); });
  if (!stack) return readSource(whole, {}, {.lumaWillDo = true}, [](const StoredFrame&) { return true; });
  const std::optional<Spacing>& stated = whole.region.stack.spacing;
  return stated ? stack->geometry.withSpacing(*stated) : stack->geometry;
}

}  // namespace lbpw
