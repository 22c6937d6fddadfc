#include "core/analysis/code_view.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/pattern/code_map.hpp"
#include "core/pattern/planes.hpp"

namespace lbpw {

CodeView viewCodes(const StructureLab& lab, int sample, int frame, const Structure& structure, int index,
                   const Job& job) {
  const PatternSpace& space = lab.space();
  const int radius = space.neighbourhood.radius;
  const int timeRadius = space.neighbourhood.timeRadius;
  const Media media = lab.corpus().media(sample, lab.white(), job);
  const Patch patch = space.shared ? Patch{} : space.layout.patches().at(space.patchOf(index));
  const Box box = centresOf(patch, media.shape(), radius, timeRadius);
  const int first = std::clamp(frame, box.t, box.t + box.frames - 1) - timeRadius;

  const Picture run = framesOf(media, first, 2 * timeRadius + 1);
  Picture around = shrink({run.frames, {}, run.black, run.step, run.mask}, patch.shrink);
  if (space.neighbourhood.colour && !run.bands.empty()) {
    const cv::Size size = around.frames.front().size();
    cv::resize(run.bands(cv::Rect({}, size * patch.shrink)), around.bands, size, 0, 0, cv::INTER_AREA);
    around.bands.convertTo(around.bands, around.frames.front().depth(), around.step / run.step);
  }

  const cv::Rect centres({radius, radius}, around.frames.front().size() - cv::Size(2 * radius, 2 * radius));
  CodeView view{.patch = {box.x - radius, box.y - radius, box.width, box.height}, .bits = int(structure.size())};
  codeMap(around, space.testsOf(structure), centres, timeRadius, job).convertTo(view.codes, CV_32S);
  toLevels(around, around.frames[timeRadius](centres)).convertTo(view.grey, CV_8U);
  view.around = around;
  if (!around.mask.empty()) view.counted = Planes(around, {radius}).counted(centres);
  CodeTally tally(std::max(1, view.bits));
  std::vector<std::uint32_t> row;
  for (int y = view.patch.y; y < view.patch.br().y; ++y) {
    row.clear();
    for (int x = view.patch.x; x < view.patch.br().x; ++x) {
      if (view.counts({x, y})) row.push_back(view.codes.at<int>(y, x));
    }
    tally.add(row);
  }
  view.histogram = tally.take();
  return view;
}

}  // namespace lbpw
