#include "core/analysis/code_view.hpp"

#include <algorithm>

namespace lbpw {

CodeView viewCodes(const StructureLab& lab, int sample, int frame, const Structure& structure, int index,
                   const Job& job) {
  const PatternSpace& space = lab.space();
  const auto [radius, timeRadius] = space.neighbourhood;
  const Media media = lab.corpus().media(sample, lab.white(), job);
  const Patch patch = space.shared ? Patch{} : space.layout.patches().at(index);
  const Box box = centresOf(patch, media.shape(), radius, timeRadius);
  const int first = std::clamp(frame, box.t, box.t + box.frames - 1) - timeRadius;

  Picture around;
  media.forEachRun(2 * timeRadius, [&, count = 2 * timeRadius + 1](const Picture& run, int firstFrame) {
    if (first < firstFrame || first + count > firstFrame + int(run.frames.size())) return;
    Picture frames{{}, {}, run.black, run.step};
    for (int k = 0; k < count; ++k) frames.frames.push_back(run.frames[first - firstFrame + k].clone());
    around = shrink(frames, patch.shrink);
  });

  CodeView view{.codes = codeImage(around, timeRadius, space, structure),
                .patch = {box.x - radius, box.y - radius, box.width, box.height},
                .bits = int(structure.size())};
  toLevels(around, around.frames[timeRadius](cv::Rect({radius, radius}, view.codes.size())))
      .convertTo(view.grey, CV_8U);
  CodeTally tally(std::max(1, view.bits));
  for (int y = view.patch.y; y < view.patch.br().y; ++y) {
    tally.add({view.codes.ptr<std::uint32_t>(y, view.patch.x), std::size_t(view.patch.width)});
  }
  view.histogram = tally.take();
  return view;
}

}  // namespace lbpw
