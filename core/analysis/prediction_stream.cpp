#include "core/analysis/prediction_stream.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

/// Drift is judged on so many of the latest samples.
constexpr std::size_t kRecentSamples = 50;

/// A few defects move neither the median score nor the share of invalid frames. A new lamp, lens or material does.
Drift lineDriftOf(const Inspector& model, std::span<const Prediction> frames) {
  constexpr std::size_t kLeastScores = 20;
  std::vector<double> scores;
  for (const Prediction& frame : frames) {
    if (frame.verdict() != Verdict::Invalid) scores.push_back(frame.score.value_or(0));
  }
  Drift drift;
  const std::vector<float>& good = model.goodScores();
  const double usual = good.size() < kLeastDriftBatch ? model.threshold() : good[good.size() * 9 / 10];
  std::ranges::sort(scores);
  if (scores.size() >= kLeastScores && scores[scores.size() / 2] > usual) {
    drift = {{"higher scores"},
             fmt::format("Half of the last {} parts score higher than nine in ten good ones did in training. Check the "
                         "light, the focus and the material.",
                         scores.size())};
  }
  if (const std::size_t invalid = frames.size() - scores.size(); invalid >= 5 && 5 * invalid > frames.size()) {
    drift.changes.emplace_back("invalid frames");
    drift.sentence =
        fmt::format("{} of the last {} frames are invalid. Check the camera and the light.", invalid, frames.size());
  }
  return drift;
}

}  // namespace

Predictions PredictionStream::answer(const std::filesystem::path& file, const Job& job,
                                     const std::filesystem::path& subfolder) {
  const Dataset one{.samples = {{.path = file, .region = {.stack = stack_}}}};
  PixelRequest request = request_;
  try {
    for (std::filesystem::path* folder : {&request.maps, &request.probabilities}) {
      if (!folder->empty() && !subfolder.empty()) *folder /= subfolder;
    }
    RunFiles run = request.maps.empty() && request.probabilities.empty() ? RunFiles() : run_;
    for (const std::filesystem::path& map : planMaps(model_, one, request, run)) {
      if (sourceOfMap_.emplace(hash_value(map), hash_value(file)).first->second != hash_value(file))
        throw Error(fmt::format("Its map would overwrite that of another image, {}.", map.string()));
    }
  } catch (const Error& clash) {
    Predictions refused{.skipped = {{file, clash.what()}}};
    if (std::holds_alternative<Inspector>(model_))
      refused.predictions = {{.path = file, .label = int(Verdict::Invalid), .reason = clash.what()}};
    return refused;
  }
  return predictAll(model_, one, job.quiet(), request);
}

std::optional<Drift> PredictionStream::driftAfter(const Predictions& answer) {
  if (answer.predictions.empty() || std::holds_alternative<Segmenter>(model_)) return std::nullopt;
  if (recent_.size() == kRecentSamples) recent_.erase(recent_.begin());
  recent_.push_back(answer.predictions.front());
  const Model* classifier = sampleModelOf(model_);
  return classifier ? driftOf(*classifier, recent_) : lineDriftOf(std::get<Inspector>(model_), recent_);
}

}  // namespace lbpw
