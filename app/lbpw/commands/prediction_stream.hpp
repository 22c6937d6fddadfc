#pragma once

#include "app/lbpw/output/prediction_output.hpp"

namespace lbpw::cli {

/// Reads a path from each line of standard input until it ends, and answers each at once with a line of JSON.
/// Maps go into the folder `maps`, unless that is empty.
void answerStandardInput(const AnyModel& model, const PredictionStyle& style, const std::filesystem::path& maps,
                         Run& run);

}  // namespace lbpw::cli
