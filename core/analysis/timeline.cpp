#include "core/analysis/timeline.hpp"

#include <deque>

#include "core/base/error.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/image/mask.hpp"
#include "core/tasks/classify/model_state.hpp"

namespace lbpw {
namespace {

/// Gathers a video's frames into windows, and classifies those a batch at a time.
class TimelineBuilder {
 public:
  TimelineBuilder(const Model& model, std::filesystem::path name, int window, int stride, Job job)
      : model_(model), name_(std::move(name)), window_(window), stride_(stride), job_(std::move(job)) {}

  void add(StoredFrame frame) {
    constexpr std::size_t kMostHeldBytes = std::size_t{128} << 20;
    constexpr std::size_t kMostHeldWindows = 224;
    job_.throwIfCancelled();
    frame.pixels = frame.pixels.clone();
    heldBytes_ += frame.pixels.total() * frame.pixels.elemSize();
    latest_.push_back(std::move(frame));
    if (int(latest_.size()) > window_) latest_.pop_front();
    const int first = ++timeline_.frames - window_;
    if (first >= 0 && first % stride_ == 0) takeWindow();
    if (spans_.size() >= kMostHeldWindows || (spans_.size() > 1 && heldBytes_ > kMostHeldBytes)) classify();
  }

  Timeline finish() {
    // The last window ends with the video.
    if (window_ > 1 && covered_ < timeline_.frames) takeWindow();
    classify();
    timeline_.classes = model_.trainingData().classes;
    return std::move(timeline_);
  }

 private:
  void takeWindow() {
    PixelArray array{.colour = latest_.front().colour};
    for (const StoredFrame& frame : latest_) {
      array.frames.push_back(frame.pixels);
      array.mask = intersectMasks(array.mask, frame.mask);
    }
    waiting_.samples.push_back({.path = name_, .pixels = std::make_shared<PixelArray>(std::move(array))});
    spans_.push_back({timeline_.frames - int(latest_.size()), int(latest_.size())});
    covered_ = timeline_.frames;
  }

  void classify() {
    Predictions found = model_.predict(std::exchange(waiting_, {}), job_.quiet());
    // All frames are of one size, so what is wrong with one is wrong with the video.
    if (!found.skipped.empty()) throw Error(found.skipped.front().reason);
    for (std::size_t index = 0; index < spans_.size(); ++index) {
      found.predictions[index].frames = spans_[index];
      timeline_.found.predictions.push_back(std::move(found.predictions[index]));
    }
    if (timeline_.found.warnings.empty()) timeline_.found.warnings = std::move(found.warnings);
    spans_.clear();
    heldBytes_ = 0;
  }

  const Model& model_;
  std::filesystem::path name_;
  int window_;
  int stride_;
  Job job_;
  std::deque<StoredFrame> latest_;
  Dataset waiting_;
  std::vector<FrameSpan> spans_;
  std::size_t heldBytes_ = 0;
  int covered_ = 0;
  Timeline timeline_;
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
  TimelineBuilder builder(model, video.path, window, settings.stride.value_or((window + 1) / 2), job);
  try {
    const Preprocessing& preprocessing = model.experiment().preprocessing;
    readSource(video, {},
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
