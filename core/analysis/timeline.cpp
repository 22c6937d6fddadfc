#include "core/analysis/timeline.hpp"

#include <deque>

#include "core/base/error.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/image/mask.hpp"
#include "core/tasks/classify/model_state.hpp"

namespace lbpw {
namespace {

/// Gathers a video's frames into windows, and classifies those a batch at a time.
struct TimelineBuilder {
  const Model& model;
  std::filesystem::path name;
  int window;
  int stride;
  const Job& job;
  std::deque<StoredFrame> latest;
  Dataset waiting;
  std::vector<FrameSpan> spans;
  std::size_t heldBytes = 0;
  int covered = 0;
  Timeline timeline;

  void add(StoredFrame frame) {
    constexpr std::size_t kMostHeldBytes = std::size_t{128} << 20;
    constexpr std::size_t kMostHeldWindows = 224;
    job.throwIfCancelled();
    frame.pixels = frame.pixels.clone();
    heldBytes += frame.pixels.total() * frame.pixels.elemSize();
    latest.push_back(std::move(frame));
    if (int(latest.size()) > window) latest.pop_front();
    const int first = ++timeline.frames - window;
    if (first >= 0 && first % stride == 0) takeWindow();
    if (spans.size() >= kMostHeldWindows || (spans.size() > 1 && heldBytes > kMostHeldBytes)) classify();
  }

  Timeline finish() {
    // The last window ends with the video.
    if (window > 1 && covered < timeline.frames) takeWindow();
    classify();
    timeline.classes = model.trainingData().classes;
    return std::move(timeline);
  }

  void takeWindow() {
    PixelArray array{.colour = latest.front().colour};
    for (const StoredFrame& frame : latest) {
      array.frames.push_back(frame.pixels);
      array.mask = intersectMasks(array.mask, frame.mask);
    }
    waiting.samples.push_back({.path = name, .pixels = std::make_shared<PixelArray>(std::move(array))});
    spans.push_back({timeline.frames - int(latest.size()), int(latest.size())});
    covered = timeline.frames;
  }

  void classify() {
    Predictions found = model.predict(std::exchange(waiting, {}), job.quiet());
    // All frames are of one size, so what is wrong with one is wrong with the video.
    if (!found.skipped.empty()) throw Error(found.skipped.front().reason);
    for (std::size_t index = 0; index < spans.size(); ++index) {
      found.predictions[index].frames = spans[index];
      timeline.found.predictions.push_back(std::move(found.predictions[index]));
    }
    if (timeline.found.warnings.empty()) timeline.found.warnings = std::move(found.warnings);
    spans.clear();
    heldBytes = 0;
  }
};

}  // namespace

FrameSpan Timeline::shareOf(std::size_t prediction) const {
  const std::vector<Prediction>& all = found.predictions;
  const auto startOf = [&](std::size_t index) {
    if (index == 0 || index == all.size()) return index == 0 ? 0 : frames;
    const FrameSpan before = all[index - 1].frames.value_or(FrameSpan{});
    return (before.first + before.count + 1 + all[index].frames.value_or(FrameSpan{}).first) / 2;
  };
  return {startOf(prediction), startOf(prediction + 1) - startOf(prediction)};
}

std::vector<Timeline::Segment> Timeline::segments() const {
  const std::vector<Prediction>& all = found.predictions;
  std::vector<Segment> stretches;
  for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
    Segment& segment = stretches.emplace_back(Segment{{shareOf(first).first, 0}, all[first].label});
    for (; end < all.size() && all[end].label == segment.label; ++end) {
      segment.frames.count += shareOf(end).count;
      segment.confidence += (all[end].confidence - segment.confidence) / double(end - first + 1);
    }
  }
  return stretches;
}

Timeline timelineOf(const Model& model, const SampleSource& video, const TimelineSettings& settings, const Job& job) {
  const bool clips = model.kind() == MediaKind::Clip;
  const int window = settings.window.value_or(model.state().medianShape.frames);
  const int leastWindow = clips ? std::max(2, model.state().input.needs.leastShape.frames) : 1;
  if (!clips && window != 1) throw Error("A model of images labels single frames, so it takes no window.");
  if (window < leastWindow) throw Error("This model needs windows of at least {} frames.", leastWindow);
  if (settings.stride.value_or(1) < 1) throw Error("The stride must be at least 1.");
  TimelineBuilder builder{model, video.path, window, settings.stride.value_or((window + 1) / 2), job};
  try {
    const Preprocessing& preprocessing = model.experiment().preprocessing;
    SampleSource source = video;
    source.region.stack = model.input().stackOptions(source.region.stack);
    readSource(source, {},
               {.lumaWillDo = clips && preprocessing.bands.empty(), .earlierReading = preprocessing.earlierReading},
               [&](const StoredFrame& frame) {
                 builder.add(frame);
                 return true;
               });
    return builder.finish();
  } catch (const Error& cause) {
    throw Error("{}: {}", video.path.string(), cause.what());
  }
}

bool hasSeveralFrames(const SampleSource& source) try {
  int frames = 0;
  readSource(source, {}, {.lumaWillDo = true}, [&](const StoredFrame&) { return ++frames < 2; });
  return frames > 1;
} catch (const Error&) {
  return false;
}

}  // namespace lbpw
