#include "core/dataset/corpus.hpp"

#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/dataset/corpus_state.hpp"

namespace lbpw {
namespace {

std::string shapeInWords(const Shape& shape, MediaKind kind) {
  return fmt::format("{}×{} pixels", shape.width, shape.height) +
         (kind == MediaKind::Clip ? fmt::format(" and {} frames", shape.frames) : "");
}

}  // namespace

const DataSource& Corpus::source() const { return state_->source; }
const LoadOptions& Corpus::options() const { return state_->options; }
const Dataset& Corpus::dataset() const { return state_->dataset; }
MediaKind Corpus::kind() const { return shape(0).frames > 1 ? MediaKind::Clip : MediaKind::Image; }
int Corpus::bandCount(int sample) const { return state_->entries[sample].prepared->facts().bands; }
bool Corpus::hasAnyColour() const {
  return !indicesWhere(size(), [&](int one) { return hasColour(one); }).empty();
}
bool Corpus::hasMask(int sample) const { return state_->entries[sample].prepared->facts().masked; }

Shape Corpus::shape(int sample) const {
  const State::Entry& entry = state_->entries[sample];
  Shape shape = entry.prepared->shape();
  if (entry.half != State::Half::Both) shape.width /= 2;
  return shape;
}

std::uint64_t Corpus::hash(int sample) const {
  const State::Entry& entry = state_->entries[sample];
  const std::uint64_t whole = entry.prepared->facts().hash;
  return entry.half == State::Half::Both ? whole : deriveSeed(whole, "half", int(entry.half));
}

std::uint64_t Corpus::duplicateKey(int sample) const {
  return state_->entries[sample].duplicateKey.value_or(hash(sample));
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
  return indicesWhere(size(), [&](int sample) { return dataset().samples[sample].role == wanted; });
}

WhiteLevel Corpus::whiteLevel(std::span<const int> trainingSamples) const {
  const auto levelsOf = [&](int sample) { return state_->entries[sample].prepared->facts().levels; };
  return whiteLevelOf(mapped(trainingSamples, levelsOf));
}

Media Corpus::media(int sample, const WhiteLevel& white, const Job& job) const {
  const State::Entry& entry = state_->entries[sample];
  Media whole = entry.prepared->media(white, job, state_->harm);
  if (entry.half == State::Half::Both) return whole;
  // The middle column of an odd width is in neither half.
  const int width = whole.shape().width;
  return whole.cropped({entry.half == State::Half::Right ? width - width / 2 : 0, 0, width / 2, whole.shape().height});
}

cv::Mat Corpus::pixelLabels(int sample, const Picture& picture) const {
  const Sample& own = dataset().samples[sample];
  if (!own.pixelLabels) return {};
  const cv::Mat labels = own.pixelLabels->read(picture.frames.front().size());
  return picture.mask.empty() || labels.empty() ? labels : cv::Mat(labels | ~picture.mask);
}

Corpus Corpus::withTargets(Dataset dataset) const {
  CV_Assert(int(dataset.samples.size()) == size());
  const auto state = std::make_shared<State>(*state_);
  state->dataset = std::move(dataset);
  return Corpus(state);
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
      state->entries.push_back({state_->entries[index].prepared, half});
      state->dataset.samples.emplace_back(dataset().samples[index]).role = role;
    }
  }
  return Corpus(state);
}

Corpus Corpus::perturbed(const Perturbation& perturbation, std::uint64_t seed) const {
  const auto state = std::make_shared<State>(*state_);
  state->harm = SeededPerturbation{perturbation, seed};
  return Corpus(state);
}

}  // namespace lbpw
