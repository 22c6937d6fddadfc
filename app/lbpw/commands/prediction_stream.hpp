#pragma once

#include "app/lbpw/output/prediction_output.hpp"

namespace lbpw::cli {

/// Reads a path from each line of standard input until it ends, and answers each at once with a line of JSON.
void answerStandardInput(const AnyModel& model, const PredictionStyle& style, const PixelRequest& request, Run& run);

}  // namespace lbpw::cli
