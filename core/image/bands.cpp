#include "core/image/bands.hpp"

#include <cstring>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

bool bandsAreEqual(const cv::Mat& pixels) {
  const std::size_t value = pixels.elemSize1();
  const std::size_t pixel = pixels.elemSize();
  for (int y = 0; y < pixels.rows; ++y) {
    const std::uint8_t* end = pixels.ptr(y) + pixels.cols * pixel;
    for (const std::uint8_t* at = pixels.ptr(y); at != end; at += pixel) {
      if (std::memcmp(at, at + value, pixel - value) != 0) return false;
    }
  }
  return true;
}

cv::Mat meanOfBands(const cv::Mat& pixels) {
  cv::Mat mean(pixels.size(), pixels.depth());
  cv::Mat sums;
  for (int y = 0; y < pixels.rows; ++y) {
    cv::reduce(pixels.row(y).reshape(1, pixels.cols), sums, 1, cv::REDUCE_SUM, CV_64F);
    sums.reshape(1, 1).convertTo(mean.row(y), pixels.depth(), 1.0 / pixels.channels());
  }
  return mean;
}

}  // namespace

cv::Mat filterBands(const cv::Mat& pixels, const std::function<cv::Mat(const cv::Mat&)>& filter) {
  if (pixels.channels() <= 4) return filter(pixels);
  std::vector<cv::Mat> bands;
  cv::split(pixels, bands);
  std::ranges::transform(bands, bands.begin(), filter);
  cv::Mat filtered;
  cv::merge(bands, filtered);
  return filtered;
}

std::vector<int> parseBands(std::string_view text) {
  std::vector<int> bands;
  if (plainName(text).empty() || plainName(text) == "all") return bands;
  for (const std::string& item : splitAt(text, ',')) {
    const std::size_t dash = item.find('-');
    const int first = numberIn<int>(plainName(item.substr(0, dash))).value_or(0);
    const int last = dash == std::string::npos ? first : numberIn<int>(plainName(item.substr(dash + 1))).value_or(0);
    if (first < 1 || last < first || last > CV_CN_MAX)
      throw Error("Bands are numbers from 1 to {}, as in 4,3,2 or 1-6, not \"{}\".", CV_CN_MAX, text);
    for (int band = first; band <= last; ++band) {
      if (std::ranges::count(bands, band) > 0) throw Error("Band {} is given twice.", band);
      bands.push_back(band);
    }
  }
  return bands;
}

cv::Mat chooseBands(const cv::Mat& pixels, bool colour, const std::vector<int>& numbers) {
  const int count = pixels.channels();
  if (numbers.empty() && (count != 3 || colour)) return pixels;
  std::vector<int> chosen = numbers.empty() ? std::vector{1, 2, 3} : numbers;
  if (chosen.size() == 3) std::ranges::reverse(chosen);
  std::vector<int> fromTo;
  for (int place = 0; const int number : chosen) {
    if (number > count) throw Error("Band {} is asked for, and it has only {}.", number, count);
    fromTo.insert(fromTo.end(), {colour && count == 3 ? 3 - number : number - 1, place++});
  }
  cv::Mat result(pixels.size(), CV_MAKETYPE(pixels.depth(), int(chosen.size())));
  cv::mixChannels(&pixels, 1, &result, 1, fromTo.data(), chosen.size());
  return result;
}

Picture greyPicture(const cv::Mat& pixels, bool colour) {
  if (pixels.channels() == 1) return {{pixels}};
  cv::Mat grey;
  if (bandsAreEqual(pixels)) {
    cv::extractChannel(pixels, grey, 0);
    return {{grey}};
  }
  if (!colour || pixels.channels() != 3) return {{meanOfBands(pixels)}, pixels};
  cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
  return {{grey}, pixels};
}

}  // namespace lbpw
