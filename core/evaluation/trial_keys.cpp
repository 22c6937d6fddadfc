#include "core/evaluation/trial_keys.hpp"

#include <xxhash.h>

#include <fstream>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/network/image_network.hpp"
#include "core/tasks/pixel_task.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/sweeps.hpp"

namespace lbpw {
namespace {

std::uint64_t digestOf(const auto& items, std::uint64_t seed) {
  return XXH3_64bits_withSeed(items.data(), items.size() * sizeof(*items.data()), scramble(seed + 1));
}

std::uint64_t digestOfPixels(const cv::Mat& pixels, std::uint64_t seed) {
  for (int row = 0; row < pixels.rows; ++row)
    seed = digestOf(std::span(pixels.ptr(row), pixels.cols * pixels.elemSize()), seed);
  return seed;
}

std::uint64_t digestOfSamples(const Corpus& corpus, const Job& job, const std::function<std::uint64_t(int)>& ofSample) {
  std::vector<std::uint64_t> digests(corpus.size());
  parallelFor(digests.size(), job, [&](std::size_t sample) { digests[sample] = ofSample(int(sample)); });
  return digestOf(digests, 0);
}

/// It covers weights in other files. Opening a network also refuses a bad one before any method has run.
std::string hashOfNetwork(const std::string& file) { return file.empty() ? "" : ImageNetwork::open(file)->file().hash; }

}  // namespace

TrialKeys::TrialKeys(const ExperimentPlan& plan, const Job& job) : corpus_(plan.corpus), job_(job.quiet()) {
  const auto* inspecting = std::get_if<InspectTask>(&plan.result.experiment.task);
  const bool measuresAreas = inspecting != nullptr && inspecting->leastArea.value > 0;
  data_ = digestOfSamples(corpus_, job_, [&](int index) {
    const Sample& sample = corpus_.dataset().samples[index];
    // Folds inside a training set are dealt in the order of the names.
    std::uint64_t digest = digestOf(sample.path.filename().string(), plan.result.units[index]);
    digest = digestOf(std::array{sample.weight, sample.value}, digest);
    if (measuresAreas) digest = digestOf(pixelSizeOf(sample, inspecting->pixelSize).text(), digest);
    const Spacing& spacing = corpus_.geometry(index).spacing;
    digest = digestOf(spacing.unit, digestOf(std::array{spacing.x, spacing.y, spacing.z}, digest));
    const SectionStore labels = corpus_.sectionLabels(index);
    for (int section = 0; section < labels.count(); ++section) {
      if (labels.has(section)) digest = digestOfPixels(labels.at(section), digest + section);
    }
    return digest;
  });
  data_ = digestOf(std::array{plan.result.fingerprint, std::uint64_t(plan.result.revision)}, data_);
  for (const Split& split : plan.result.splits) data_ = digestOf(split.test, digestOf(split.train, data_));
}

/// A sample's own hash is that of its grey.
std::uint64_t TrialKeys::ofColours() {
  if (colours_) return *colours_;
  const WhiteLevel white = corpus_.whiteLevel(indicesBelow(corpus_.size()));
  return colours_.emplace(digestOfSamples(corpus_, job_, [&](int sample) -> std::uint64_t {
    if (corpus_.kind() != MediaKind::Image || !corpus_.hasColour(sample)) return 0;
    return digestOfPixels(corpus_.media(sample, white, job_).still().bands, 0);
  }));
}

std::uint64_t TrialKeys::ofFile(const std::filesystem::path& file) {
  const auto [place, isNew] = files_.try_emplace(file);
  if (std::error_code missing; !isNew || !is_regular_file(file, missing)) return place->second;
  std::ifstream stream(file, std::ios::binary);
  std::string block(std::size_t{1} << 20, '\0');
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0)
    place->second = digestOf(std::string_view(block).substr(0, stream.gcount()), place->second);
  return place->second;
}

std::uint64_t TrialKeys::of(const Experiment& alone) {
  Experiment settings = alone;
  std::uint64_t key = data_;
  if (needsOf(alone, corpus_.kind()).colour) key = scramble(key ^ ofColours());
  MethodSpec& method = settings.methods.front();
  if (!labelsPixels(alone.taskKind())) method.values = resolve(method, alone.shared, corpus_.kind()).arguments.values();
  if (alone.taskKind() == TaskKind::Classify && !takesClassifier(method))
    settings.classifier = {.landmarks = alone.classifier.landmarks};
  settings.shared.clear();
  settings.preset.clear();
  settings.protocol = {};
  settings.data.path = settings.data.testPath = settings.data.labelMap = "";

  for (auto& [name, value] : method.values) {
    if (namesFile(name)) value = hashOfNetwork(value);
  }
  for (const Sweep& tuning : alone.tunings) {
    for (const std::string& value : tuning.values)
      key = scramble(key + (namesFile(tuning.key) ? digestOf(hashOfNetwork(value), 0) : 0));
  }
  if (auto* inspecting = std::get_if<InspectTask>(&settings.task)) {
    const SampleSource region = std::exchange(inspecting->region, std::filesystem::path());
    key = region.pixels ? digestOfPixels(region.pixels->frames.front(), key) : scramble(key + ofFile(region.path));
  }
  return digestOf(nlohmann::json::to_msgpack(settings), key);
}

}  // namespace lbpw
