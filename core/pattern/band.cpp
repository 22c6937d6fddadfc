#include "core/pattern/band.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace lbpw {
namespace {

constexpr int kBandPixels = 24 * 1024;
constexpr int kWidestBand = 1024;

BitRule ruleOf(Coding coding, int half) {
  if (coding == Coding::Ternary) return half == 0 ? BitRule::Above : BitRule::Below;
  return coding == Coding::Binary ? BitRule::NotBelow : BitRule::Apart;
}

/// `box` less the columns and rows of `hole`, as up to four boxes.
std::vector<Box> boxesAround(const Box& box, cv::Rect hole) {
  hole &= cv::Rect(box.x, box.y, box.width, box.height);
  if (hole.empty()) return {box};
  const cv::Point end = hole.br();
  return {{box.x, box.y, box.t, box.width, hole.y - box.y, box.frames},
          {box.x, hole.y, box.t, hole.x - box.x, hole.height, box.frames},
          {end.x, hole.y, box.t, box.x + box.width - end.x, hole.height, box.frames},
          {box.x, end.y, box.t, box.width, box.y + box.height - end.y, box.frames}};
}

/// A gap is at most eight bytes and there is one in every row, so a call to memset would cost more than the codes.
void clearGap(std::uint8_t* gap, std::size_t size) {
  static constexpr std::uint8_t kKept[16] = {0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255};
  std::uint64_t bytes = 0;
  std::uint64_t kept = 0;
  std::memcpy(&bytes, gap, 8);
  std::memcpy(&kept, kKept + 8 - size, 8);
  bytes &= kept;
  std::memcpy(gap, &bytes, 8);
}

void growTo(std::vector<std::uint8_t>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

void Band::load(const Picture& picture, const Box& centres, const Neighbourhood& margin) {
  const int rows = centres.height + 2 * margin.radius;
  const int frames = centres.frames + 2 * margin.timeRadius;
  const std::size_t pixelSize = picture.frames.front().elemSize();
  centres_ = centres;
  rowStride_ = centres.width + 2 * margin.radius;
  frameStride_ = rowStride_ * rows;
  firstCentre_ = (margin.timeRadius * frameStride_ + margin.radius * (rowStride_ + 1)) * pixelSize;
  length_ = rowStart(rowCount() - 1) + centres.width;
  depth_ = picture.frames.front().depth();
  step_ = picture.step;

  growTo(pixels_, (frameStride_ * frames + kKernelSlack) * pixelSize);
  std::uint8_t* target = pixels_.data();
  for (int t = 0; t < frames; ++t) {
    const cv::Mat& frame = picture.frames[centres.t - margin.timeRadius + t];
    for (int y = 0; y < rows; ++y, target += rowStride_ * pixelSize) {
      std::memcpy(target, frame.ptr(centres.y - margin.radius + y, centres.x - margin.radius), rowStride_ * pixelSize);
    }
  }
}

const std::uint8_t* Band::codePlanes(std::span<const Neighbour> neighbours, const PatternSpace& space, int half) {
  growTo(planes_, (neighbours.size() + 7) / 8 * planeStride());
  for (std::size_t first = 0; first < neighbours.size(); first += 8) {
    const std::size_t count = std::min<std::size_t>(8, neighbours.size() - first);
    std::ptrdiff_t distances[8];
    for (std::size_t k = 0; k < count; ++k) {
      const Neighbour& offset = neighbours[first + k];
      distances[k] = offset.dt * std::ptrdiff_t(frameStride_) + offset.dy * std::ptrdiff_t(rowStride_) + offset.dx;
    }
    std::uint8_t* plane = planes_.data() + first / 8 * planeStride();
    compareNeighbours(pixels_.data() + firstCentre_, depth_, length_, {distances, count}, ruleOf(space.coding, half),
                      space.threshold * step_, plane);
    for (int t = 0; t < centres_.frames; ++t) {
      std::uint8_t* gap = plane + t * frameStride_ + centres_.width;
      for (int y = 1; y < centres_.height; ++y, gap += rowStride_) clearGap(gap, rowStride_ - centres_.width);
      std::fill(gap, plane + (t + 1 < centres_.frames ? (t + 1) * frameStride_ : planeStride()), 0);
    }
  }
  return planes_.data();
}

void forEachBand(const Picture& picture, const Box& centres, const Neighbourhood& margin, const Job& job,
                 const std::function<void(Band&)>& visit) {
  if (centres.volume() == 0) return;
  thread_local Band band;
  const int width = std::min(centres.width, kWidestBand);
  const int height = std::min(centres.height, kBandPixels / width);
  const int frames = std::max(1, kBandPixels / (width * height));
  for (int t = 0; t < centres.frames; t += frames) {
    for (int y = 0; y < centres.height; y += height) {
      job.throwIfCancelled();
      for (int x = 0; x < centres.width; x += width) {
        band.load(picture,
                  {centres.x + x, centres.y + y, centres.t + t, std::min(width, centres.width - x),
                   std::min(height, centres.height - y), std::min(frames, centres.frames - t)},
                  margin);
        visit(band);
      }
    }
  }
}

void forEachPatchBox(const Media& media, const Layout& layout, const Neighbourhood& margin,
                     const std::function<bool(int patch)>& wanted,
                     const std::function<void(int patch, const Picture&, const Box&)>& visit) {
  const std::vector<Patch>& patches = layout.patches();
  media.forEachRun(2 * margin.timeRadius, [&](const Picture& run, int firstFrame) {
    std::map<int, Picture> shrunk;
    for (int index = 0; index < int(patches.size()); ++index) {
      if (!wanted(index)) continue;
      const Patch& patch = patches[index];
      Box box = centresOf(patch, media.shape(), margin.radius, margin.timeRadius);
      const int end = std::min(box.t + box.frames - firstFrame, int(run.frames.size()) - margin.timeRadius);
      box.t = std::max(box.t - firstFrame, margin.timeRadius);
      box.frames = end - box.t;
      if (box.frames <= 0 || box.volume() == 0) continue;
      if (!shrunk.contains(patch.shrink)) shrunk[patch.shrink] = shrink(run, patch.shrink);
      const cv::Rect hole(media.hidden.tl() / patch.shrink, media.hidden.br() / patch.shrink);
      for (const Box& part : boxesAround(box, hole)) visit(index, shrunk[patch.shrink], part);
    }
  });
}

void forEachPatchBand(const Media& media, const PatternSpace& space, const std::function<bool(int patch)>& wanted,
                      const Job& job, const std::function<void(int patch, Band&)>& visit) {
  forEachPatchBox(media, space.layout, space.neighbourhood, wanted,
                  [&](int patch, const Picture& picture, const Box& box) {
                    forEachBand(picture, box, space.neighbourhood, job, [&](Band& band) { visit(patch, band); });
                  });
}

}  // namespace lbpw
