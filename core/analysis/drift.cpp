#include "core/analysis/drift.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/lists.hpp"
#include "core/tasks/classify/model_state.hpp"

namespace lbpw {
namespace {

constexpr double kDriftErrors = 4.5;

struct DriftKind {
  float Imaging::*measure;
  double least;  ///< The smallest change that is worth a word.
  const char* lower;
  const char* higher;
};

constexpr std::array<DriftKind, 5> kDriftKinds{{{&Imaging::brightness, 0.12, "darker", "brighter"},
                                                {&Imaging::contrast, 0.2, "flatter", "more contrasty"},
                                                {&Imaging::detail, 0.1, "blurred", "noisier"},
                                                {&Imaging::red, 0.06, "differently tinted", "differently tinted"},
                                                {&Imaging::blue, 0.06, "differently tinted", "differently tinted"}}};

/// The batch's mean difference from its classes' means, or 0 if chance could explain it. So a batch of nothing but one
/// dark class has not drifted.
double clearShift(const std::vector<LabelledImaging>& training, std::span<const Prediction> batch,
                  std::size_t classCount, float Imaging::*measure) {
  std::vector<std::vector<double>> trained(classCount), seen(classCount);
  for (const auto& [imaging, label] : training) trained[label].push_back(imaging.*measure);
  for (const Prediction& prediction : batch) seen[prediction.label].push_back(prediction.imaging.*measure);
  const auto squaresOf = [](const std::vector<double>& values) {
    return values.empty() ? 0 : cv::norm(cv::Mat(values) - cv::mean(values), cv::NORM_L2SQR);
  };
  const double pooled = totalOf(mapped(trained, squaresOf)) / double(training.size());
  double shift = 0;
  double variance = 0;
  for (std::size_t label = 0; label < classCount; ++label) {
    const auto before = double(trained[label].size());
    const auto now = double(seen[label].size());
    if (before == 0 || now == 0) continue;
    const double share = now / double(batch.size());
    const double scatter = (squaresOf(trained[label]) + squaresOf(seen[label]) + pooled) / (before + now - 1);
    shift += share * (totalOf(seen[label]) / now - totalOf(trained[label]) / before);
    variance += share * share * scatter * (1 / before + 1 / now);
  }
  return std::abs(shift) > kDriftErrors * std::sqrt(variance) ? shift : 0;
}

}  // namespace

std::optional<Drift> driftOf(const Model& model, std::span<const Prediction> batch) {
  const std::vector<LabelledImaging>& training = model.state().imaging;
  if (training.empty()) return std::nullopt;
  Drift drift;
  if (batch.size() < kLeastDriftBatch) return drift;
  std::vector<std::string> phrases;
  for (const auto& [measure, least, lower, higher] : kDriftKinds) {
    const double shift = clearShift(training, batch, model.trainingData().classes.size(), measure);
    const std::string change = shift < 0 ? lower : higher;
    if (std::abs(shift) < least || std::ranges::count(drift.changes, change) > 0) continue;
    drift.changes.push_back(change);
    phrases.push_back(measure == &Imaging::brightness
                          ? fmt::format("{:.0f}% {}", 100 * std::abs(std::expm1(shift)), change)
                          : change);
  }
  if (!phrases.empty())
    drift.sentence = fmt::format("Beside the training samples, this batch is {}.", fmt::join(phrases, " and "));

  // About one in twenty is unfamiliar even where nothing has changed.
  const auto count = double(batch.size());
  const auto unfamiliar = std::ranges::count(batch, std::optional(false), &Prediction::familiar);
  if (double(unfamiliar) > std::max(0.2 * count, 0.05 * count + kDriftErrors * std::sqrt(0.05 * count))) {
    drift.changes.emplace_back("unfamiliar");
    drift.sentence += fmt::format("{}{} of the batch's {} samples are unlike anything that the model was trained on.",
                                  phrases.empty() ? "" : " ", unfamiliar, batch.size());
  }
  return drift;
}

}  // namespace lbpw
