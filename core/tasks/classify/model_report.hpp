#pragma once

#include "core/tasks/classify/model.hpp"

// What the window and the command line say about a model, in the same words.
namespace lbpw {

inline constexpr std::string_view kCannotTellFamiliarity =
    "This model is from an earlier version: it cannot tell whether samples are familiar or have drifted, and its "
    "confidence is not a probability. Train it again for these.";

/// For instance "2100 images in 21 classes", and how many it keeps as landmarks, if not all.
std::string trainingSizeText(const Model& model);
/// How it did on validation, beside always naming the largest class; or that nothing could be validated.
std::string validationSentence(const Model& model);
/// What must stay as it was in training, and what need not. Empty for a method that does not choose.
std::string dependenceSentence(const LearnedSummary& learned);
/// What tolerating this share of errors means for the answers.
std::string reviewSentence(const Validation& validation, double toleratedError);
/// "unfamiliar", "review" or nothing.
std::string noteOn(const Prediction& prediction, const std::optional<ReviewRule>& review);

}  // namespace lbpw
