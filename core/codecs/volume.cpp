#include "core/codecs/volume.hpp"

#include "core/base/lists.hpp"
#include "core/base/random.hpp"

namespace lbpw {

Volume::Volume(const PreparedSample& sample, const WhiteLevel& white, const Job& job,
               const std::optional<SeededPerturbation>& harm)
    : scaleIsUncertain(sample.scaleIsUncertain(white)), hash_(sample.facts().hash), geometry_(sample.geometry()) {
  if (harm) {
    const auto [kind, amount] = harm->perturbation;
    hash_ = deriveSeed(hash_ ^ harm->seed, std::to_string(amount), int(kind));
  }
  const int count = sample.shape().frames;
  const auto keep = [&](const Picture& frame, int index) {
    for (const auto& [store, pixels] :
         {std::tie(grey_, frame.frames.front()), std::tie(bands_, frame.bands), std::tie(masks_, frame.mask)}) {
      if (pixels.empty()) continue;
      if (store.empty()) store = SectionStore(pixels.size(), pixels.type(), count);
      store.put(index, pixels);
    }
    scale_ = {.black = frame.black, .step = frame.step, .unit = frame.unit};
    job.report(double(index + 1) / count);
  };
  sample.isHeldWhole() ? share(sample.media(white, job, harm).still()) : sample.forEachFrame(white, job, keep, harm);
  std::tie(geometry_.width, geometry_.height) = std::pair(grey_.size().width, grey_.size().height);
}

Volume::Volume(const Picture& picture, const Spacing& spacing) {
  const auto [width, height, sections] = picture.shape();
  geometry_ = {.width = width, .height = height, .sections = sections, .spacing = spacing};
  share(picture);
}

void Volume::share(const Picture& picture) {
  scale_ = {.black = picture.black, .step = picture.step, .unit = picture.unit};
  grey_ = SectionStore(picture.frames);
  if (!picture.bands.empty()) bands_ = SectionStore(std::vector{picture.bands});
  if (picture.mask.empty()) return;
  masks_ = SectionStore(mapped(indicesBelow(picture.frames.size()), [&](int index) { return picture.maskOf(index); }));
}

Picture Volume::frame(int index, cv::Range rows) const {
  Picture picture = scale_;
  picture.frames = {grey_.at(index, rows)};
  if (!bands_.empty()) picture.bands = bands_.at(index, rows);
  if (!masks_.empty() && masks_.has(index)) picture.mask = masks_.at(index, rows);
  return picture;
}

}  // namespace lbpw
