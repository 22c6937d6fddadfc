#include <fmt/format.h>

#include <algorithm>

#include <array>
#include "app/lbpw/commands/prediction_stream.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/analysis/timeline.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/run_files.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/figures/plots/model_figures.hpp"

namespace lbpw::cli {
namespace {

PredictionStyle predictionStyleFrom(const ParsedArguments& given, const Model& model) {
  PredictionStyle style{given.has("--details")};
  if (!given.has("--tolerated-error")) return style;
  const std::string text = given.text("--tolerated-error");
  const bool percent = text.ends_with('%');
  const double rate =
      numberFrom<double>(text.substr(0, text.size() - int(percent)), "--tolerated-error") / (percent ? 100 : 1);
  if (rate <= 0 || rate >= 0.5)
    throw UsageError("--tolerated-error takes a share such as 0.02 or 2%, above 0 and below 50%.");
  style.review = model.validation().reviewRule(rate);
  printMessage(reviewSentence(model.validation(), rate));
  return style;
}

void finishPredictions(const ParsedArguments& given, const Model& model, const Predictions& found,
                       const PredictionStyle& style, Answer& answer) {
  reportProblems(found.skipped, found.warnings, answer);
  if (found.predictions.empty()) {
    throw Error(fmt::format("There are no {} that this model can classify in {}.", pluralOf(model.kind()),
                            fmt::join(given.all("PATH"), ", ")));
  }
  reportDrift(model, found.predictions, answer);
  if (!given.has("--output")) return;
  savePredictions(model, found, given.text("--output"), style.review);
  answer.text =
      fmt::format("Wrote {} to {}\n", countOf(found.predictions.size(), "prediction"), given.text("--output"));
}

Answer predictTimeline(const ParsedArguments& given, const Model& model, const Dataset& files,
                       const PredictionStyle& style, const Job& job) {
  const FigureOutput output(given, WithReport::No, [&](const std::filesystem::path& file) {
    requireDistinct(file, given.text("MODEL"));
    refuseToOverwriteInput(file, {}, files);
  });
  const Timeline timeline =
      timelineOf(model, files.samples.front().source(), {given.count("--window"), given.count("--stride")},
                 job.part(0, 0.95, "Classifying frames"));
  Answer answer = predictionsAnswer(model, timeline.found.predictions, style);
  TextTable table({"From frame", "To frame", "Label", "Confidence"});
  for (const auto& [frames, label, confidence] : timeline.segments()) {
    table.add({std::to_string(frames.first), std::to_string(frames.first + frames.count - 1), timeline.classes[label],
               percentText(confidence)});
    answer.json["segments"].push_back({{"frame", frames.first},
                                       {"frames", frames.count},
                                       {"label", timeline.classes[label]},
                                       {"confidence", confidence}});
  }
  answer.text = table.text();
  finishPredictions(given, model, timeline.found, style, answer);
  output.save(std::vector{figures::timelineFigure(timeline)}, answer, job.part(0.95, 1, "Drawing"));
  return answer;
}

Answer runPredict(const ParsedArguments& given, const Job& job) {
  const Model model = modelFrom(given);
  const PredictionStyle style = predictionStyleFrom(given, model);
  const auto isGiven = [&](const char* flag) { return given.has(flag); };
  const bool timelineAsked =
      std::ranges::any_of(std::array{"--timeline", "--window", "--stride", "--figures"}, isGiven);
  if (std::ranges::count(given.all("PATH"), "-") > 0) {
    if (given.all("PATH").size() > 1 || given.has("--output") || timelineAsked)
      throw UsageError(
          "With - the paths come from standard input and the answers go to standard output, one line each. It takes no "
          "other path, no --output and no timeline.");
    answerStandardInput(model, style, job);
    return {Json()};
  }

  const Dataset files = filesFrom(given, model, job);
  const auto isOneVideo = [&] { return files.samples.size() == 1 && hasSeveralFrames(files.samples.front().source()); };
  if (timelineAsked && !isOneVideo()) {
    throw Error(fmt::format("A timeline and its figure are of one video that can be read, which {} is not.",
                            fmt::join(given.all("PATH"), ", ")));
  }
  const Predictions found = timelineAsked ? Predictions() : model.predict(files, job);
  // Asked only of a file that was no use as an image, so that no image is decoded twice.
  if (timelineAsked || (found.predictions.empty() && model.kind() == MediaKind::Image && isOneVideo()))
    return predictTimeline(given, model, files, style, job);
  Answer answer = predictionsAnswer(model, found.predictions, style);
  finishPredictions(given, model, found, style, answer);
  return answer;
}

}  // namespace

Subcommand predictCommand() {
  FlagGroup files = filesFlags();
  files.flags[1].help += "; or - to read paths from standard input and answer each with a line of JSON";
  const FlagGroup answers{
      "Answers",
      {{"--details", "", "Add the nearest training samples, and in JSON every class's probability"},
       {"--tolerated-error", "RATE", "Mark answers for review, so that at most this share of the rest is wrong"}}};
  const FlagGroup timeline{
      "Timeline of one video",
      {{"--timeline", "", "Classify it window by window (a model of images always goes frame by frame)"},
       {"--window", "FRAMES", "The length of a window (that of the training clips)"},
       {"--stride", "FRAMES", "The step between windows (half a window, or 1)"}}};
  return {"predict",
          "Classify new files with a model",
          "textures.lbpm new-images -o labels.csv",
          {files, answers, timeline, figureFlags(WithReport::No)},
          runPredict};
}

}  // namespace lbpw::cli
