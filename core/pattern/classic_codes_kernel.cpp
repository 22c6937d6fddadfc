#include <bit>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/pattern/bit_test.hpp"
#include "core/pattern/classic_codes.hpp"
#include "core/pattern/mapping.hpp"
#include "core/pattern/ring_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/pattern/classic_codes_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> kDoubles;

/// One point of the ring along one row, blended with scikit-image's operations in their order.
struct PointInRow {
  const double* upper;
  const double* lower;
  int right;
  const double* across;  ///< For each column, the share of the right-hand pixels.
  double down;

  template <class V>
  static HWY_INLINE V mix(V from, V to, V share) {
    return hn::Add(hn::Mul(hn::Sub(hn::Set(kDoubles, 1), share), from), hn::Mul(share, to));
  }
  HWY_INLINE auto at(int x) const {
    const auto share = hn::LoadU(kDoubles, across + x);
    return mix(mix(hn::LoadU(kDoubles, upper + x), hn::LoadU(kDoubles, upper + x + right), share),
               mix(hn::LoadU(kDoubles, lower + x), hn::LoadU(kDoubles, lower + x + right), share),
               hn::Set(kDoubles, down));
  }
};

void variances(std::span<const PointInRow> ring, int width, double* out) {
  const auto count = hn::Set(kDoubles, double(ring.size()));
  for (int x = 0; x < width; x += int(hn::Lanes(kDoubles))) {
    auto sum = hn::Zero(kDoubles), squares = sum;
    for (const PointInRow& point : ring) {
      const auto value = point.at(x);
      sum = hn::Add(sum, value);
      squares = hn::Add(squares, hn::Mul(value, value));
    }
    const auto variance = hn::Div(hn::Sub(squares, hn::Div(hn::Mul(sum, sum), count)), count);
    hn::StoreU(hn::IfThenElse(hn::Eq(variance, hn::Zero(kDoubles)), hn::NaN(kDoubles), variance), kDoubles, out + x);
  }
}

/// Settles the bits of `open` in which the two bounds on each code differ, or all of them if there are no bounds.
void settleCodes(std::span<const PointInRow> ring, const CentreRows<double>& row, std::uint64_t open,
                 const std::uint32_t* least, const std::uint32_t* most, std::uint64_t* codes) {
  const hn::RebindToUnsigned<decltype(kDoubles)> whole;
  const hn::Rebind<std::uint32_t, decltype(whole)> words;
  const int lanes = int(hn::Lanes(whole)), width = row.width;
  for (int x = 0; x < width; x += lanes) {
    std::uint64_t doubt = most == nullptr ? open : 0;
    for (int lane = 0; most != nullptr && lane < lanes; ++lane) doubt |= (least[x + lane] ^ most[x + lane]) & open;
    auto code = most == nullptr ? hn::Zero(whole) : hn::PromoteTo(whole, hn::LoadU(words, most + x));
    code = hn::AndNot(hn::Set(whole, doubt), code);
    for (const auto centre = hn::LoadU(kDoubles, row.first + x); doubt != 0; doubt &= doubt - 1) {
      const auto set = hn::Ge(hn::Sub(ring[std::countr_zero(doubt)].at(x), centre), hn::Zero(kDoubles));
      code = hn::Or(code, hn::IfThenElseZero(hn::RebindMask(whole, set), hn::Set(whole, doubt & -doubt)));
    }
    hn::StoreU(code, whole, codes + x);
  }
}

/// Of a code of `points` bits: the number of its ones, or its place among the uniform codes.
HWY_INLINE int uniformValue(std::uint64_t code, int points, bool withPosition) {
  const std::uint64_t starts = code & ~(code << 1 | code >> (points - 1));
  const int ones = std::popcount(code);
  const int other = -int((starts & (starts - 1)) != 0);  // A branch would be mispredicted.
  if (!withPosition) return (other & (points + 1)) | (~other & ones);
  const int place = (1 + (ones - 1) * points + int(starts > 1) * (points - std::countr_zero(starts))) * int(ones > 0);
  return (other & (points * (points - 1) + 2)) | (~other & place);
}

}  // namespace

/// `rows` start at row `top` of the image. For 8-bit pixels `bytes` are the same in floats, and otherwise null.
void classicStrip(const CentreRows<double>& rows, const float* bytes, int top, const std::vector<cv::Point2d>& points,
                  const cv::Mat& across, ClassicMethod method, double* out) {
  constexpr float kBlendError = 0.02F;  // Of a probe's rounded weights, with room to spare.
  const int count = int(points.size()), width = rows.width;
  std::vector<Tap> taps;
  for (const Probe& probe : ringThrough(points)) {
    taps.push_back({{}, probe.weights});
    for (int k = 0; k < 4; ++k) taps.back().offsets[k] = probe.pixels[k].dy * rows.stride + probe.pixels[k].dx;
  }
  std::vector<PointInRow> ring(count);
  std::vector<std::uint32_t> least(across.cols), most(across.cols);
  std::vector<std::uint64_t> codes(across.cols);
  std::vector<double> spread(across.cols);
  for (int y = 0; y < rows.height; ++y, out += width) {
    const CentreRows<double> row{rows.first + y * rows.stride, rows.stride, width, 1};
    std::uint64_t open = 0;
    for (int p = 0; const auto [dx, dy] : points) {
      const double* upper = row.first + int(std::floor(dy)) * rows.stride + int(std::floor(dx));
      ring[p] = {upper, upper + (dy == std::floor(dy) ? 0 : rows.stride), int(dx != std::floor(dx)),
                 across.ptr<double>(p), top + y + dy - std::floor(top + y + dy)};
      open |= std::uint64_t(bytes == nullptr || ring[p].right != 0 || ring[p].lower != upper) << p;
      ++p;
    }
    if (method == ClassicMethod::Variance) {
      variances(ring, width, spread.data());
      std::copy_n(spread.begin(), width, out);
      continue;
    }
    // The ring kernel decides all but the near ties, several times faster.
    if (bytes != nullptr) {
      const CentreRows<float> floats{bytes + y * rows.stride, rows.stride, width, 1};
      ringCodes(floats, taps, BitRule::Above, kBlendError, least.data());
      ringCodes(floats, taps, BitRule::Above, -kBlendError, most.data());
    }
    settleCodes(ring, row, open, least.data(), bytes == nullptr ? nullptr : most.data(), codes.data());
    if (method == ClassicMethod::Plain || method == ClassicMethod::LeastRotation) {
      std::copy_n(codes.begin(), width, most.begin());
      if (method == ClassicMethod::LeastRotation) toLeastRotations(most, count);
      std::copy_n(most.begin(), width, out);
    } else {
      for (int x = 0; x < width; ++x) out[x] = uniformValue(codes[x], count, method != ClassicMethod::Uniform);
    }
  }
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(classicStrip);

void classicCodes(const cv::Mat& image, const std::vector<cv::Point2d>& points, ClassicMethod method, cv::Mat codes,
                  const Job& job) {
  constexpr int kStripHeight = 32;
  // scikit-image keeps a whole code in a signed word.
  const std::size_t most = method == ClassicMethod::Plain || method == ClassicMethod::LeastRotation ? 31 : 64;
  if (points.empty() || points.size() > most)
    throw Error("This method takes 1 to " + std::to_string(most) + " points.");
  cv::Mat_<double> across(int(points.size()), image.cols + kRingKernelSlack);
  int margin = 0;
  for (int p = 0; const auto [dx, dy] : points) {
    for (int x = 0; x < across.cols; ++x) across(p, x) = x + dx - std::floor(x + dx);
    margin = std::max(margin, int(std::ceil(std::max(std::abs(dx), std::abs(dy)))));
    ++p;
  }
  const bool bytes = image.depth() == CV_8U && points.size() <= kMostRingPoints && method != ClassicMethod::Variance;
  parallelFor((image.rows + kStripHeight - 1) / kStripHeight, job, [&](std::size_t index) {
    const int top = int(index) * kStripHeight;
    const int height = std::min(kStripHeight, image.rows - top);
    const cv::Rect wanted(-margin, top - margin, across.cols + 2 * margin, height + 2 * margin);
    const cv::Rect inside = wanted & cv::Rect({}, image.size());
    const auto padded = [&](int depth) {
      cv::Mat strip = cv::Mat::zeros(wanted.size(), depth);
      image(inside).convertTo(strip(inside - wanted.tl()), depth);
      return strip;
    };
    const cv::Mat doubles = padded(CV_64F), floats = bytes ? padded(CV_32F) : cv::Mat();
    const CentreRows<double> rows{doubles.ptr<double>(margin, margin), doubles.cols, image.cols, height};
    const float* first = bytes ? floats.ptr<float>(margin, margin) : nullptr;
    HWY_DYNAMIC_DISPATCH(classicStrip)(rows, first, top, points, across, method, codes.ptr<double>(top));
  });
}

}  // namespace lbpw
#endif
