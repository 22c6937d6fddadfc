
#include <array>
#include <atomic>
#include <set>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/corpus_state.hpp"
#include "core/dataset/duplicates.hpp"

namespace lbpw {
namespace {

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

void refuseImagesAmongClips(const Corpus& corpus) {
  const auto images = indicesWhere(corpus.size(), [&](int sample) { return corpus.shape(sample).frames <= 1; });
  const auto clips = indicesWhere(corpus.size(), [&](int sample) { return corpus.shape(sample).frames > 1; });
  if (images.empty() || clips.empty()) return;
  const std::vector<Sample>& samples = corpus.dataset().samples;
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
      (corpus.label(first) == corpus.label(sample) ? agreeing : conflicting).emplace_back(first, sample);
  }
  for (const auto& [pairs, kind] : {std::pair(&agreeing, ""), std::pair(&conflicting, " in different classes")}) {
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

std::size_t Corpus::State::clipBytes() const {
  return std::clamp(options.pixelBudget / 16, std::size_t{8} << 20, std::size_t{256} << 20);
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
  parallelFor(reasons.size(), job.part(0, 0.9, "Reading samples"), [&](std::size_t index) {
    Sample& sample = dataset.samples[index];
    if (sample.path.empty()) sample.path = fmt::format("array {}", index);
    try {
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
  });
  if (skipUnusable) {
    markStrays(
        dataset, [&](std::size_t index) { return state->entries[index].prepared->shape().frames; }, reasons);
    state->skip(reasons);
  } else if (const auto bad = std::ranges::find_if_not(reasons, &std::string::empty); bad != reasons.end()) {
    throw Error("Cannot use {}. {}", dataset.samples[bad - reasons.begin()].path.string(), *bad);
  }

  Corpus corpus(state);
  refuseImagesAmongClips(corpus);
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
    if (dataset.samples[sample].role == Role::Test && !options.preprocessing.tanTriggs &&
        scaleOf(state->entries[sample].prepared->facts().levels, white, options.preprocessing.range).uncertain)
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
