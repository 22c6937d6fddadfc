#include "core/image/scale.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

/// Whether `holds` is true of every strip of rows. Most frames that fail do so in the first, and cost next to nothing.
template <class Predicate>
bool everyStrip(const cv::Mat& frame, const Predicate& holds) {
  const int height = std::max(1, 8192 / frame.cols);
  for (int y = 0; y < frame.rows; y += height) {
    if (!holds(cv::Range(y, std::min(y + height, frame.rows)))) return false;
  }
  return true;
}

std::optional<cv::Mat> asBytes(const cv::Mat& frame, double unit) {
  if (frame.depth() == CV_8U) return frame;
  // Two ways of dividing by 255 differ in the last place of a float.
  const double tolerance = unit < 1 ? 2 * FLT_EPSILON : 0;
  cv::Mat bytes(frame.size(), CV_8UC(frame.channels()));
  cv::Mat restored;
  const bool exact = everyStrip(frame, [&](const cv::Range& rows) {
    frame.rowRange(rows).convertTo(bytes.rowRange(rows), CV_8U, 1 / unit);
    bytes.rowRange(rows).convertTo(restored, frame.depth(), unit);
    return cv::norm(restored, frame.rowRange(rows), cv::NORM_INF) <= tolerance;
  });
  return exact ? std::optional(bytes) : std::nullopt;
}

constexpr double kStrayShare = 0.02;
constexpr double kByteWhite = 255;
/// One bit that is always 0 can be a gain of two; more of them are a shift.
constexpr int kLeastShift = 2;

/// A few thousand of the values that count, spread over all rows, columns and bands.
std::vector<float> someValues(const cv::Mat& pixels, const cv::Mat& mask) {
  constexpr std::size_t kWanted = 4096;
  const cv::Mat values = pixels.reshape(1);
  const std::size_t counted = mask.empty() ? values.total() : std::size_t(cv::countNonZero(mask)) * pixels.channels();
  std::size_t stride = std::max<std::size_t>(1, counted / kWanted);
  while (std::gcd(stride, std::size_t(values.cols)) > 1) ++stride;
  std::vector<float> some;
  for (std::size_t at = 0; at < values.total(); at += stride) {
    const int y = int(at / values.cols);
    const int x = int(at % values.cols);
    if (!mask.empty() && mask.ptr(y)[x / pixels.channels()] == 0) continue;
    some.push_back(float(storedValue(values, y, x)));
  }
  return some.empty() ? someValues(pixels, {}) : some;
}

PixelRange bulkOf(std::vector<float> values) {
  const auto stray = std::ptrdiff_t(kStrayShare * double(values.size()));
  std::ranges::nth_element(values, values.begin() + stray);
  const double low = values[stray];
  std::ranges::nth_element(values, values.end() - 1 - stray);
  return {low, *(values.end() - 1 - stray)};
}

/// Beyond this, a value is an outlier. Nothing is one in a picture that is flat but for a few pixels.
PixelRange fencesAround(const PixelRange& bulk) {
  const double reach = bulk.white > bulk.black ? 3 * (bulk.white - bulk.black) : INFINITY;
  return {bulk.black - reach, bulk.white + reach};
}

/// The bulk without a marker such as −9999: one value, however frequent, far from all the others.
PixelRange bulkWithoutMarker(std::vector<float> values) {
  constexpr std::size_t kLeastOthers = 64;
  const PixelRange bulk = bulkOf(values);
  const auto isMarker = [&](double end) {
    if (double(std::ranges::count(values, end)) < double(values.size()) * kStrayShare) return false;
    std::vector<float> others = values;
    std::erase(others, end);
    if (others.size() < kLeastOthers) return false;
    const PixelRange fences = fencesAround(bulkOf(others));
    if (end >= fences.black && end <= fences.white) return false;
    values = std::move(others);
    return true;
  };
  return isMarker(bulk.black) || isMarker(bulk.white) ? bulkOf(values) : bulk;
}

PixelRange rangeNear(const cv::Mat& grey, const PixelRange& bulk) {
  const PixelRange range = rangeOf(grey);
  const PixelRange fences = fencesAround(bulk);
  if (range.black >= fences.black && range.white <= fences.white) return range;
  return rangeOf(grey, (grey >= fences.black) & (grey <= fences.white));
}

int unusedBitsOf(const std::vector<float>& values) {
  std::array<double, 17> withZeros{};
  for (const float value : values) ++withZeros[std::countr_zero(std::uint16_t(value))];
  const double stray = kStrayShare * (double(values.size()) - withZeros.back());
  int bits = 0;
  for (double fewer = withZeros[0]; bits < 8 && fewer <= stray; fewer += withZeros[bits]) ++bits;
  return bits;
}

PixelRange spanning(const PixelRange& a, const PixelRange& b) {
  return {std::min(a.black, b.black), std::max(a.white, b.white)};
}

/// The least 2^k − 1 that is no less than `value`, with k = 8, 8 + `bitsAtOnce`, …
double whiteCovering(double value, int bitsAtOnce) {
  double white = kByteWhite;
  while (white < value) white = std::ldexp(white + 1, bitsAtOnce) - 1;
  return white;
}

/// Cameras have 8, 10, 12, 14 or 16 bits.
double likelyWhite(const SampleLevels& sample) { return whiteCovering(sample.bulk.white, 2); }

PixelScale scaleSpanning(const PixelRange& range, bool uncertain = false) {
  return {range.black, (range.white - range.black) / kByteWhite, uncertain};
}

PixelRange floatRangeOf(const WhiteLevel& white) { return {white.floatBlack, white.floatWhite}; }

/// Whether the training floats were counts, such as signed integers, which a file of another type may hold as well.
bool floatsAreCounts(const WhiteLevel& white) { return white.floatWhite - white.floatBlack > 16; }

/// What stood for white in the training floats, if they look like ordinary pictures: 255 or 1. Otherwise 0.
double nominalWhite(const WhiteLevel& white) {
  for (const double nominal : {kByteWhite, 1.0}) {
    const double low = white.floatBlack / nominal, high = white.floatWhite / nominal;
    if (low > -0.5 && high < 1.5 && high > (low > 2 / kByteWhite ? 0.1 : 0.75)) return nominal;
  }
  return 0;
}

/// The training floats' scale, for a picture whose values are `factor` times theirs.
PixelScale scaleTimes(const WhiteLevel& white, double factor, bool uncertain = false) {
  return scaleSpanning({white.floatBlack * factor, white.floatWhite * factor}, uncertain);
}

PixelScale scaleWithin(const PixelRange& training, const SampleLevels& sample) {
  const double reach = 1.5 * (training.white - training.black);
  return scaleSpanning(training,
                       sample.bulk.black < training.black - reach || sample.bulk.white > training.white + reach);
}

PixelScale scaleOfWords(const SampleLevels& sample, const WhiteLevel& white) {
  if (white.integerWhite <= kByteWhite) {
    if (floatsAreCounts(white)) return scaleWithin(floatRangeOf(white), sample);
    if (sample.declaredWhite > 0) return scaleSpanning({0, sample.declaredWhite});
    return scaleSpanning({0, likelyWhite(sample)}, likelyWhite(sample) > kByteWhite);
  }
  // The same camera's values, left-aligned in one place and right-aligned in the other.
  const int shift = sample.unusedBits - white.unusedBits;
  const double shifted = std::ldexp(white.integerWhite, shift);
  if (shift >= kLeastShift && sample.bulk.white > white.integerWhite) return scaleSpanning({0, shifted});
  if (shift <= -kLeastShift && sample.bulk.white <= shifted) return scaleSpanning({0, shifted});
  PixelScale scale = scaleWithin({0, white.integerWhite}, sample);
  scale.uncertain |= sample.bulk.white > sample.bulk.black && sample.bulk.white < white.integerWhite / 16;
  return scale;
}

PixelScale scaleOfFloats(const SampleLevels& sample, const WhiteLevel& white) {
  const PixelScale trained = scaleWithin(floatRangeOf(white), sample);
  const auto [low, high] = sample.bulk;
  if (floatsAreCounts(white) && low < high && low > -0.5 && high < 1.5) {
    // Fractions of 1, unless it is a frame without light.
    return nominalWhite(white) == kByteWhite ? scaleTimes(white, 1 / kByteWhite, high < 0.25)
                                             : scaleTimes(white, 1, true);
  }
  if (!trained.uncertain) return trained;
  if (floatRangeOf(white) != floatRangeOf({})) {
    const bool likeBytes = high > 16 && low > -0.5 * kByteWhite && high < 1.5 * kByteWhite;
    return nominalWhite(white) == 1 && likeBytes ? scaleTimes(white, kByteWhite) : trained;
  }
  if (white.integerWhite > kByteWhite) return scaleWithin({0, white.integerWhite}, sample);
  if (sample.bulk.black < 0 && sample.bulk.black < sample.bulk.white) return scaleSpanning(sample.bulk, true);
  return scaleSpanning({0, likelyWhite(sample)}, likelyWhite(sample) > kByteWhite);
}

bool holdsWholeBytes(const SampleLevels& sample) {
  return sample.coding == PixelCoding::Bytes && !sample.storedAsBytes;
}

}  // namespace

double unitOf(PixelCoding coding) {
  constexpr double kUnits[] = {1.0 / 255, 1, 257, 256, 1, 1};
  return kUnits[int(coding)];
}

std::optional<cv::Mat> recode(const cv::Mat& frame, PixelCoding coding) {
  if (coding == PixelCoding::Words) return frame.depth() == CV_16U ? std::optional(frame) : std::nullopt;
  if (coding == PixelCoding::Floats) return frame.depth() == CV_32F ? std::optional(frame) : std::nullopt;
  // Low 16-bit values may be a dark shot from a deep camera, so the white level decides what they mean.
  if (frame.depth() == CV_16U && unitOf(coding) <= 1) return std::nullopt;
  return asBytes(frame, unitOf(coding));
}

cv::Mat recodeWithFirstFit(const cv::Mat& frame, PixelCoding& coding) {
  for (;; coding = PixelCoding(int(coding) + 1)) {
    if (const std::optional<cv::Mat> recoded = recode(frame, coding)) return *recoded;
    if (coding == PixelCoding::Floats) throw Error("Its frames differ in depth.");
  }
}

void SampleLevels::add(const Picture& picture, const cv::Mat& bands, bool first) {
  const cv::Mat& grey = picture.frames.front();
  if (grey.depth() == CV_8U) {
    if (!holdsWholeBytes(*this)) return;
    bulk = range = first ? rangeOf(grey) : spanning(range, rangeOf(grey));
    return;
  }
  const std::vector<float> values = someValues(grey, picture.mask);
  const PixelRange ownBulk = bulkWithoutMarker(values);
  const PixelRange ownRange = rangeNear(grey, ownBulk);
  bulk = first ? ownBulk : spanning(bulk, ownBulk);
  range = first ? ownRange : spanning(range, ownRange);
  if (grey.depth() != CV_16U) return;
  const int ownBits = unusedBitsOf(bands.channels() == 1 ? values : someValues(bands, picture.mask));
  unusedBits = first ? ownBits : std::min(unusedBits, ownBits);
}

WhiteLevel whiteLevelOf(std::span<const SampleLevels> training) {
  WhiteLevel white{.integerWhite = kByteWhite};
  std::optional<int> unusedBits;
  std::optional<PixelRange> floats, wholeBytes;
  for (const SampleLevels& sample : training) {
    if (sample.coding == PixelCoding::Words) unusedBits = std::min(unusedBits.value_or(16), sample.unusedBits);
    if (sample.coding == PixelCoding::Floats) floats = spanning(floats.value_or(sample.range), sample.range);
    if (holdsWholeBytes(sample)) wholeBytes = spanning(wholeBytes.value_or(sample.range), sample.range);
  }
  white.unusedBits = unusedBits.value_or(0);
  for (const SampleLevels& sample : training) {
    if (sample.coding != PixelCoding::Words) continue;
    const int shift = sample.unusedBits - white.unusedBits;
    const bool leftAligned = shift >= kLeastShift && sample.bulk.white > sample.bulk.black;
    white.integerWhite =
        std::max(white.integerWhite, whiteCovering(std::ldexp(sample.range.white, leftAligned ? -shift : 0), 1));
  }
  const auto adopt = [&](const PixelRange& range) {
    white.floatBlack = range.black;
    white.floatWhite = range.white;
  };
  if (floats && floats->black < floats->white) {
    adopt(*floats);
    if (wholeBytes && floatsAreCounts(white)) adopt(spanning(*floats, *wholeBytes));
  } else if (wholeBytes) {
    adopt({0, kByteWhite});
  }
  return white;
}

PixelScale scaleOf(const SampleLevels& sample, const WhiteLevel& white, const std::optional<PixelRange>& stated) {
  if (sample.storedAsBytes) return {};
  if (stated) return scaleSpanning({stated->black / unitOf(sample.coding), stated->white / unitOf(sample.coding)});
  if (sample.coding == PixelCoding::Words) return scaleOfWords(sample, white);
  if (sample.coding == PixelCoding::Floats) return scaleOfFloats(sample, white);
  // Floats that hold an 8-bit picture, in the other of the two usual units.
  if (sample.coding == PixelCoding::Fractions && nominalWhite(white) == kByteWhite) return scaleTimes(white, 1);
  if (sample.coding == PixelCoding::Bytes && nominalWhite(white) == 1) return scaleTimes(white, kByteWhite);
  // A slice of a signed scan may lie in 0–255 by chance; no sample is spread over 16 bits or divided by 255 by chance.
  return holdsWholeBytes(sample) && floatsAreCounts(white) ? scaleSpanning(floatRangeOf(white)) : PixelScale{};
}

}  // namespace lbpw
