#pragma once

#include "core/evaluation/result.hpp"
#include "core/tasks/any_model.hpp"

namespace lbpw {

/// One trial in which `model`, called `name`, is tested on a labelled dataset: on its test side, if it brings a split.
/// Classes are matched by name. Samples that the model was trained on are left out, with a warning.
ExperimentResult scoreModel(const AnyModel& model, const std::string& name, const DataSource& data, const Job& job = {},
                            std::size_t pixelBudget = kDefaultPixelBudget);

}  // namespace lbpw
