#include "core/dataset/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/dataset/corpus_state.hpp"

namespace lbpw {
namespace {

/// A copy, so that no filter can reach across into the other half. The middle column of an odd width is in neither.
Picture halfOf(Picture picture, bool right) {
  const int width = picture.shape().width;
  const cv::Range columns = right ? cv::Range(width - width / 2, width) : cv::Range(0, width / 2);
  for (cv::Mat& frame : picture.frames) frame = frame.colRange(columns).clone();
  if (!picture.bands.empty()) picture.bands = picture.bands.colRange(columns).clone();
  return picture;
}

/// The pixels of a sample that was decoded before; none if it is too long to hold.
Picture decodeAgain(const std::filesystem::path& path, const SampleFacts& facts, const Preprocessing& preprocessing,
                    bool keepColour, std::size_t clipBytes, const Job& job) try {
  DecodedSample sample = decodeSample(path, preprocessing, keepColour, clipBytes, job);
  if (sample.facts.hash != facts.hash) throw Error("Its pixels are different.");
  return std::move(sample.picture);
} catch (const Error& cause) {
  throw Error(fmt::format("{} has changed since it was opened. {}", path.string(), cause.what()));
}

std::string shapeInWords(const Shape& shape, MediaKind kind) {
  return fmt::format("{}×{} pixels", shape.width, shape.height) +
         (kind == MediaKind::Clip ? fmt::format(" and {} frames", shape.frames) : "");
}

}  // namespace

const DataSource& Corpus::source() const { return state_->source; }
const LoadOptions& Corpus::options() const { return state_->options; }
const Dataset& Corpus::dataset() const { return state_->dataset; }
MediaKind Corpus::kind() const { return shape(0).frames > 1 ? MediaKind::Clip : MediaKind::Image; }
bool Corpus::hasColour(int sample) const { return state_->entries[sample].decoded->facts.hasColour; }

Shape Corpus::shape(int sample) const {
  const State::Entry& entry = state_->entries[sample];
  Shape shape = entry.decoded->shape;
  if (entry.half != State::Half::Both) shape.width /= 2;
  return shape;
}

std::uint64_t Corpus::hash(int sample) const {
  const State::Entry& entry = state_->entries[sample];
  const std::uint64_t whole = entry.decoded->facts.hash;
  return entry.half == State::Half::Both ? whole : deriveSeed(whole, "half", int(entry.half));
}

std::uint64_t Corpus::fingerprint() const {
  std::uint64_t print = 0;
  for (const std::string& name : dataset().classes) print = deriveSeed(print, name);
  for (int index = 0; index < size(); ++index) {
    const Sample& sample = dataset().samples[index];
    print = deriveSeed(print ^ hash(index), sample.group, 3 * (sample.label + 1) + int(sample.role));
  }
  return print;
}

std::vector<int> Corpus::learnableSamples() const {
  const Role wanted = dataset().bringsSplit() ? Role::Train : Role::Unassigned;
  std::vector<int> samples;
  for (int sample = 0; sample < size(); ++sample) {
    if (dataset().samples[sample].role == wanted) samples.push_back(sample);
  }
  return samples;
}

WhiteLevel Corpus::whiteLevel(std::span<const int> trainingSamples) const {
  WhiteLevel white{.integerWhite = 255};
  double darkest = DBL_MAX;
  double brightest = -DBL_MAX;
  for (const int sample : trainingSamples) {
    const SampleFacts& facts = state_->entries[sample].decoded->facts;
    if (facts.depth == CV_16U) white.integerWhite = std::max(white.integerWhite, whiteCovering(facts.brightest));
    if (facts.depth != CV_32F) continue;
    darkest = std::min(darkest, facts.darkest);
    brightest = std::max(brightest, facts.brightest);
  }
  if (darkest < brightest) {
    white.floatBlack = darkest;
    white.floatWhite = brightest;
  }
  return white;
}

Media Corpus::media(int sample, const WhiteLevel& white, const Job& job) const {
  const State& state = *state_;
  const State::Entry& entry = state.entries[sample];
  const SampleFacts& facts = entry.decoded->facts;
  const std::filesystem::path& path = state.dataset.samples[sample].path;
  const Preprocessing& preprocessing = state.options.preprocessing;

  const auto halve = [half = entry.half](Picture picture) {
    return half == State::Half::Both ? std::move(picture) : halfOf(std::move(picture), half == State::Half::Right);
  };
  const FrameStep finishFrame = [state = state_, facts, white, halve](Picture frame, int index) {
    setScale(frame, white, facts.brightest);
    const std::uint64_t seed = deriveSeed(state->perturbationSeed ^ facts.hash, "frame", index);
    if (state->perturbation) frame = perturb(frame, *state->perturbation, seed);
    return halve(preprocess(frame, state->options.preprocessing));
  };

  // A perturbation comes before preprocessing, so it cannot start from preprocessed pixels.
  const Preprocessing applied = state.perturbation ? Preprocessing{} : preprocessing;
  Picture picture = applied == preprocessing ? entry.decoded->picture : Picture{};
  if (picture.frames.empty() && !entry.decoded->streamed) {
    picture = decodeAgain(path, facts, applied, state.options.keepColour, state.clipBytes(), job);
  }
  if (picture.frames.empty()) {
    Shape streamed = shape(sample);
    if (state.perturbation) {
      streamed = finishFrame({{cv::Mat::zeros(facts.shape.height, facts.shape.width, facts.depth)}}, 0).shape();
      streamed.frames = facts.shape.frames;
    }
    return streamClip(path, facts, streamed, finishFrame, job);
  }
  if (!state.perturbation) {
    if (!preprocessing.tanTriggs) setScale(picture, white, facts.brightest);
    return Media(halve(std::move(picture)));
  }
  Picture harmed = finishFrame({{picture.frames.front()}, picture.bands}, 0);
  for (int index = 1; index < facts.shape.frames; ++index) {
    job.throwIfCancelled();
    harmed.frames.push_back(finishFrame({{picture.frames[index]}}, index).frames.front());
  }
  return Media(std::move(harmed));
}

Corpus Corpus::atLeast(const Shape& least) const {
  std::vector<std::string> reasons(size());
  for (int sample = 0; sample < size(); ++sample) {
    const Shape has = shape(sample);
    if (has.width >= least.width && has.height >= least.height && has.frames >= least.frames) continue;
    const MediaKind compared = least.frames > 1 ? MediaKind::Clip : MediaKind::Image;
    reasons[sample] = fmt::format("It is too small: {}, and these settings need {}.", shapeInWords(has, compared),
                                  shapeInWords(least, compared));
  }
  if (std::ranges::all_of(reasons, &std::string::empty)) return *this;
  const auto state = std::make_shared<State>(*state_);
  state->skip(reasons);
  return Corpus(state);
}

Corpus Corpus::halves() const {
  if (state_->entries.front().half != State::Half::Both) return *this;
  const auto state = std::make_shared<State>(*state_);
  state->entries.clear();
  state->dataset.samples.clear();
  for (int index = 0; index < size(); ++index) {
    for (const auto& [half, role] :
         {std::pair(State::Half::Left, Role::Train), std::pair(State::Half::Right, Role::Test)}) {
      state->entries.push_back({state_->entries[index].decoded, half});
      state->dataset.samples.emplace_back(dataset().samples[index]).role = role;
    }
  }
  return Corpus(state);
}

Corpus Corpus::perturbed(const Perturbation& perturbation, std::uint64_t seed) const {
  const auto state = std::make_shared<State>(*state_);
  state->perturbation = perturbation;
  state->perturbationSeed = seed;
  return Corpus(state);
}

}  // namespace lbpw
