#pragma once

#include "app/lbpw/output/prediction_output.hpp"
#include "core/store/folder_watch.hpp"

namespace lbpw::cli {

/// Of an inspector's answers.
bool areAllGood(const Predictions& found);

/// Reads a path from each line of standard input until it ends, and answers each at once with a line of JSON. Returns
/// whether there were any, and an inspector found them all good.
bool answerStandardInput(const AnyModel& model, const PredictionStyle& style, const PixelRequest& request,
                         const StackOptions& stack, Run& run);

/// The same for each file that comes into a folder, until it is stopped.
[[noreturn]] void answerFolder(const AnyModel& model, const PredictionStyle& style, const PixelRequest& request,
                               const WatchSettings& settings, Run& run);

}  // namespace lbpw::cli
