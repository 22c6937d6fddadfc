#include "core/analysis/orthogonal_cuts.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/random.hpp"

namespace lbpw {
namespace {

/// Adds a row or a column of `frame` below the rows of `picture`.
void appendLine(Picture& picture, const Picture& frame, cv::Rect line) {
  const auto asRow = [&](const cv::Mat& pixels) { return pixels(line).clone().reshape(0, 1); };
  if (picture.frames.empty())
    picture = {.frames = {cv::Mat()}, .black = frame.black, .step = frame.step, .unit = frame.unit};
  picture.frames.front().push_back(asRow(frame.frames.front()));
  if (!frame.bands.empty()) picture.bands.push_back(asRow(frame.bands));
  picture.mask.push_back(frame.mask.empty() ? cv::Mat(1, line.area(), CV_8U, cv::Scalar(255)) : asRow(frame.mask));
}

void stretchCut(OrthogonalCut& cut, double rowsPerFrame) {
  constexpr int kMostRows = 8192;
  const cv::Size size(cut.picture.mask.cols, std::clamp(cvRound(cut.picture.mask.rows * rowsPerFrame), 1, kMostRows));
  for (cv::Mat* pixels : {&cut.picture.frames.front(), &cut.picture.bands, &cut.picture.mask, &cut.labels}) {
    if (pixels->empty()) continue;
    cv::Mat stretched;
    cv::resize(*pixels, stretched, size, 0, 0, cv::INTER_NEAREST);
    *pixels = stretched;
  }
}

}  // namespace

cv::Range framesAround(const Geometry& geometry, int frame) {
  const int count = geometry.isVolume() ? geometry.sections : geometry.times;
  return {frame / count * count, (frame / count + 1) * count};
}

Picture rowsFromEverywhere(const Volume& volume) {
  constexpr int kRows = 256;
  Random random(1);
  Picture rows;
  for (int row = 0; row < kRows; ++row) {
    const auto y = int(random.below(volume.geometry().height));
    appendLine(rows, volume.frame(int(random.below(volume.frames())), {y, y + 1}), {0, 0, volume.geometry().width, 1});
  }
  return rows;
}

std::array<OrthogonalCut, 2> orthogonalCuts(const Volume& volume, const SectionStore& labels, cv::Range frames,
                                            cv::Point place, const Job& job) {
  const Geometry& geometry = volume.geometry();
  const std::array lines{cv::Rect(0, place.y, geometry.width, 1), cv::Rect(place.x, 0, 1, geometry.height)};
  std::array<OrthogonalCut, 2> cuts;
  for (int index = frames.start; index < frames.end; ++index) {
    job.throwIfCancelled();
    const Picture frame = volume.frame(index);
    const cv::Mat classes = labels.empty() ? cv::Mat() : labels.at(index);
    for (std::size_t cut = 0; cut < cuts.size(); ++cut) {
      appendLine(cuts[cut].picture, frame, lines[cut]);
      if (!classes.empty()) cuts[cut].labels.push_back(classes(lines[cut]).clone().reshape(0, 1));
    }
  }
  const Spacing& spacing = geometry.spacing;
  const double perTime = std::max(1.0, 0.5 * geometry.width / frames.size());
  stretchCut(cuts[0], geometry.isVolume() ? spacing.z / spacing.x : perTime);
  stretchCut(cuts[1], geometry.isVolume() ? spacing.z / spacing.y : perTime);
  return cuts;
}

}  // namespace lbpw
