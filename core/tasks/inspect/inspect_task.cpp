#include "core/tasks/pixel_task.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "core/codecs/names.hpp"
#include "core/dataset/labels/label_export.hpp"

namespace lbpw {
namespace {

/// Scores are counted in steps of 1/128, from −32 to 96. An image without labels is good throughout.
Tally tallyOfScores(const cv::Mat& map, const cv::Mat& labels) {
  constexpr int kBins = 1 << 14;
  std::vector<std::array<int, 2>> counts(kBins);
  cv::Mat_<int> steps;
  map.convertTo(steps, CV_32S, 128, 32 * 128);
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) {
      const int label = labels.empty() ? kGoodPixel : labels.ptr(y)[x];
      if (label != kUnlabelled && map.ptr<float>(y)[x] > kUninspectedScore)
        ++counts[std::clamp(steps(y, x), 0, kBins - 1)][label == kDefectPixel ? 1 : 0];
    }
  }
  Tally tally;
  for (int bin = 0; bin < kBins; ++bin) {
    for (const int truth : {0, 1}) {
      if (counts[bin][truth] > 0) tally.push_back({truth, float(bin) / 128 - 32, double(counts[bin][truth])});
    }
  }
  return tally;
}

TrialResult testInspector(const AnyModel& any, const Corpus& corpus, const std::vector<int>& samples, const Job& job) {
  const auto& model = std::get<Inspector>(any);
  const Dataset& dataset = corpus.dataset();
  const auto judge = [&](Outcome& outcome, const Job& own) {
    Media frame = corpus.media(outcome.sample, model.input().white);
    frame.scaleIsUncertain |= model.input().hasOtherBits(corpus.levels(outcome.sample));
    const cv::Mat labels = corpus.pixelLabels(outcome.sample, frame.still());
    const Inspection found = model.inspectFrame(frame, own);
    const bool good = dataset.isGood(outcome.sample);
    const Verdict verdict = model.judge(found, pixelSizeOf(dataset.samples[outcome.sample], model.pixelSize())).verdict;
    outcome.predicted = int(verdict);
    outcome.rank = verdict == (good ? Verdict::Good : Verdict::Defective) ? 1 : 2;
    outcome.scores = {float(found.score)};
    if (good || !labels.empty()) outcome.pixels = tallyOfScores(found.map, good ? cv::Mat() : labels);
  };
  TrialResult trial = testPixels(model, corpus, samples, judge, job);
  trial.model = std::make_shared<nlohmann::json>(model.summary());
  std::ranges::copy(model.warnings(), std::back_inserter(trial.warnings));
  std::vector<std::string> invalid;
  for (const Outcome& one : trial.outcomes) {
    if (Verdict(one.predicted) == Verdict::Invalid) invalid.push_back(dataset.samples[one.sample].path.string());
  }
  if (!invalid.empty()) {
    trial.warnings.push_back(
        fmt::format("These are invalid frames, and count as false alarms or misses: {}.", someNames(invalid)));
  }
  const auto unmasked = std::ranges::count_if(trial.outcomes, [](const Outcome& one) { return one.pixels.empty(); });
  if (unmasked > 0 && !dataset.labelFiles.empty())
    trial.warnings.push_back(
        fmt::format("There is no pixel AUROC, for want of a mask for {}.", countOf(unmasked, "defective image")));
  return trial;
}

/// Gives each input that could not be read its row, so that no part passes for want of an answer.
void addUnreadable(const Dataset& files, Predictions& found) {
  std::map<std::filesystem::path, std::size_t> places;
  for (const Sample& sample : files.samples) places.emplace(sample.path, places.size());
  for (const auto& [path, reason] : found.skipped) {
    // What the listing passed over on purpose, such as a mask or a folder, is no frame.
    if (std::error_code unknown; !places.contains(path) && exists(path, unknown)) continue;
    places.emplace(path, places.size());
    found.predictions.push_back({.path = path, .label = int(Verdict::Invalid), .reason = reason});
  }
  if (found.skipped.empty()) return;
  std::ranges::stable_sort(found.predictions, {}, [&](const Prediction& one) { return places.at(one.path); });
}

/// Outside the range of the good images by more than a tenth, though perhaps not so far as to be invalid.
bool isOtherSize(const Shape& shape, const std::array<int, 4>& good) {
  constexpr double kLeeway = 1.1;
  const auto outside = [](int side, int least, int most) { return side * kLeeway < least || side > most * kLeeway; };
  return good[0] > 0 && (outside(shape.width, good[0], good[2]) || outside(shape.height, good[1], good[3]));
}

Predictions inspectFiles(const AnyModel& any, const Dataset& files, PixelRequest request, const Job& job) {
  const auto& model = std::get<Inspector>(any);
  if (!request.pixelSize) request.pixelSize = model.pixelSize();
  const std::array<int, 4> sizes = model.goodSizes();
  std::mutex mutex;
  std::set<std::string> ofOtherSize;
  const auto predict = [&](const Media& frame, Prediction& prediction, const Job& own) {
    const Inspection found = model.inspectFrame(frame, own);
    if (found.reason.empty() && isOtherSize(frame.shape(), sizes)) {
      const std::scoped_lock lock(mutex);
      ofOtherSize.insert(prediction.path.string());
    }
    auto [verdict, defects] = model.judge(found, prediction.pixelSize);
    prediction.label = int(verdict);
    if (found.score > kUninspectedScore) prediction.score = found.score;
    prediction.defects = std::move(defects);
    prediction.reason = found.reason;
    return [&, map = found.map] { writeScoreImage(prediction.map, map, prediction.path); };
  };
  Predictions found = predictPixels(any, files, request, predict, job.part(0, 1, "Inspecting"));
  addUnreadable(files, found);
  if (!ofOtherSize.empty()) {
    found.warnings.push_back(
        fmt::format("These differ in size from the good images, so they may show another part or scale: {}.",
                    someNames(std::vector(ofOtherSize.begin(), ofOtherSize.end()))));
  }
  std::ranges::copy(model.warnings(), std::back_inserter(found.warnings));
  return found;
}

int truthOf(const Dataset& dataset, const Outcome& outcome) { return dataset.isGood(outcome.sample) ? 0 : 1; }

Tally scoreTally(const Dataset& dataset, const Outcome& outcome) {
  return {{truthOf(dataset, outcome), outcome.scores.at(0)}};
}

/// An invalid frame is a mistake either way.
Tally verdictTally(const Dataset& dataset, const Outcome& outcome) {
  const int truth = truthOf(dataset, outcome);
  return {{truth, float(outcome.predicted == truth ? truth : 1 - truth)}};
}

/// The defects that have masks are seldom a fair sample of all, so one without a mask rules the pixel AUROC out.
constexpr int kNoMask = -1;

Tally pixelTally(const Dataset& dataset, const Outcome& outcome) {
  return outcome.pixels.empty() && !dataset.isGood(outcome.sample) ? Tally{{kNoMask}} : outcome.pixels;
}

std::optional<double> pixelAurocOf(const Tally& tally) {
  return std::ranges::count(tally, kNoMask, &Cases::truth) > 0 ? std::nullopt : aurocOf(tally);
}

}  // namespace

Task inspectingTask() {
  return {
      .kind = TaskKind::Inspect,
      .modelNoun = "an inspector",
      .map = Task::Map::Scores,
      .metrics = {{"image_auroc", "Image AUROC", scoreTally, aurocOf, TaskMetric::Uncertainty::Resampled},
                  {"pixel_auroc", "Pixel AUROC", pixelTally, pixelAurocOf},
                  {"false_alarm_rate", "False alarms", verdictTally,
                   [](const Tally& all) { return shareOf(all, 0, 1); }},
                  {"detection_rate", "Detected", verdictTally, [](const Tally& all) { return shareOf(all, 1, 1); }}},
      .methods =
          [](const Experiment& experiment, MediaKind kind) {
            validateFalseAlarmRate(std::get<InspectTask>(experiment.task).falseAlarmRate);
            return pixelMethods(experiment, kind);
          },
      .train = Inspector::train,
      .test = testInspector,
      .predict = inspectFiles,
      .restore = Inspector::restore};
}

}  // namespace lbpw
