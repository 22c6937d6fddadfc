#include "core/image/sums_kernel.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/image/sums_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lbpw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Whole numbers are read as one of twice the width, which spares the vectorised loop its shuffles.
template <class Pixel>
HWY_INLINE auto sumOfPair(const Pixel* pixels) {
  if constexpr (std::is_integral_v<Pixel>) {
    hwy::MakeWide<Pixel> pair = 0;
    std::memcpy(&pair, pixels, sizeof(pair));
    return Pixel(pair) + Pixel(pair >> 8 * sizeof(Pixel));
  } else {
    return pixels[0] + pixels[1];
  }
}

template <class Pixel, class Sum>
cv::Mat blockSumsAs(const cv::Mat& frame) {
  cv::Mat sums(frame.size() / 2, cv::DataType<Sum>::type);
  for (int y = 0; y < sums.rows; ++y) {
    const auto* HWY_RESTRICT upper = frame.ptr<Pixel>(2 * y);
    const auto* HWY_RESTRICT lower = frame.ptr<Pixel>(2 * y + 1);
    auto* HWY_RESTRICT row = sums.ptr<Sum>(y);
    for (std::size_t x = 0, width = sums.cols; x < width; ++x)
      row[x] = Sum(sumOfPair(upper + 2 * x) + sumOfPair(lower + 2 * x));
  }
  return sums;
}

cv::Mat blockSumsOn(const cv::Mat& frame, int depth) {
  if (frame.depth() == CV_8U) return blockSumsAs<std::uint8_t, std::uint16_t>(frame);
  if (frame.depth() == CV_32F) return blockSumsAs<float, float>(frame);
  return depth == CV_16U ? blockSumsAs<std::uint16_t, std::uint16_t>(frame) : blockSumsAs<std::uint16_t, float>(frame);
}

/// Pixels in lanes of 32-bit integers, floats or doubles.
template <class D, class Pixel>
HWY_INLINE hn::Vec<D> widened(D d, const Pixel* pixels) {
  using Lane = hn::TFromD<D>;
  const auto narrow = hn::LoadU(hn::Rebind<Pixel, D>(), pixels);
  if constexpr (std::is_same_v<Lane, Pixel>) {
    return narrow;
  } else if constexpr (hwy::IsFloat<Lane>() == hwy::IsFloat<Pixel>()) {
    return hn::PromoteTo(d, narrow);
  } else if constexpr (sizeof(Lane) == 4) {
    return hn::ConvertTo(d, hn::PromoteTo(hn::Rebind<std::int32_t, D>(), narrow));
  } else {
    return hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<std::int32_t, D>(), narrow));
  }
}

/// Sums `term(d, y, x)`, a vector of the pixels from column x on, and its squares.
template <class D, class Term>
HWY_INLINE PixelSums sumsInLanes(D d, cv::Size size, const Term& term) {
  // The squares of so many vectors of bytes still sum within 31 bits.
  constexpr int kMostVectors = 2000;
  const int lanes = int(hn::Lanes(d));
  PixelSums sums;
  auto values = hn::Zero(d);
  auto squares = values;
  const auto flush = [&]() HWY_ATTR {
    sums.values += hn::GetLane(hn::SumOfLanes(d, values));
    sums.squares += hn::GetLane(hn::SumOfLanes(d, squares));
    values = squares = hn::Zero(d);
  };
  const auto repeated = hn::FirstN(d, (lanes - size.width % lanes) % lanes);
  for (int y = 0, vectors = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; x += lanes) {
      const auto own =
          x + lanes < size.width ? term(d, y, x) : hn::IfThenZeroElse(repeated, term(d, y, size.width - lanes));
      values = hn::Add(values, own);
      squares = hn::Add(squares, hn::Mul(own, own));
      if (++vectors < kMostVectors) continue;
      vectors = 0;
      flush();
    }
  }
  flush();
  return sums;
}

template <class Pixel, class Term>
HWY_INLINE PixelSums sumsOfTerm(cv::Size size, const Term& term) {
  using Lane = std::conditional_t<sizeof(Pixel) == 1, std::int32_t, double>;
  const hn::CappedTag<Lane, 16> d;
  return size.width < int(hn::Lanes(d)) ? sumsInLanes(hn::CappedTag<Lane, 1>(), size, term)
                                        : sumsInLanes(d, size, term);
}

template <class Pixel>
PixelSums pixelSumsAs(const cv::Mat& frame) {
  return sumsOfTerm<Pixel>(frame.size(),
                           [&](auto d, int y, int x) HWY_ATTR { return widened(d, frame.ptr<Pixel>(y) + x); });
}

PixelSums pixelSumsOn(const cv::Mat& frame) {
  if (frame.depth() == CV_8U) return pixelSumsAs<std::uint8_t>(frame);
  return frame.depth() == CV_16U ? pixelSumsAs<std::uint16_t>(frame) : pixelSumsAs<float>(frame);
}

template <class Pixel, class D>
HWY_INLINE hn::Vec<D> differenceAt(D d, const cv::Mat& a, const cv::Mat& b, int y, int x) {
  return hn::Sub(widened(d, a.ptr<Pixel>(y) + x), widened(d, b.ptr<Pixel>(y) + x));
}

template <class Pixel>
double differenceSumAs(const cv::Mat& a, const cv::Mat& b) {
  const auto size = [&](auto d, int y, int x) HWY_ATTR { return hn::Abs(differenceAt<Pixel>(d, a, b, y, x)); };
  return sumsOfTerm<Pixel>(a.size(), size).values;
}

double differenceSumOn(const cv::Mat& a, const cv::Mat& b) {
  if (a.depth() == CV_8U) return differenceSumAs<std::uint8_t>(a, b);
  return a.depth() == CV_16U ? differenceSumAs<std::uint16_t>(a, b) : differenceSumAs<float>(a, b);
}

using Differenced = std::array<cv::Mat, 4>;

template <class Pixel, class D>
void octavesInLanes(D d, const Differenced& from, float gain, int most, cv::Mat& octaves) {
  const hn::RebindToSigned<D> di;
  const hn::Rebind<std::uint8_t, D> d8;
  const int lanes = int(hn::Lanes(d));
  for (int y = 0, width = octaves.cols; y < octaves.rows; ++y) {
    std::array<const Pixel*, 4> rows{};
    for (int k = 0; k < 4; ++k) rows[k] = from[k].ptr<Pixel>(y);
    std::uint8_t* target = octaves.ptr(y);
    for (int first = 0; first < width; first += lanes) {
      const int x = std::min(first, width - lanes);
      const auto across = hn::Sub(widened(d, rows[0] + x), widened(d, rows[1] + x));
      const auto down = hn::Sub(widened(d, rows[2] + x), widened(d, rows[3] + x));
      const auto size =
          hn::MulAdd(hn::Sqrt(hn::MulAdd(across, across, hn::Mul(down, down))), hn::Set(d, gain), hn::Set(d, 1));
      // A float's exponent is its octave.
      const auto octave = hn::Sub(hn::ShiftRight<23>(hn::BitCast(di, size)), hn::Set(di, 127));
      hn::StoreU(hn::DemoteTo(d8, hn::Min(octave, hn::Set(di, most))), d8, target + x);
    }
  }
}

template <class Pixel>
void octavesAs(const Differenced& from, float gain, int most, cv::Mat& octaves) {
  const hn::ScalableTag<float> d;
  if (octaves.cols < int(hn::Lanes(d)))
    return octavesInLanes<Pixel>(hn::CappedTag<float, 1>(), from, gain, most, octaves);
  octavesInLanes<Pixel>(d, from, gain, most, octaves);
}

void gradientOctavesOn(const Differenced& from, float gain, int most, cv::Mat& octaves) {
  const int depth = from[0].depth();
  const auto run =
      depth == CV_8U ? octavesAs<std::uint8_t> : (depth == CV_16U ? octavesAs<std::uint16_t> : octavesAs<float>);
  run(from, gain, most, octaves);
}

}  // namespace lbpw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lbpw {

HWY_EXPORT(blockSumsOn);
HWY_EXPORT(pixelSumsOn);
HWY_EXPORT(differenceSumOn);
HWY_EXPORT(gradientOctavesOn);

cv::Mat blockSums(const cv::Mat& frame, int depth) { return HWY_DYNAMIC_DISPATCH(blockSumsOn)(frame, depth); }

PixelSums pixelSums(const cv::Mat& frame) { return HWY_DYNAMIC_DISPATCH(pixelSumsOn)(frame); }

double differenceSum(const cv::Mat& a, const cv::Mat& b) { return HWY_DYNAMIC_DISPATCH(differenceSumOn)(a, b); }

void gradientOctaves(const cv::Mat& a, const cv::Mat& b, const cv::Mat& c, const cv::Mat& d, float gain, int most,
                     cv::Mat& octaves) {
  HWY_DYNAMIC_DISPATCH(gradientOctavesOn)({a, b, c, d}, gain, most, octaves);
}

}  // namespace lbpw
#endif
