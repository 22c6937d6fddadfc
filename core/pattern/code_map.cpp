#include "core/pattern/code_map.hpp"

#include <cmath>

#include "core/pattern/tile.hpp"

namespace lbpw {

Picture withSurroundings(const Picture& picture, cv::Rect area, int margin) {
  const cv::Rect wanted = area - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
  const cv::Rect inside = wanted & cv::Rect({}, picture.frames.front().size());
  const auto surround = [&](const cv::Mat& pixels) {
    if (pixels.empty()) return pixels;
    if (inside == wanted) return pixels(inside);
    cv::Mat padded;
    cv::copyMakeBorder(pixels(inside), padded, inside.y - wanted.y, wanted.br().y - inside.br().y, inside.x - wanted.x,
                       wanted.br().x - inside.br().x, cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);
    return padded;
  };
  Picture part{{}, surround(picture.bands), picture.black, picture.step};
  std::ranges::transform(picture.frames, std::back_inserter(part.frames), surround);
  return part;
}

cv::Mat codeMap(const Picture& picture, std::span<const BitTest> tests, cv::Rect area, int frame, const Job& job) {
  cv::Mat map = cv::Mat::zeros(area.size(), tests.size() <= 8 ? CV_8UC1 : CV_32SC1);
  if (tests.empty() || area.empty()) return map;
  const Neighbourhood reach = reachOf(tests);
  const auto first = picture.frames.begin() + frame - reach.timeRadius;
  const Picture within{
      {first, first + 2 * reach.timeRadius + 1}, reach.colour ? picture.bands : cv::Mat(), picture.black, picture.step};
  const bool bytes = tests.size() <= 8 && std::ranges::all_of(tests, &Probe::isOnPixel, &BitTest::probe);
  forEachTile(Planes(withSurroundings(within, area, reach.radius), reach),
              {reach.radius, reach.radius, reach.timeRadius, area.width, area.height, 1}, reach, job, [&](Tile& tile) {
                cv::Mat part = map(tile.centres() - cv::Point(reach.radius, reach.radius));
                if (bytes) {
                  auto* codes = const_cast<std::uint8_t*>(tile.codeBytes(tests));
                  cv::Mat(part.size(), CV_8UC1, codes, part.cols + 2 * reach.radius).copyTo(part);
                } else {
                  cv::Mat(part.size(), CV_32SC1, tile.codes(tests).data()).convertTo(part, part.type());
                }
              });
  return map;
}

double sampleAt(const cv::Mat& frame, cv::Point centre, const Probe& probe) {
  const auto term = [&](int k) {
    return probe.weights[k] * storedValue(frame, centre.y + probe.pixels[k].dy, centre.x + probe.pixels[k].dx);
  };
  return probe.isOnPixel() ? term(0) : (term(0) + term(1)) + (term(2) + term(3));
}

std::uint32_t codeAt(const Picture& picture, cv::Point centre, std::span<const BitTest> tests) {
  const cv::Mat& frame = picture.frames.front();
  const double centreValue = storedValue(frame, centre.y, centre.x);
  std::uint32_t code = 0;
  for (std::size_t k = 0; k < tests.size(); ++k) {
    double difference = sampleAt(frame, centre, tests[k].probe) - centreValue;
    if (tests[k].rule == BitRule::Below) difference = -difference;
    if (tests[k].rule == BitRule::Apart) difference = std::abs(difference);
    code |= std::uint32_t(difference >= tests[k].threshold * picture.step) << k;
  }
  return code;
}

}  // namespace lbpw
