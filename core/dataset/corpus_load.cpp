#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/dataset/corpus_state.hpp"
#include "core/io/names.hpp"

namespace lbpw {
namespace {

void dropEmptyClasses(Dataset& dataset) {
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

void refuseImagesAmongClips(const Corpus& corpus) {
  std::vector<int> images, clips;
  for (int sample = 0; sample < corpus.size(); ++sample)
    (corpus.shape(sample).frames > 1 ? clips : images).push_back(sample);
  if (images.empty() || clips.empty()) return;
  const std::vector<Sample>& samples = corpus.dataset().samples;
  throw Error(
      fmt::format("{} mixes {} (such as {}) with {} (such as {}). A dataset holds images or clips, not both; if this "
                  "folder holds several datasets, open one of them.",
                  corpus.source().path.string(), countOf(images.size(), "image"), samples[images.front()].path.string(),
                  countOf(clips.size(), "clip"), samples[clips.front()].path.string()));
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
    throw Error(fmt::format("No sample of {} can be used. For instance, {}: {}", source.path.string(),
                            dataset.samples.front().path.string(), reasons.front()));
  }
  dataset.samples = std::move(keptSamples);
  entries = std::move(keptEntries);
  dropEmptyClasses(dataset);
}

Corpus Corpus::load(const DataSource& source, const LoadOptions& options, const Job& job) {
  validate(options.preprocessing);
  const auto state = std::make_shared<State>(State{source, options, listDataset(source, job.quiet())});
  Dataset& dataset = state->dataset;
  state->entries.resize(dataset.samples.size());
  std::vector<std::string> reasons(dataset.samples.size());
  std::atomic<std::size_t> room = options.pixelBudget;
  parallelFor(reasons.size(), job.part(0, 1, "Reading samples"), [&](std::size_t index) {
    try {
      DecodedSample sample = decodeSample(dataset.samples[index].path, options.preprocessing, options.keepColour,
                                          state->clipBytes(), job.quiet());
      constexpr std::size_t kFrameOverhead = 256;  // OpenCV's headers, which count where frames are small.
      if (!claimRoom(room, pixelBytes(sample.picture) + kFrameOverhead * sample.picture.frames.size()))
        sample.picture = {};
      state->entries[index].decoded = std::make_shared<DecodedSample>(std::move(sample));
    } catch (const Error& cause) {
      reasons[index] = cause.what();
    }
  });
  state->skip(reasons);

  Corpus corpus(state);
  refuseImagesAmongClips(corpus);
  warnOfDuplicates(corpus, dataset.warnings);
  std::vector<std::string> patched;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    if (state->entries[sample].decoded->facts.hadNonFinite) patched.push_back(dataset.samples[sample].path.string());
  }
  if (!patched.empty()) {
    dataset.warnings.push_back(
        fmt::format("NaN and infinite pixels were given the least or greatest finite value of their image in {}.",
                    someNames(patched)));
  }
  return corpus;
}

Corpus Corpus::fromPictures(Dataset dataset, std::vector<Picture> pictures) {
  if (pictures.empty() || pictures.size() != dataset.samples.size()) throw Error("Each sample needs one picture.");
  const auto state = std::make_shared<State>(State{.dataset = std::move(dataset)});
  for (Picture& picture : pictures) {
    SampleFacts facts{.hasColour = !picture.bands.empty()};
    for (const cv::Mat& frame : picture.frames) facts.add(frame);
    state->options.keepColour |= facts.hasColour;
    state->entries.push_back({std::make_shared<DecodedSample>(DecodedSample{facts, facts.shape, std::move(picture)})});
  }
  Corpus corpus(state);
  refuseImagesAmongClips(corpus);
  return corpus;
}

}  // namespace lbpw
