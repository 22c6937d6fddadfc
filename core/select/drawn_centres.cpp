#include "core/select/drawn_centres.hpp"

#include <map>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/pattern/planes.hpp"

namespace lbpw {

void drawCentres(const TrainingSet& training, const Layout& layout, int margin, std::size_t perSample, const Job& job,
                 const CentreVisitor& visit) {
  if (training.size() == 0) throw Error("There are no training images to learn from.");
  const std::vector<Patch>& patches = layout.patches();
  parallelFor(training.size(), job, [&](std::size_t sample) {
    const Media media = training.media(int(sample), job.quiet());
    Random random(deriveSeed(training.seed(), "centres", sample));
    std::map<int, Planes> shrunk;
    std::map<const Patch*, std::vector<cv::Point>> counted;
    for (std::size_t draw = 0; draw < perSample; ++draw) {
      const Patch& patch = patches[random.below(patches.size())];
      const Box box = centresOf(patch, media.shape(), margin, 0);
      if (box.volume() == 0) throw Error("A training image is too small for the sampling points and the layout.");
      const Planes& planes =
          shrunk.try_emplace(patch.shrink, media.still(), Neighbourhood{margin, 0}, patch.shrink).first->second;
      cv::Point centre;
      centre.x = int(random.below(box.width));
      centre.y = int(random.below(box.height));
      if (!planes.counted.empty()) {
        const auto [inside, isNew] = counted.try_emplace(&patch);
        if (isNew) cv::findNonZero(planes.counted({box.x, box.y, box.width, box.height}), inside->second);
        // A patch that lies outside the mask holds only what was filled in from inside.
        if (!inside->second.empty()) centre = inside->second[random.below(inside->second.size())];
      }
      visit(sample * perSample + draw, planes.picture, centre + cv::Point(box.x, box.y));
    }
  });
}

}  // namespace lbpw
