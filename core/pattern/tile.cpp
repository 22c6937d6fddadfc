#include "core/pattern/tile.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace lbpw {
namespace {

/// The gaps of the square pools are at most eight bytes, for which a call to memset would cost more than the codes.
void clearGap(std::uint8_t* gap, std::size_t size) {
  for (; size > 8; size -= 8, gap += 8) std::memset(gap, 0, 8);
  static constexpr std::uint8_t kKept[16] = {0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255};
  std::uint64_t bytes = 0;
  std::uint64_t kept = 0;
  std::memcpy(&bytes, gap, 8);
  std::memcpy(&kept, kKept + 8 - size, 8);
  bytes &= kept;
  std::memcpy(gap, &bytes, 8);
}

std::uint8_t* grownTo(std::vector<std::uint8_t>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return buffer.data();
}

/// Whether one call of a kernel serves both.
bool differOnlyInPlace(const BitTest& a, const BitTest& b) {
  return a.rule == b.rule && a.threshold == b.threshold && a.plane == b.plane;
}

bool allOnPixels(std::span<const BitTest> tests) {
  return std::ranges::all_of(tests, [](const BitTest& test) { return test.probe.isOnPixel(); });
}

}  // namespace

void Tile::load(const Planes& planes, const Box& centres, const Neighbourhood& margin) {
  planes_ = &planes;
  box_ = centres;
  margin_ = margin;
  rowStride_ = centres.width + 2 * margin.radius;
  frameStride_ = rowStride_ * (centres.height + 2 * margin.radius);
  windowSize_ = frameStride_ * (centres.frames + 2 * margin.timeRadius);
  firstCentre_ = margin.timeRadius * frameStride_ + margin.radius * (rowStride_ + 1);
  length_ = rowStart(rowCount() - 1) + centres.width;
  depth_ = frame().depth();
  pixelSize_ = frame().elemSize();
  countedCentres_ = planes.counted.empty() ? centres.volume() : 0;
  for (int t = centres.t; !planes.counted.empty() && t < centres.t + centres.frames; ++t)
    countedCentres_ += cv::countNonZero(planes.countedIn(t)(this->centres()));
  for (auto& scales : buffers_) {
    for (Buffer& buffer : scales) buffer.filled = false;
  }
  blendableSource_ = nullptr;
}

std::ptrdiff_t Tile::distanceTo(const Offset& offset) const {
  return offset.dt * std::ptrdiff_t(frameStride_) + offset.dy * std::ptrdiff_t(rowStride_) + offset.dx;
}

double Tile::storedThreshold(const BitTest& test) const {
  return test.threshold * picture().step + (test.rule == BitRule::Level ? picture().black : 0);
}

void Tile::copyWindow(Channel channel, std::uint8_t* target) const {
  const std::size_t rowBytes = rowStride_ * pixelSize_;
  for (int t = box_.t - margin_.timeRadius; t < box_.t + box_.frames + margin_.timeRadius; ++t) {
    const cv::Mat& source = channel == Channel::Grey ? picture().frames[t] : planes_->colours[int(channel) - 1];
    for (int y = box_.y - margin_.radius; y < box_.y + box_.height + margin_.radius; ++y, target += rowBytes) {
      std::memcpy(target, source.ptr(y, box_.x - margin_.radius), rowBytes);
    }
  }
}

const std::uint8_t* Tile::pixels(const Plane& plane) {
  auto& scales = buffers_[int(plane.channel)];
  const std::size_t bytes = (windowSize_ + kKernelSlack) * pixelSize_;
  for (int level = 0; level <= plane.scale / 2; ++level) {
    if (std::exchange(scales[level].filled, true)) continue;
    std::uint8_t* target = grownTo(scales[level].bytes, bytes);
    if (level == 0) {
      copyWindow(plane.channel, target);
    } else {
      smoothAlong(scales[level - 1].bytes.data(), depth_, windowSize_, level, grownTo(scratch_, bytes));
      smoothAlong(scratch_.data(), depth_, windowSize_, level * rowStride_, target);
    }
  }
  return scales[plane.scale / 2].bytes.data() + firstCentre_ * pixelSize_;
}

void Tile::compareEight(std::span<const BitTest> tests, std::uint8_t* codes) {
  const BitTest& first = tests.front();
  std::array<std::ptrdiff_t, 8> distances{};
  std::ranges::transform(tests, distances.begin(),
                         [&](const BitTest& test) { return distanceTo(test.probe.pixels[0]); });
  if (first.rule < BitRule::Level &&
      std::ranges::all_of(tests, [&](const BitTest& test) { return differOnlyInPlace(test, first); })) {
    return compareNeighbours(pixels(first.plane), depth_, length_, {distances.data(), tests.size()}, first.rule,
                             storedThreshold(first), codes);
  }
  std::array<PixelTest, 8> mixed;
  for (std::size_t k = 0; k < tests.size(); ++k) {
    mixed[k] = {pixels(tests[k].plane), distances[k], std::ptrdiff_t(rowStride_), tests[k].rule,
                storedThreshold(tests[k])};
  }
  compareMixed({mixed.data(), tests.size()}, depth_, length_, codes);
}

void Tile::clearGaps(std::uint8_t* codes) const {
  for (int t = 0; t < box_.frames; ++t) {
    std::uint8_t* gap = codes + t * frameStride_ + box_.width;
    for (int y = 1; y < box_.height; ++y, gap += rowStride_) clearGap(gap, rowStride_ - box_.width);
    std::fill(gap, codes + (t + 1 < box_.frames ? (t + 1) * frameStride_ : planeStride()), 0);
  }
  for (int row = 0; !isWhole() && row < rowCount(); ++row) {
    const std::uint8_t* __restrict counted = countedRow(row);
    std::uint8_t* __restrict own = codes + rowStart(row);
    for (int x = 0, width = box_.width; x < width; ++x) own[x] &= counted[x];
  }
}

const std::uint8_t* Tile::codeBytes(std::span<const BitTest> tests) {
  std::uint8_t* codes = grownTo(codeBytes_, (tests.size() + 7) / 8 * planeStride());
  for (std::size_t first = 0; first < tests.size(); first += 8, codes += planeStride()) {
    compareEight(tests.subspan(first, std::min<std::size_t>(8, tests.size() - first)), codes);
    clearGaps(codes);
  }
  return codeBytes_.data();
}

template <class Visit>
void Tile::forEachBlendedFrame(std::span<const BitTest> tests, const Visit& visit) {
  const std::uint8_t* source = pixels(tests.front().plane) - firstCentre_ * pixelSize_;
  const int blendDepth = depth_ == CV_8U ? CV_32F : CV_64F;
  if (std::exchange(blendableSource_, source) != source) {
    cv::Mat target(1, int(windowSize_), blendDepth,
                   grownTo(blendable_, (windowSize_ + kRingKernelSlack) * CV_ELEM_SIZE(blendDepth)));
    cv::Mat(1, int(windowSize_), depth_, const_cast<std::uint8_t*>(source)).convertTo(target, blendDepth);
  }
  std::vector<Tap> taps(tests.size());
  for (std::size_t k = 0; k < tests.size(); ++k) {
    taps[k].weights = tests[k].probe.weights;
    std::ranges::transform(tests[k].probe.pixels, taps[k].offsets.begin(),
                           [&](const Offset& pixel) { return distanceTo(pixel); });
  }
  const auto visitAs = [&]<class T>(const T* values) {
    for (int t = 0; t < box_.frames; ++t) {
      visit(
          CentreRows<T>{values + firstCentre_ + t * frameStride_, std::ptrdiff_t(rowStride_), box_.width, box_.height},
          taps, std::size_t(t) * box_.width * box_.height);
    }
  };
  depth_ == CV_8U ? visitAs(reinterpret_cast<const float*>(blendable_.data()))
                  : visitAs(reinterpret_cast<const double*>(blendable_.data()));
}

void Tile::blendCodes(std::span<const BitTest> tests, std::uint32_t* codes) {
  const BitRule rule = tests.front().rule == BitRule::NotBelow ? BitRule::Above : tests.front().rule;
  double threshold = tests.front().rule == BitRule::NotBelow ? 0 : storedThreshold(tests.front());
  // Differences of bytes are multiples of the weight step, so this threshold is equivalent and fits a float.
  if (depth_ == CV_8U) threshold = std::ceil(threshold / Probe::kWeightStep) * Probe::kWeightStep;
  forEachBlendedFrame(tests, [&](const auto& rows, std::span<const Tap> taps, std::size_t start) {
    ringCodes(rows, taps, rule, threshold, codes + start);
  });
}

std::vector<std::uint32_t> Tile::codes(std::span<const BitTest> tests) {
  std::vector<std::uint32_t> all(box_.volume() + kRingKernelSlack);
  if (allOnPixels(tests)) {
    const std::uint8_t* bytes = codeBytes(tests);
    for (std::size_t shift = 0; shift < tests.size(); shift += 8, bytes += planeStride()) {
      for (int row = 0; row < rowCount(); ++row) {
        const std::uint8_t* __restrict own = bytes + rowStart(row);
        std::uint32_t* __restrict joined = &all[std::size_t(row) * box_.width];
        for (int x = 0, width = box_.width; x < width; ++x) joined[x] |= std::uint32_t{own[x]} << shift;
      }
    }
  } else if (const auto other =
                 std::ranges::find_if(tests, [&](const BitTest& test) { return !differOnlyInPlace(test, tests[0]); });
             other == tests.end()) {
    blendCodes(tests, all.data());
  } else {
    const std::size_t alike = other - tests.begin();
    std::ranges::transform(codes(tests.first(alike)), codes(tests.subspan(alike)), all.begin(),
                           [&](std::uint32_t low, std::uint32_t high) { return low | high << alike; });
  }
  all.resize(box_.volume());
  return all;
}

void Tile::addTo(CodeTally& tally, std::vector<std::uint32_t> codes) const {
  auto kept = codes.begin();
  auto next = codes.begin();
  for (int row = 0; !isWhole() && row < rowCount(); ++row) {
    for (int x = 0; x < box_.width; ++x, ++next) {
      if (countsInRow(row, x)) *kept++ = *next;
    }
  }
  tally.add({codes.data(), countedCentres_});
}

void Tile::addCodesTo(CodeTally& tally, std::span<const BitTest> tests) {
  if (tests.size() > 8 || !allOnPixels(tests)) return addTo(tally, codes(tests));
  tally.addBytes({codeBytes(tests), length_}, length_ - countedCentres_);
}

double Tile::measure(const BitTest& test, std::size_t place) {
  const std::uint8_t* centres = pixels(test.plane);
  const auto at = [&](std::ptrdiff_t index) {
    if (depth_ == CV_8U) return double(centres[index]);
    return depth_ == CV_16U ? double(reinterpret_cast<const std::uint16_t*>(centres)[index])
                            : double(reinterpret_cast<const float*>(centres)[index]);
  };
  const auto index = std::ptrdiff_t(place);
  const std::ptrdiff_t across = distanceTo(test.probe.pixels[0]);
  const double centre = at(index);
  if (test.rule == BitRule::Level) return (centre - picture().black) / picture().step;
  if (test.rule < BitRule::Level) return std::abs(at(index + across) - centre) / picture().step;
  const std::ptrdiff_t down = across * std::ptrdiff_t(rowStride_);
  std::array<double, 4> pairs{};
  std::ranges::transform(
      std::array{across, down, down + across, down - across}, pairs.begin(), [&](std::ptrdiff_t axis) {
        const auto [low, high] = std::minmax({at(index + axis) - centre, at(index - axis) - centre});
        // From Edge to Clutter.
        return std::array{
            high - low, high, -low, -high, low, std::max(high, -low)}[int(test.rule) - int(BitRule::Edge)];
      });
  return (test.rule == BitRule::Clutter ? std::ranges::min(pairs) : std::ranges::max(pairs)) / picture().step;
}

double Tile::magnitudeSum(const Ring& ring) {
  std::vector<double> sums(box_.volume() + kRingKernelSlack);
  forEachBlendedFrame(testsOn(ring), [&](const auto& rows, std::span<const Tap> taps, std::size_t start) {
    ringMagnitudes(rows, taps, &sums[start]);
  });
  double sum = 0;
  auto next = sums.begin();
  for (int row = 0; row < rowCount(); ++row) {
    for (int x = 0; x < box_.width; ++x, ++next) sum += countsInRow(row, x) ? *next : 0;
  }
  return sum;
}

void forEachTile(const Planes& planes, const Box& centres, const Neighbourhood& margin, const Job& job,
                 const std::function<void(Tile&)>& visit, int tileCentres) {
  if (centres.volume() == 0) return;
  thread_local Tile kept;
  Tile tile = std::move(kept);  // A visitor may tile too.
  // A wide margin is copied with every tile, so its tiles are squarer.
  const int width = std::min(centres.width, tileCentres / std::clamp(8 * margin.radius, 24, 96));
  const int height = std::min(centres.height, tileCentres / width);
  const int frames = std::max(1, tileCentres / (width * height));
  for (int t = 0; t < centres.frames; t += frames) {
    for (int y = 0; y < centres.height; y += height) {
      job.throwIfCancelled();
      for (int x = 0; x < centres.width; x += width) {
        tile.load(planes,
                  {centres.x + x, centres.y + y, centres.t + t, std::min(width, centres.width - x),
                   std::min(height, centres.height - y), std::min(frames, centres.frames - t)},
                  margin);
        if (tile.countedCentres() > 0) visit(tile);
      }
    }
  }
  kept = std::move(tile);
}

void forEachPatchBox(const Media& media, const Layout& layout, const Neighbourhood& margin, const PatchFilter& wanted,
                     const std::function<void(int patch, const Planes&, const Box&)>& visit) {
  const std::vector<Patch>& patches = layout.patches();
  media.forEachRun(2 * margin.timeRadius, [&](const Picture& run, int firstFrame) {
    std::map<int, Planes> shrunk;
    for (int index = 0; index < int(patches.size()); ++index) {
      if (!wanted(index)) continue;
      const Patch& patch = patches[index];
      Box box = centresOf(patch, media.shape(), margin.radius, margin.timeRadius);
      const int end = std::min(box.t + box.frames - firstFrame, int(run.frames.size()) - margin.timeRadius);
      box.t = std::max(box.t - firstFrame, margin.timeRadius);
      box.frames = end - box.t;
      if (box.frames <= 0 || box.volume() == 0) continue;
      visit(index, shrunk.try_emplace(patch.shrink, run, margin, patch.shrink).first->second, box);
    }
  });
}

void forEachPatchTile(const Media& media, const Layout& layout, const Neighbourhood& margin, const PatchFilter& wanted,
                      const Job& job, const std::function<void(int patch, Tile&)>& visit, int tileCentres) {
  forEachPatchBox(media, layout, margin, wanted, [&](int patch, const Planes& planes, const Box& box) {
    forEachTile(
        planes, box, margin, job, [&](Tile& tile) { visit(patch, tile); }, tileCentres);
  });
}

}  // namespace lbpw
