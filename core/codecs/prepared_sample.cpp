#include "core/codecs/prepared_sample.hpp"

#include <xxhash.h>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/image/bands.hpp"
#include "core/image/mask.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kRunBytes = std::size_t{8} << 20;

/// Turns one frame as it was read into that frame as descriptors see it.
using FrameStep = std::function<Picture(Picture frame, int index)>;

std::size_t bytesOf(const cv::Mat& pixels) { return pixels.empty() ? 0 : pixels.total() * pixels.elemSize(); }

std::uint64_t hashedInto(std::uint64_t hash, const cv::Mat& pixels) {
  return pixels.empty() ? hash : XXH3_64bits_withSeed(pixels.data, bytesOf(pixels), scramble(hash + pixels.cols));
}

void checkNextFrame(const cv::Mat& frame, const Shape& soFar) {
  checkFrameCount(soFar.frames + 1);
  if (std::min(frame.cols, frame.rows) < kLeastSide) {
    throw Error("It is too small: {0}×{1} pixels, and the least is {2}×{2}.", frame.cols, frame.rows, kLeastSide);
  }
  if (soFar.frames > 0 && frame.size() != cv::Size(soFar.width, soFar.height)) {
    throw Error("Its frames differ in size: frame {} is {}×{} and the first is {}×{}.", soFar.frames + 1, frame.cols,
                frame.rows, soFar.width, soFar.height);
  }
}

Picture pictureOf(const cv::Mat& recoded, const StoredFrame& frame) {
  Picture picture = greyPicture(recoded, frame.colour);
  if (!picture.frames.front().isContinuous()) picture.frames.front() = picture.frames.front().clone();
  picture.mask = frame.mask;
  return picture;
}

cv::Mat maskOrFull(const cv::Mat& mask, cv::Size size) {
  return mask.empty() ? cv::Mat(size, CV_8U, cv::Scalar(255)) : mask;
}

/// Adds a frame to a run, and a section's mask with it.
void appendFrame(Picture& run, const Picture& next) {
  run.frames.push_back(next.frames.front());
  run.sectionMasks.insert(run.sectionMasks.end(), next.sectionMasks.begin(), next.sectionMasks.end());
}

/// Puts a frame on its scale, harms it and preprocesses it.
FrameStep finishingStep(const PixelScale& scale, const std::optional<SeededPerturbation>& harm,
                        const Preprocessing& preprocessing, std::uint64_t hash) {
  return [=](Picture frame, int index) {
    frame.black = scale.black;
    frame.step = scale.step;
    if (harm) frame = perturb(frame, harm->perturbation, deriveSeed(harm->seed ^ hash, "frame", index));
    return preprocess(frame, preprocessing);
  };
}

/// The frames as descriptors need them, before any preprocessing.
Geometry readForDescriptors(const SampleSource& source, const Preprocessing& preprocessing, const FrameSink& sink) {
  return readSource(source, preprocessing.bands, {.lumaWillDo = true, .earlierReading = preprocessing.earlierReading},
                    sink);
}

/// A clip that is read anew on each visit, a few frames at a time.
struct ClipStream {
  SampleSource source;
  Preprocessing preprocessing;
  SampleFacts facts;
  cv::Mat mask;
  FrameStep step;
  Job job;

  void operator()(int overlap, const Media::RunVisitor& visit) const {
    Picture run;
    int count = 0;
    bool visiting = false;
    const FrameSink take = [&](const StoredFrame& stored) {
      job.throwIfCancelled();
      const std::optional<cv::Mat> recoded = recode(stored.pixels, facts.levels.coding);
      if (!recoded || recoded->size() != cv::Size(facts.shape.width, facts.shape.height)) return false;
      Picture next{.frames = pictureOf(*recoded, stored).frames, .mask = mask};
      if (stored.isSection && facts.masked) next.sectionMasks = {maskOrFull(stored.mask, recoded->size())};
      next = step(next, count++);
      run.frames.empty() ? void(run = next) : appendFrame(run, next);
      const int held = int(run.frames.size());
      if (count == facts.shape.frames || (held > 2 * overlap && held * bytesOf(run.frames.front()) >= kRunBytes)) {
        visiting = true;
        visit(run, count - held);
        visiting = false;
        for (std::vector<cv::Mat>* each : {&run.frames, &run.sectionMasks})
          each->erase(each->begin(), each->end() - std::min(overlap, int(each->size())));
      }
      return count < facts.shape.frames;
    };
    try {
      readForDescriptors(source, preprocessing, take);
    } catch (const Error&) {
      if (visiting) throw;
    }
    if (count != facts.shape.frames) throw Error("{} has changed since it was opened.", source.path.string());
  }
};

}  // namespace

PreparedSample::PreparedSample(SampleSource source, ReadOptions options, const Job& job)
    : source_(std::move(source)), options_(std::move(options)) {
  validate(options_.preprocessing);
  while (!tryReading(job)) {
  }
  if (facts_.shape.frames == 0) refuseDamaged("it has no frames");
  shape_.frames = facts_.shape.frames;
  if (shape_.frames == 1) clipMask_.release();
}

bool PreparedSample::tryReading(const Job& job) {
  facts_ = {.levels = {.coding = facts_.levels.coding}};
  picture_ = {};
  streamed_ = false;
  bool codingHolds = true;
  bool maskHolds = true;
  bool anyLevels = false;
  cv::Mat firstFrame, lastFrame;
  facts_.geometry = readForDescriptors(source_, options_.preprocessing, [&](const StoredFrame& frame) {
    job.throwIfCancelled();
    checkNextFrame(frame.pixels, facts_.shape);
    const bool first = facts_.shape.frames == 0;
    const PixelCoding before = facts_.levels.coding;
    const cv::Mat recoded = recodeWithFirstFit(frame.pixels, facts_.levels.coding);
    // A clip that opens with black frames shows its true depth only later.
    codingHolds = first || facts_.levels.coding == before;
    if (!codingHolds) return false;

    Picture picture = pictureOf(recoded, frame);
    facts_.levels.storedAsBytes &= frame.pixels.depth() == CV_8U;
    facts_.levels.declaredWhite = frame.white;
    if (!options_.preprocessing.range && !countsNoPixel(frame.mask))
      facts_.levels.add(picture, recoded, !std::exchange(anyLevels, true));
    facts_.bands = std::max({facts_.bands, picture.bands.channels(), frame.colourLeftOut ? 3 : 1});
    facts_.hash = hashedInto(hashedInto(facts_.hash, picture.frames.front()), picture.mask);
    facts_.shape = {recoded.cols, recoded.rows, facts_.shape.frames + 1};
    if (frame.isSection && (!frame.mask.empty() || !clipMask_.empty())) {
      // If the first mask comes late, the sections before it are read again to get theirs.
      maskHolds &= first || !clipMask_.empty();
      picture.sectionMasks = {maskOrFull(frame.mask, recoded.size())};
      clipMask_ = clipMask_.empty() ? picture.sectionMasks.front() : cv::Mat(clipMask_ | picture.sectionMasks.front());
      facts_.masked = true;
      if (!maskHolds) return false;
    } else if (!frame.mask.empty()) {
      const cv::Mat common = intersectMasks(clipMask_, frame.mask);
      if (cv::countNonZero(common) == 0) throw Error("No pixel counts in all of its frames.");
      maskHolds &= first || (!clipMask_.empty() && cv::countNonZero(common) == cv::countNonZero(clipMask_));
      clipMask_ = common;
      facts_.masked = true;
    }

    (first ? firstFrame : lastFrame) = picture.frames.front();
    picture.mask = clipMask_;
    if (!options_.keepBands || !first) picture.bands = cv::Mat();
    if (first) {
      picture_ = preprocess(picture, options_.preprocessing);
      shape_ = picture_.shape();
    } else if (!streamed_ && (picture_.frames.size() + 1) * bytesOf(picture_.frames.front()) <= options_.clipBytes) {
      const Picture next = preprocess(picture, options_.preprocessing);
      appendFrame(picture_, next);
      if (frame.isSection) picture_.mask = next.mask;
      picture_.bands = cv::Mat();
    } else {
      picture_ = {};
      streamed_ = true;
    }
    return true;
  });
  if (options_.sketch && !firstFrame.empty())
    sketch_ = lastFrame.empty() ? sketchOf(firstFrame, clipMask_) : sketchOfClip(firstFrame, lastFrame, clipMask_);
  return codingHolds && maskHolds;
}

std::size_t PreparedSample::bytes() const {
  constexpr std::size_t kFrameOverhead = 256;  // OpenCV's headers, which count where frames are small.
  std::size_t bytes = bytesOf(picture_.bands) + bytesOf(picture_.mask);
  for (const cv::Mat& frame : picture_.frames) bytes += bytesOf(frame) + kFrameOverhead;
  for (const cv::Mat& mask : picture_.sectionMasks) bytes += bytesOf(mask) + kFrameOverhead;
  return bytes;
}

Picture PreparedSample::readAgain(const Preprocessing& preprocessing, const Job& job) const try {
  PreparedSample again(source_, {preprocessing, options_.keepBands, options_.clipBytes}, job);
  if (again.facts_.hash != facts_.hash) throw Error("Its pixels are different.");
  return std::move(again.picture_);
} catch (const Error& cause) {
  throw Error("{} has changed since it was opened. {}", source_.path.string(), cause.what());
}

Media PreparedSample::media(const WhiteLevel& white, const Job& job,
                            const std::optional<SeededPerturbation>& harm) const {
  Media media = mediaOnScale(scaleOf(facts_.levels, white, options_.preprocessing.range), job, harm);
  media.scaleIsUncertain = scaleIsUncertain(white);
  return media;
}

bool PreparedSample::scaleIsUncertain(const WhiteLevel& white) const {
  return scaleOf(facts_.levels, white, options_.preprocessing.range).uncertain && !options_.preprocessing.tanTriggs;
}

Media PreparedSample::mediaOnScale(const PixelScale& scale, const Job& job,
                                   const std::optional<SeededPerturbation>& harm) const {
  const Preprocessing& preprocessing = options_.preprocessing;
  const FrameStep finishFrame = finishingStep(scale, harm, preprocessing, facts_.hash);

  // A perturbation comes before preprocessing, so it cannot start from preprocessed pixels.
  const Preprocessing applied = harm ? preprocessing.readingOnly() : preprocessing;
  Picture picture = applied == preprocessing ? picture_ : Picture{};
  if (picture.frames.empty() && !streamed_) picture = readAgain(applied, job);
  if (picture.frames.empty()) {
    Shape shape = shape_;
    if (harm) shape = finishFrame({{cv::Mat::zeros(facts_.shape.height, facts_.shape.width, CV_8U)}}, 0).shape();
    shape.frames = shape_.frames;
    return {shape, ClipStream{source_, preprocessing, facts_, clipMask_, finishFrame, job}};
  }
  if (!harm) {
    if (preprocessing.tanTriggs) return Media(std::move(picture));  // It sets a scale of its own.
    picture.black = scale.black;
    picture.step = scale.step;
    picture.unit = facts_.levels.storedAsBytes ? 1 : unitOf(facts_.levels.coding);
    return Media(std::move(picture));
  }
  Picture harmed;
  for (int index = 0; index < shape_.frames; ++index) {
    job.throwIfCancelled();
    Picture frame{.frames = {picture.frames[index]}, .bands = picture.bands, .mask = picture.mask};
    if (!picture.sectionMasks.empty()) frame.sectionMasks = {picture.sectionMasks[index]};
    index == 0 ? void(harmed = finishFrame(frame, 0)) : appendFrame(harmed, finishFrame(frame, index));
  }
  return Media(std::move(harmed));
}

void PreparedSample::forEachFrame(const WhiteLevel& white, const Job& job,
                                  const std::function<void(const Picture&, int)>& visit,
                                  const std::optional<SeededPerturbation>& harm) const {
  if (isHeldWhole()) {
    const Picture all = media(white, job, harm).still();
    for (int index = 0; index < shape_.frames; ++index) {
      job.throwIfCancelled();
      visit({{all.frames[index]}, all.bands, all.black, all.step, unlessFull(all.maskOf(index)), all.unit}, index);
    }
    return;
  }
  const Preprocessing& preprocessing = options_.preprocessing;
  const FrameStep finishFrame =
      finishingStep(scaleOf(facts_.levels, white, preprocessing.range), harm, preprocessing, facts_.hash);
  const bool withBands = options_.keepBands && facts_.bands > 1;
  int count = 0;
  // What `visit` throws is no fault of the file's, so it goes round the decoders.
  std::exception_ptr failure;
  const FrameSink take = [&](const StoredFrame& stored) {
    job.throwIfCancelled();
    const std::optional<cv::Mat> recoded = recode(stored.pixels, facts_.levels.coding);
    if (!recoded || recoded->size() != cv::Size(facts_.shape.width, facts_.shape.height)) return false;
    Picture frame = pictureOf(*recoded, stored);
    if (!stored.isSection) frame.mask = clipMask_;
    if (!withBands) frame.bands = cv::Mat();
    if (withBands && frame.bands.empty()) cv::merge(std::vector(facts_.bands, frame.frames.front()), frame.bands);
    frame.unit = facts_.levels.storedAsBytes ? 1 : unitOf(facts_.levels.coding);
    try {
      visit(finishFrame(frame, count), count);
    } catch (...) {
      failure = std::current_exception();
    }
    return !failure && ++count < facts_.shape.frames;
  };
  readSource(source_, preprocessing.bands, {.lumaWillDo = !withBands, .earlierReading = preprocessing.earlierReading},
             take);
  if (failure) std::rethrow_exception(failure);
  if (count != facts_.shape.frames) throw Error("{} has changed since it was opened.", source_.path.string());
}

}  // namespace lbpw
