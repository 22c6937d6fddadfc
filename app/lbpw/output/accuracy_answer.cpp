#include "app/lbpw/output/accuracy_answer.hpp"

#include <fmt/format.h>

#include "app/lbpw/output/neighbours_json.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/base/number_text.hpp"

namespace lbpw::cli {

void addAccuracyStudy(const AccuracyStudy& study, MediaKind kind, Answer& answer) {
  Json& json = answer.json["accuracy"] = {{"classifier", infoOf(study.classifier.kind).name},
                                          {"training_samples", study.trainingSamples},
                                          {"held_out_samples", study.heldOutSamples}};
  std::vector<std::string> accuracies;
  double meanOfRandom = 0;
  for (const JudgedStructure& judged : study.structures) {
    Json entry = {{"title", judged.title.empty() ? "Random" : judged.title},
                  {"neighbours", neighboursJson(judged.structure, kind)},
                  {"accuracy", judged.accuracy}};
    if (study.settings.space.neighbourhood.wide) entry["tests"] = testsJson(judged.structure, study.settings.space);
    for (int predictor = 0; predictor < kPredictorCount; ++predictor)
      entry["bits"][infoOf(Predictor(predictor)).name] = judged.bits.at(predictor);
    json["structures"].push_back(std::move(entry));
    if (judged.title.empty()) {
      meanOfRandom += judged.accuracy / study.settings.trials;
    } else {
      accuracies.push_back(judged.title + ' ' + percentText(judged.accuracy));
    }
  }

  TextTable table({"Criterion", "Rank correlation", "95% interval"});
  for (int predictor = 0; predictor < kPredictorCount; ++predictor) {
    const auto& [name, title] = infoOf(Predictor(predictor));
    const auto& [value, interval] = study.correlations.at(predictor);
    json["rank_correlation"][name] = value ? Json(*value) : Json();
    json["rank_correlation_interval"][name] = value ? Json{interval.low, interval.high} : Json();
    table.add({title, value ? fixedText(*value, 2) : "-",
               value ? fixedText(interval.low, 2) + " to " + fixedText(interval.high, 2) : "-"});
  }
  answer.text += fmt::format(
      "\nEach criterion on {} training samples, against the accuracy of the {} on {} others:\n\n{}\n"
      "The random subsets reach {} on average; {}.\n",
      study.trainingSamples, infoOf(study.classifier.kind).title, study.heldOutSamples, table.text(),
      percentText(meanOfRandom), fmt::join(accuracies, ", "));
}

}  // namespace lbpw::cli
