#include "core/dataset/corpus.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <deque>
#include <mutex>
#include <set>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/prepared_sample.hpp"
#include "core/dataset/duplicates.hpp"

namespace lbpw {
namespace {

std::string shapeInWords(const Shape& shape, MediaKind kind) {
  return fmt::format("{}×{} pixels", shape.width, shape.height) +
         (kind == MediaKind::Clip ? fmt::format(" and {} frames", shape.frames) : "");
}

std::string nameOfData(const DataSource& source) { return source.path.empty() ? "the data" : source.path.string(); }

void dropEmptyClasses(Dataset& dataset) {
  if (dataset.task != TaskKind::Classify) return;
  const std::vector<int> sizes = dataset.classSizes();
  std::vector<std::string> kept, dropped;
  std::vector<int> newLabel;
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    newLabel.push_back(int(kept.size()));
    (sizes[label] > 0 ? kept : dropped).push_back(dataset.classes[label]);
  }
  if (dropped.empty()) return;
  dataset.classes = kept;
  for (Sample& sample : dataset.samples) {
    if (sample.label >= 0) sample.label = newLabel[sample.label];
  }
  dataset.warnings.push_back(fmt::format("Left out for having no usable sample: {}.", someNames(dropped)));
}

/// Gives a reason to a few clips among images, such as animations among photographs, or to a few images among clips.
/// Where they are many, or a whole class, the dataset is more likely to be the wrong folder.
void markStrays(const Dataset& dataset, const std::function<int(std::size_t)>& framesOf,
                std::vector<std::string>& reasons) {
  std::array<std::vector<std::size_t>, 2> kinds;
  for (std::size_t index = 0; index < reasons.size(); ++index) {
    if (reasons[index].empty()) kinds[framesOf(index) > 1 ? 1 : 0].push_back(index);
  }
  const bool fewClips = kinds[1].size() < kinds[0].size();
  const auto& [few, many] = std::tie(kinds[fewClips ? 1 : 0], kinds[fewClips ? 0 : 1]);
  std::set<int> classes;
  for (const std::size_t index : many) classes.insert(dataset.samples[index].label);
  const auto hasCompany = [&](std::size_t index) { return classes.contains(dataset.samples[index].label); };
  if (4 * few.size() > many.size() || !std::ranges::all_of(few, hasCompany)) return;
  for (const std::size_t index : few) {
    reasons[index] = fewClips
                         ? fmt::format("It is a clip of {} frames, and the other samples are images.", framesOf(index))
                         : "It is one image, and the other samples are clips.";
  }
}

void refuseMixedKinds(const Corpus& corpus) {
  const auto images = indicesWhere(corpus.size(), [&](int sample) { return corpus.shape(sample).frames <= 1; });
  const auto volumes = indicesWhere(corpus.size(), [&](int sample) { return corpus.geometry(sample).isVolume(); });
  const auto clips = indicesWhere(corpus.size(), [&](int sample) {
    return corpus.shape(sample).frames > 1 && !corpus.geometry(sample).isVolume();
  });
  const std::vector<Sample>& samples = corpus.dataset().samples;
  if (const std::vector<int>& others = clips.empty() ? images : clips; !volumes.empty() && !others.empty()) {
    throw Error(
        "{} mixes {} (such as {}) with {} (such as {}). With --volumes all stacks are volumes; with --no-volumes they "
        "are clips, and each DICOM file is a sample.",
        nameOfData(corpus.source()), countOf(volumes.size(), "volume"), samples[volumes.front()].path.string(),
        countOf(others.size(), clips.empty() ? "image" : "clip"), samples[others.front()].path.string());
  }
  if (images.empty() || clips.empty()) return;
  throw Error(
      "{} mixes {} (such as {}) with {} (such as {}). A dataset holds images or clips, not both; if this folder holds "
      "several datasets, open one of them.",
      nameOfData(corpus.source()), countOf(images.size(), "image"), samples[images.front()].path.string(),
      countOf(clips.size(), "clip"), samples[clips.front()].path.string());
}

void warnOfDuplicates(const Corpus& corpus, std::vector<std::string>& warnings) {
  const std::vector<Sample>& samples = corpus.dataset().samples;
  std::unordered_map<std::uint64_t, int> firstWithHash;
  std::vector<std::pair<int, int>> agreeing, conflicting;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    const int first = firstWithHash.emplace(corpus.hash(sample), sample).first->second;
    if (first != sample)
      (corpus.label(first) == corpus.label(sample) && samples[first].value == samples[sample].value ? agreeing
                                                                                                    : conflicting)
          .emplace_back(first, sample);
  }
  const char* conflict =
      corpus.dataset().task == TaskKind::Regress ? " with different values" : " in different classes";
  for (const auto& [pairs, kind] : {std::pair(&agreeing, ""), std::pair(&conflicting, conflict)}) {
    if (pairs->empty()) continue;
    warnings.push_back(
        fmt::format("Found {}{}: {} has the same pixels as {}.", countOf(pairs->size(), "exact duplicate"), kind,
                    samples[pairs->front().second].path.string(), samples[pairs->front().first].path.string()));
  }
}

/// Takes `bytes` out of `room` if they fit.
bool claimRoom(std::atomic<std::size_t>& room, std::size_t bytes) {
  std::size_t left = room;
  while (left >= bytes && !room.compare_exchange_weak(left, left - bytes)) {
  }
  return left >= bytes;
}

}  // namespace

/// The last few values that were made, for any thread.
template <class Key, class Value>
class RecentValues {
 public:
  Value at(const Key& key, const std::function<Value()>& make) {
    constexpr std::size_t kKept = 4;
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(kept_, key, &std::pair<Key, Value>::first);
    if (found != kept_.end()) return found->second;
    lock.unlock();
    Value value = make();
    lock.lock();
    kept_.emplace_front(key, value);
    if (kept_.size() > kKept) kept_.pop_back();
    return value;
  }

 private:
  std::mutex mutex_;
  std::deque<std::pair<Key, Value>> kept_;
};

struct Corpus::State {
  enum class Half { Both, Left, Right };

  /// One sample of this corpus. Views of a corpus share what was decoded.
  struct Entry {
    std::shared_ptr<const PreparedSample> prepared;
    Half half = Half::Both;
    std::optional<std::uint64_t> duplicateKey;  ///< Absent unless duplicates were looked for among samples like this.
  };

  DataSource source;
  LoadOptions options;
  Dataset dataset;
  std::vector<Entry> entries;
  std::optional<SeededPerturbation> harm;
  std::optional<Spacing> grid;

  using RecentVolumes = RecentValues<std::pair<std::shared_ptr<const PreparedSample>, WhiteLevel>, Volume>;
  using RecentLabels =
      RecentValues<std::pair<std::shared_ptr<const PreparedSample>, std::shared_ptr<const PixelLabels>>, SectionStore>;
  std::shared_ptr<RecentVolumes> recentVolumes = std::make_shared<RecentVolumes>();
  std::shared_ptr<RecentLabels> recentLabels = std::make_shared<RecentLabels>();

  /// Chooses `grid` from the volumes that are not for testing, and returns those that must be read again to be on it.
  std::vector<int> chooseGrid(const std::vector<std::string>& reasons);
  /// The longest clip that is held whole. It does not depend on what else is cached, and so not on thread timing.
  std::size_t clipBytes() const;
  /// Moves each sample that has a reason to `skipped`, and drops the classes left empty. Throws if nothing is left.
  void skip(const std::vector<std::string>& reasons);
};

const DataSource& Corpus::source() const { return state_->source; }
const LoadOptions& Corpus::options() const { return state_->options; }
const Dataset& Corpus::dataset() const { return state_->dataset; }
MediaKind Corpus::kind() const { return shape(0).frames > 1 ? MediaKind::Clip : MediaKind::Image; }
const SampleLevels& Corpus::levels(int sample) const { return state_->entries[sample].prepared->facts().levels; }
const Geometry& Corpus::geometry(int sample) const { return state_->entries[sample].prepared->geometry(); }
std::optional<VoxelGrid> Corpus::grid() const {
  const std::optional<Spacing>& spacing = state_->grid;
  return spacing && holdsVolumes() ? std::optional(VoxelGrid{*spacing, geometry(0).axisNames()}) : std::nullopt;
}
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
    if (sample.value != 0) print = deriveSeed(print, "value", std::bit_cast<std::uint64_t>(sample.value));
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
  return labelsWithin(labels, picture.mask);
}

Volume Corpus::volume(int sample, const WhiteLevel& white, const Job& job) const {
  const State::Entry& entry = state_->entries[sample];
  if (entry.half != State::Half::Both) return media(sample, white, job).still();
  const auto read = [&] { return Volume(*entry.prepared, white, job, state_->harm); };
  return state_->harm || shape(sample).frames == 1 ? read() : state_->recentVolumes->at({entry.prepared, white}, read);
}

SectionStore Corpus::sectionLabels(int sample) const {
  const Sample& own = dataset().samples[sample];
  if (!own.pixelLabels) return {};
  const auto [width, height, frames] = shape(sample);
  if (frames == 1 && own.pixelLabels->read) {
    const cv::Mat labels = own.pixelLabels->read({width, height});
    return labels.empty() ? SectionStore() : SectionStore(std::vector{labels});
  }
  if (!own.pixelLabels->readSections)
    throw Error("{} has {} frames, and polygons label one image. Give it a stack of masks.", own.path.string(), frames);
  return state_->recentLabels->at({state_->entries[sample].prepared, own.pixelLabels},
                                  [&] { return own.pixelLabels->readSections(own.source()); });
}

Corpus Corpus::withTargets(Dataset dataset) const {
  CV_Assert(int(dataset.samples.size()) == size());
  const auto state = std::make_shared<State>(*state_);
  state->dataset = std::move(dataset);
  // The new labels may be read from this corpus, which must not keep them alive in turn.
  state->recentLabels = std::make_shared<State::RecentLabels>();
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

std::size_t Corpus::State::clipBytes() const {
  return std::clamp(options.pixelBudget / 16, std::size_t{8} << 20, std::size_t{256} << 20);
}

std::vector<int> Corpus::State::chooseGrid(const std::vector<std::string>& reasons) {
  const auto geometryOf = [&](int index) -> const Geometry& { return entries[index].prepared->geometry(); };
  const std::vector<int> volumes =
      indicesWhere(entries.size(), [&](int index) { return reasons[index].empty() && geometryOf(index).isVolume(); });
  if (volumes.empty() || labelsPixels(dataset.task)) return {};
  grid = dataset.samples[volumes.front()].region.stack.grid;
  if (grid) return {};
  const std::vector<int> learned =
      filtered(volumes, [&](int index) { return dataset.samples[index].role != Role::Test; });
  const Spacing median =
      medianSpacing(mapped(learned.empty() ? volumes : learned, [&](int index) { return geometryOf(index).spacing; }));
  grid = median;
  // So that a preview of the sample shows the same sections.
  for (const int index : volumes) dataset.samples[index].region.stack.grid = median;
  const auto unspaced = filtered(volumes, [&](int index) { return !geometryOf(index).spacing.known(); });
  if (median.known() && !unspaced.empty()) {
    dataset.warnings.push_back(fmt::format("Taken to have voxels of {}, for giving no spacing: {} (such as {}).",
                                           median.text(), countOf(unspaced.size(), "volume"),
                                           dataset.samples[unspaced.front()].path.string()));
  }
  return filtered(volumes, [&](int index) {
    const Geometry& own = geometryOf(index);
    return own.times > 1 || (own.spacing.known() && !isNearly(own.spacing, median));
  });
}

void Corpus::State::skip(const std::vector<std::string>& reasons) {
  std::vector<Sample> keptSamples;
  std::vector<Entry> keptEntries;
  for (std::size_t index = 0; index < reasons.size(); ++index) {
    if (reasons[index].empty()) {
      keptSamples.push_back(std::move(dataset.samples[index]));
      keptEntries.push_back(std::move(entries[index]));
    } else {
      dataset.skipped.push_back({dataset.samples[index].path, reasons[index]});
    }
  }
  if (keptSamples.empty()) {
    throw Error("No sample of {} can be used. For instance, {}: {}", nameOfData(source),
                dataset.samples.front().path.string(), reasons.front());
  }
  dataset.samples = std::move(keptSamples);
  entries = std::move(keptEntries);
  dropEmptyClasses(dataset);
}

Corpus Corpus::prepare(std::shared_ptr<State> state, bool skipUnusable, const Job& job) {
  const LoadOptions& options = state->options;
  Dataset& dataset = state->dataset;
  validate(options.preprocessing);
  if (!options.withTests) std::erase_if(dataset.samples, [](const Sample& one) { return one.role == Role::Test; });
  if (dataset.samples.empty()) throw Error("There are no samples." + skippedNote(dataset.skipped));
  state->entries.resize(dataset.samples.size());
  std::vector<std::string> reasons(dataset.samples.size());
  std::atomic<std::size_t> room = options.pixelBudget;
  const ReadOptions reading{options.preprocessing, options.keepColour, state->clipBytes(), options.findDuplicates};
  std::vector<SketchedSample> sketched(reasons.size());
  // In one block, which goes back to the system; freed one by one, they would leave holes between the pixels.
  std::vector<std::array<uchar, std::size_t{Sketch::kSide} * Sketch::kSide>> sketches(
      options.findDuplicates ? reasons.size() : 0);
  const auto read = [&](std::size_t index) {
    Sample& sample = dataset.samples[index];
    if (sample.path.empty()) sample.path = fmt::format("array {}", index);
    try {
      if (const auto earlier = std::exchange(state->entries[index].prepared, {})) room += earlier->bytes();
      const auto prepared = std::make_shared<PreparedSample>(sample.source(), reading, job.quiet());
      sketched[index] = {prepared->facts().hash, prepared->takeSketch()};
      if (cv::Mat& levels = sketched[index].sketch.levels; !levels.empty()) {
        const cv::Mat place(Sketch::kSide, Sketch::kSide, CV_8UC1, sketches[index].data());
        levels.copyTo(place);
        levels = place;
      }
      if (!claimRoom(room, prepared->bytes())) prepared->release();
      state->entries[index].prepared = prepared;
    } catch (const Error& cause) {
      reasons[index] = cause.what();
    }
  };
  parallelFor(reasons.size(), job.part(0, 0.9, "Reading samples"), read);
  if (const std::vector<int> offGrid = state->chooseGrid(reasons); !offGrid.empty()) {
    parallelFor(offGrid.size(), job.part(0.9, 0.9, "Resampling volumes"),
                [&](std::size_t index) { read(offGrid[index]); });
    if (const auto done = filtered(offGrid, [&](int index) { return reasons[index].empty(); }); !done.empty()) {
      dataset.warnings.push_back(fmt::format("Resampled to the usual voxels of {}: {} (such as {}).",
                                             state->grid.value_or(Spacing()).text(), countOf(done.size(), "volume"),
                                             dataset.samples[done.front()].path.string()));
    }
  }
  if (skipUnusable) {
    markStrays(
        dataset, [&](std::size_t index) { return state->entries[index].prepared->shape().frames; }, reasons);
    state->skip(reasons);
  } else if (const auto bad = std::ranges::find_if_not(reasons, &std::string::empty); bad != reasons.end()) {
    throw Error("Cannot use {}. {}", dataset.samples[bad - reasons.begin()].path.string(), *bad);
  }

  Corpus corpus(state);
  refuseMixedKinds(corpus);
  dataset.volumes = corpus.holdsVolumes();
  if (state->source.stack.spacing && corpus.kind() == MediaKind::Image)
    dataset.warnings.emplace_back(
        "A spacing is given, but these are images. If the images of a folder are the sections of one volume, add "
        "--volumes.");
  if (options.findDuplicates) {
    warnOfDuplicates(corpus, dataset.warnings);
    std::erase_if(sketched, [&](const SketchedSample& one) { return !reasons[&one - sketched.data()].empty(); });
    const std::vector<std::uint64_t> keys =
        findDuplicates(dataset, sketched, job.part(0.9, 1, "Looking for duplicates"));
    for (std::size_t sample = 0; sample < keys.size(); ++sample) state->entries[sample].duplicateKey = keys[sample];
  }
  const WhiteLevel white = corpus.whiteLevel(corpus.learnableSamples());
  std::vector<std::string> uncertain;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    if (dataset.samples[sample].role == Role::Test && state->entries[sample].prepared->scaleIsUncertain(white))
      uncertain.push_back(dataset.samples[sample].path.string());
  }
  if (!uncertain.empty()) dataset.warnings.push_back(uncertainScaleWarning(uncertain));
  return corpus;
}

Corpus Corpus::load(const DataSource& source, const LoadOptions& options, const Job& job) {
  validate(options.preprocessing);
  return prepare(std::make_shared<State>(State{source, options, listDataset(source, options.task, job.quiet())}), true,
                 job);
}

Corpus Corpus::fromSamples(Dataset dataset, const LoadOptions& options, const Job& job) {
  return prepare(std::make_shared<State>(State{{}, options, std::move(dataset)}), true, job);
}

Corpus Corpus::fromArrays(Dataset dataset, std::vector<PixelArray> arrays, const LoadOptions& options, const Job& job) {
  if (arrays.size() != dataset.samples.size()) {
    throw Error("There are {} for {}.", countOf(arrays.size(), "array"), countOf(dataset.samples.size(), "label"));
  }
  for (std::size_t index = 0; index < arrays.size(); ++index)
    dataset.samples[index].pixels = std::make_shared<PixelArray>(std::move(arrays[index]));
  return prepare(std::make_shared<State>(State{{}, options, std::move(dataset)}), false, job);
}

}  // namespace lbpw
