#include "core/tasks/pixel_task.hpp"

#include <fmt/format.h>

#include <set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/pixel_size_reader.hpp"
#include "core/dataset/labels/label_export.hpp"

namespace lbpw {
namespace {

/// Small images go a few at a time. A large one has all threads to itself, so that memory holds only one.
void forEachImage(std::size_t count, const std::function<bool(std::size_t)>& isSmall, const Job& job,
                  const std::function<void(std::size_t, const Job&)>& visit) {
  constexpr std::size_t kSmallAtOnce = 16;
  for (std::size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && end - first < kSmallAtOnce && isSmall(end)) ++end;
    end = std::max(end, first + 1);
    const Job own = job.part(double(first) / double(count), double(end) / double(count));
    parallelFor(end - first, own,
                [&](std::size_t index) { visit(first + index, end - first == 1 ? own : own.quiet()); });
  }
}

/// Warns of the samples of which a side of the pixel differs from training's by more than a tenth.
void warnOfOtherPixels(const Experiment& trained, const InputSpec& input,
                       const std::vector<std::pair<std::filesystem::path, PixelSize>>& samples,
                       std::vector<std::string>& warnings) {
  constexpr double kLeeway = 1.1;
  // A size that an inspector was told replaces what any file says.
  const auto* inspecting = std::get_if<InspectTask>(&trained.task);
  if (!input.spacing.known() || (inspecting != nullptr && inspecting->pixelSize)) return;
  std::vector<std::string> others;
  for (const auto& [path, size] : samples) {
    if (!size.known()) continue;
    const Spacing usual = input.spacing.in(size.unit);
    if (std::max({size.x / usual.x, usual.x / size.x, size.y / usual.y, usual.y / size.y}) > kLeeway)
      others.push_back(path.string());
  }
  if (others.empty()) return;
  warnings.push_back(fmt::format(
      "The model was trained on pixels of {}. These have another pixel size and are not resampled, so their maps may "
      "be wrong: {}.",
      input.spacing.inPlane().text(), someNames(others)));
}

}  // namespace

CodeSettings codeSettingsOf(const MethodSpec& method, TaskKind task) {
  CodeSettings settings = CodeSettings::parse(method.text());
  if (plainName(method.name) != automaticMethod().name) return settings;
  // Learned structures add nothing measurable to either. An inspector that is given bits still learns them.
  if (task == TaskKind::Segment) settings.choice = CodeChoice::Fixed;
  if (task == TaskKind::Inspect && settings.bits == CodeSettings().bits) settings.choice = CodeChoice::None;
  return settings;
}

std::vector<TaskMethod> pixelMethods(const Experiment& experiment, MediaKind kind) {
  if (experiment.methods.empty()) throw Error("Choose at least one method.");
  if (kind != MediaKind::Image && experiment.taskKind() == TaskKind::Inspect)
    throw Error("These are clips or volumes; only still images are inspected.");
  if (experiment.preprocessing.size || experiment.preprocessing.shortestSide ||
      experiment.protocol.kind == Protocol::Kind::Halves)
    throw Error("Images are segmented and inspected at their own size, so they cannot be resized or halved.");
  if (experiment.protocol.trainPerClass || experiment.protocol.testPerClass)
    throw Error("Numbers of samples a class are for classifying.");
  std::vector<TaskMethod> methods;
  methods.reserve(experiment.methods.size());
  for (const MethodSpec& spec : experiment.methods) {
    const CodeSettings codes = codeSettingsOf(spec, experiment.taskKind());
    methods.push_back({codes.text(), codes.title(), {.colour = true}});
  }
  return methods;
}

MapFiles mapFilesOf(const AnyModel& model, const Dataset& files, const PixelRequest& request) {
  const Task::Map kind = taskOf(taskKindOf(model)).map;
  if (kind == Task::Map::None && !request.maps.empty()) throw Error("Only a segmenter or an inspector makes maps.");
  if (kind != Task::Map::Labels && !request.probabilities.empty())
    throw Error("Only a segmenter makes maps of probabilities.");
  const auto filesIn = [&](const std::filesystem::path& folder, bool scores) {
    if (folder.empty()) return std::vector<std::filesystem::path>();
    return kind == Task::Map::Labels ? mapFilesOf(mapped(files.samples, &Sample::source), folder, scores)
                                     : mapFiles(mapped(files.samples, &Sample::path), folder, scores);
  };
  return {filesIn(request.maps, kind == Task::Map::Scores), filesIn(request.probabilities, true)};
}

PixelSize pixelSizeOf(const Sample& sample, const std::optional<PixelSize>& stated) {
  if (stated) return *stated;
  return sample.pixels ? PixelSize() : readPixelSize(sample.path);
}

/// `read` is the member of InputReader that opens an `Input`.
template <class Input>
static Predictions predictEach(const AnyModel& model, const Dataset& files, const PixelRequest& request,
                               const auto& read, const PixelPredictor<Input>& predict, const Job& job) {
  const auto isSmall = [&](std::size_t index) {
    constexpr std::uintmax_t kSmallFile = 1 << 20;
    std::error_code unreadable;
    return file_size(files.samples[index].path, unreadable) < kSmallFile;
  };
  const MapFiles outputs = mapFilesOf(model, files, request);
  if (!outputs.maps.empty()) makeFolder(request.maps);
  if (!outputs.probabilities.empty()) makeFolder(request.probabilities);
  InputReader reader(inputOf(model), files);
  std::vector<std::optional<Prediction>> found(files.samples.size());
  forEachImage(found.size(), isSmall, job, [&](std::size_t index, const Job& own) {
    const Sample& sample = files.samples[index];
    Prediction prediction{.path = sample.path, .pixelSize = pixelSizeOf(sample, request.pixelSize)};
    if (!outputs.maps.empty()) prediction.map = outputs.maps[index];
    if (!outputs.probabilities.empty()) prediction.probabilities = outputs.probabilities[index];
    std::function<void()> finish;
    std::invoke(read, reader, index, own, [&](const Input& input) { finish = predict(input, prediction, own); });
    if (!finish) return;
    if (std::is_same_v<Input, Volume> || !prediction.map.empty()) finish();
    found[index] = std::move(prediction);
  });
  auto [skipped, warnings] = reader.report();
  Predictions result{{}, std::move(skipped), std::move(warnings)};
  for (std::optional<Prediction>& prediction : found) {
    if (prediction) result.predictions.push_back(std::move(*prediction));
  }
  const auto sizeOf = [](const Prediction& one) {
    return std::pair(one.path, one.pixelSize.known() ? one.pixelSize : one.geometry.spacing.inPlane());
  };
  warnOfOtherPixels(experimentOf(model), inputOf(model), mapped(result.predictions, sizeOf), result.warnings);
  return result;
}

Predictions predictPixels(const AnyModel& model, const Dataset& files, const PixelRequest& request,
                          const PixelPredictor<Media>& predict, const Job& job) {
  return predictEach(model, files, request, &InputReader::read, predict, job);
}

Predictions predictVoxels(const AnyModel& model, const Dataset& files, const PixelRequest& request,
                          const PixelPredictor<Volume>& predict, const Job& job) {
  return predictEach(model, files, request, &InputReader::readVolume, predict, job);
}

TrialResult testPixels(const PixelModel& model, const Corpus& corpus, const std::vector<int>& samples,
                       const std::function<void(Outcome&, const Job&)>& judge, const Job& job) {
  const auto isSmall = [&](std::size_t index) {
    const Shape shape = corpus.shape(samples[index]);
    return shape.frames == 1 && shape.width * shape.height <= 1 << 20;
  };
  const std::set<std::uint64_t> trainedOn(model.hashes().begin(), model.hashes().end());
  TrialResult trial{std::vector<Outcome>(samples.size()), std::max(1, int(model.hashes().size()))};
  forEachImage(samples.size(), isSmall, job, [&](std::size_t index, const Job& own) {
    const int sample = samples[index];
    trial.outcomes[index] = {.sample = sample, .trainedOn = trainedOn.contains(corpus.hash(sample))};
    try {
      judge(trial.outcomes[index], own);
    } catch (const Error& error) {
      throw Error(fmt::format("Cannot test on {}: {}", corpus.dataset().samples[sample].path.string(), error.what()));
    }
  });
  const auto sizeOf = [&](int sample) {
    return std::pair(corpus.dataset().samples[sample].path, corpus.geometry(sample).spacing.inPlane());
  };
  warnOfOtherPixels(model.experiment(), model.input(), mapped(samples, sizeOf), trial.warnings);
  return trial;
}

}  // namespace lbpw
