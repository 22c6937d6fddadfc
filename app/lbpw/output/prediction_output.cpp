#include "app/lbpw/output/prediction_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/analysis/drift.hpp"
#include "core/tasks/classify/model_report.hpp"

namespace lbpw::cli {
namespace {

template <class T>
Json valueOrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

std::string recallText(const Model& model, const std::vector<std::optional<double>>& recalls) {
  constexpr std::size_t kMostListed = 25;
  std::vector<int> order(recalls.size());
  std::iota(order.begin(), order.end(), 0);
  if (order.size() > kMostListed) {
    std::ranges::stable_sort(order, {}, [&](int label) { return recalls[label]; });
    order.resize(kMostListed);
  }
  const std::vector<int>& sizes = model.classSizes();
  TextTable table({order.size() < recalls.size() ? "Hardest classes" : "Class", "Samples", "Recall"});
  for (const int label : order)
    table.add({model.trainingData().classes[label], std::to_string(sizes[label]), percentText(recalls[label])});
  return table.text();
}

}  // namespace

Json nearestJson(const std::vector<NearSample>& nearest, const std::vector<std::string>& classes) {
  Json entries = Json::array();
  for (const auto& [path, label, distance] : nearest)
    entries.push_back({{"path", path.native()}, {"label", classes[label]}, {"distance", distance}});
  return entries;
}

Json predictionJson(const Prediction& prediction, const std::vector<std::string>& classes,
                    const PredictionStyle& style) {
  Json entry = {{"path", prediction.path.native()},
                {"label", classes[prediction.label]},
                {"confidence", prediction.confidence},
                {"familiar", valueOrNull(prediction.familiar)}};
  if (style.review) entry["review"] = prediction.needsReview(*style.review);
  if (prediction.frames) entry.update({{"frame", prediction.frames->first}, {"frames", prediction.frames->count}});
  if (style.details)
    entry.update({{"scores", prediction.scores}, {"nearest", nearestJson(prediction.nearest, classes)}});
  return entry;
}

Answer predictionsAnswer(const Model& model, std::span<const Prediction> predictions, const PredictionStyle& style) {
  const std::vector<std::string>& classes = model.trainingData().classes;
  Answer answer{{{"classes", classes}, {"predictions", Json::array()}}};
  TextTable table({"File", "Label", "Confidence", "Note", "Nearest training sample"});
  for (const Prediction& prediction : predictions) {
    answer.json["predictions"].push_back(predictionJson(prediction, classes, style));
    table.add({prediction.path, classes[prediction.label], percentText(prediction.confidence),
               noteOn(prediction, style.review),
               style.details && !prediction.nearest.empty() ? prediction.nearest.front().path : ""});
  }
  answer.text = table.text();
  return answer;
}

void reportDrift(const Model& model, std::span<const Prediction> predictions, Answer& answer) {
  const std::optional<Drift> drift = driftOf(model, predictions);
  answer.json["drift"] = drift ? Json(drift->changes) : Json();
  if (!drift || !drift->sentence.empty()) warn(drift ? drift->sentence : kCannotTellFamiliarity);
}

Answer validationAnswer(const Model& model) {
  const Validation& validation = model.validation();
  Answer answer{Json(), wrapped(validationSentence(model), 0)};
  if (validation.answers.empty()) return answer;
  const std::vector<std::optional<double>> recalls = validation.recalls(int(model.trainingData().classes.size()));
  answer.json = {{"samples", validation.answers.size()},
                 {"accuracy", valueOrNull(validation.accuracy())},
                 {"majority_baseline", valueOrNull(validation.majorityBaseline())},
                 {"calibration_error", valueOrNull(validation.calibrationError())}};
  for (const std::optional<double>& recall : recalls) answer.json["recall"].push_back(valueOrNull(recall));
  answer.text += "\n" + recallText(model, recalls);
  return answer;
}

}  // namespace lbpw::cli
