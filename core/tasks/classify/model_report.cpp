#include "core/tasks/classify/model_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/base/number_text.hpp"
#include "core/codecs/names.hpp"
#include "core/tasks/classify/model_state.hpp"

namespace lbpw {

std::string trainingSizeText(const Model& model) {
  const Dataset& kept = model.trainingData();
  return fmt::format(
      "{}{}{}", countOf(model.sampleCount(), sampleNoun(kept, model.kind())), targetText(kept),
      kept.samples.size() < model.sampleCount() ? fmt::format(", with {} as landmarks", kept.samples.size()) : "");
}

std::string validationSentence(const Model& model) {
  const Validation& validation = model.validation();
  if (model.state().imaging.empty()) return std::string(kCannotTellFamiliarity);
  if (validation.answers.empty()) {
    return "Nothing could be validated: each class is a single sample, one group, or duplicates of one picture. So its "
           "accuracy is unknown, and its confidence is not a probability.";
  }
  return fmt::format(
      "On validation inside the training set it was right on {} of {}; always naming the largest class gives {}.",
      percentText(validation.accuracy()), countOf(validation.answers.size(), "sample"),
      percentText(validation.majorityBaseline()));
}

std::string dependenceSentence(const LearnedSummary& learned) {
  if (!learned.bank || !learned.bank->dependsOn) return {};
  const std::vector<std::string>& needed = *learned.bank->dependsOn;
  std::vector<std::string> tolerated{"orientation", "exposure", "sharpness", "noise"};
  std::erase_if(tolerated, [&](const std::string& one) { return std::ranges::count(needed, one) > 0; });
  std::string text;
  if (!needed.empty())
    text = fmt::format("It depends on {}, which must stay as in training.", joinedWords(needed, "and"));
  if (!tolerated.empty())
    text += fmt::format("{}It tolerates a change of {}.", text.empty() ? "" : " ", joinedWords(tolerated, "or"));
  return text;
}

std::string reviewSentence(const Validation& validation, double toleratedError) {
  const ReviewRule rule = validation.reviewRule(toleratedError);
  if (rule.coverage > 0) {
    return fmt::format(
        "Answers that are unfamiliar or less than {} sure are for review. On validation {} were sure enough, and "
        "{} of those were wrong.",
        percentText(rule.leastConfidence), percentText(rule.coverage), percentText(rule.error));
  }
  return fmt::format(
      "Every answer is for review. Promising at most {} errors takes {:.0f} validated answers in a row that are sure "
      "and right, and this model has {}.",
      percentText(toleratedError), std::ceil(1 / toleratedError - 1 - 1e-9),
      validation.answers.empty() ? "none" : "fewer");
}

std::string noteOn(const Prediction& prediction, const std::optional<ReviewRule>& review) {
  if (prediction.familiar == false) return review ? "review: unfamiliar" : "unfamiliar";
  return review && prediction.needsReview(*review) ? "review" : "";
}

}  // namespace lbpw
