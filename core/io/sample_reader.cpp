#include "core/io/sample_reader.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/image/limits.hpp"
#include "core/io/frame_reader.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kRunBytes = std::size_t{8} << 20;

void checkNextFrame(const cv::Mat& frame, const Shape& soFar) {
  checkFrameCount(soFar.frames + 1);
  if (std::min(frame.cols, frame.rows) < kLeastSide) {
    throw Error(
        fmt::format("It is too small: {0}×{1} pixels, and the least is {2}×{2}.", frame.cols, frame.rows, kLeastSide));
  }
  if (soFar.frames > 0 && frame.size() != cv::Size(soFar.width, soFar.height)) {
    throw Error(fmt::format("Its frames differ in size: frame {} is {}×{} and the first is {}×{}.", soFar.frames + 1,
                            frame.cols, frame.rows, soFar.width, soFar.height));
  }
}

void visitRuns(const std::filesystem::path& path, const SampleFacts& facts, const FrameStep& step, const Job& job,
               int overlap, const Media::RunVisitor& visit) {
  Picture run;
  int count = 0;
  bool visiting = false;
  const FrameSink take = [&](const StoredFrame& stored) {
    job.throwIfCancelled();
    cv::Mat frame = stored.pixels;
    makeFinite(frame);
    const std::optional<cv::Mat> recoded = recode(frame, facts.coding);
    if (!recoded || frame.size() != cv::Size(facts.shape.width, facts.shape.height)) return false;
    const Picture next = step({greyPicture(*recoded).frames}, count++);
    run.frames.push_back(next.frames.front());
    run.black = next.black;
    run.step = next.step;
    const int held = int(run.frames.size());
    const std::size_t bytes = held * next.frames.front().total() * next.frames.front().elemSize();
    if (count == facts.shape.frames || (held > 2 * overlap && bytes >= kRunBytes)) {
      visiting = true;
      visit(run, count - held);
      visiting = false;
      run.frames.erase(run.frames.begin(), run.frames.end() - std::min(overlap, held));
    }
    return count < facts.shape.frames;
  };
  try {
    readFrames(path, {.lumaWillDo = true}, take);
  } catch (const Error&) {
    if (visiting) throw;
  }
  if (count != facts.shape.frames) throw Error(fmt::format("{} has changed since it was opened.", path.string()));
}

}  // namespace

void SampleFacts::add(const cv::Mat& grey) {
  depth = grey.depth();
  if (depth != CV_8U) {
    double least = 0;
    double greatest = 0;
    cv::minMaxLoc(grey, &least, &greatest);
    darkest = shape.frames == 0 ? least : std::min(darkest, least);
    brightest = shape.frames == 0 ? greatest : std::max(brightest, greatest);
  }
  const cv::Mat packed = grey.isContinuous() ? grey : grey.clone();
  hash = XXH3_64bits_withSeed(packed.data, packed.total() * packed.elemSize(), scramble(hash + grey.cols));
  shape = {grey.cols, grey.rows, shape.frames + 1};
}

DecodedSample decodeSample(const std::filesystem::path& path, const Preprocessing& preprocessing, bool keepColour,
                           std::size_t clipBytes, const Job& job) {
  DecodedSample sample;
  SampleFacts& facts = sample.facts;
  bool startAgain = false;
  const FrameSink take = [&](const StoredFrame& stored) {
    job.throwIfCancelled();
    cv::Mat frame = stored.pixels;
    checkNextFrame(frame, facts.shape);
    facts.hadNonFinite |= makeFinite(frame);
    const PixelCoding before = facts.coding;
    frame = recodeWithFirstFit(frame, facts.coding);
    // A clip that opens with black frames shows its true depth only later.
    startAgain = facts.shape.frames > 0 && facts.coding != before;
    if (startAgain) return false;

    Picture picture = greyPicture(frame);
    facts.hasColour |= !picture.bands.empty() || stored.colourLeftOut;
    facts.add(picture.frames.front());
    if (!keepColour || facts.shape.frames > 1) picture.bands.release();
    std::vector<cv::Mat>& held = sample.picture.frames;
    if (facts.shape.frames == 1) {
      sample.picture = preprocess(picture, preprocessing);
      sample.shape = sample.picture.shape();
    } else if (!held.empty() && (held.size() + 1) * held.front().total() * held.front().elemSize() <= clipBytes) {
      held.push_back(preprocess(picture, preprocessing).frames.front());
      sample.picture.bands.release();
    } else {
      sample.picture = {};
      sample.streamed = true;
    }
    return true;
  };
  do {
    sample = {.facts = {.coding = facts.coding}};
    withDecodingErrors([&] { readFrames(path, {.lumaWillDo = true}, take); });
  } while (startAgain);
  if (facts.shape.frames == 0) refuseDamaged("it has no frames");
  sample.shape.frames = facts.shape.frames;
  return sample;
}

Media streamClip(const std::filesystem::path& path, const SampleFacts& facts, Shape shape, FrameStep step,
                 const Job& job) {
  return {shape, std::bind_front(visitRuns, path, facts, std::move(step), job)};
}

std::size_t pixelBytes(const Picture& picture) {
  std::size_t bytes = picture.bands.empty() ? 0 : picture.bands.total() * picture.bands.elemSize();
  for (const cv::Mat& frame : picture.frames) bytes += frame.total() * frame.elemSize();
  return bytes;
}

void withDecodingErrors(const std::function<void()>& decode) try { decode(); } catch (const cv::Exception& failure) {
  throw Error(fmt::format("It cannot be decoded: {}.", failure.err));
} catch (const std::bad_alloc&) {
  throw Error("There is not enough memory to decode it.");
}

}  // namespace lbpw
