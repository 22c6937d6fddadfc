#include <fmt/format.h>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/io/names.hpp"
#include "core/store/feature_file.hpp"
#include "core/store/model_file.hpp"

namespace lbpw::cli {
namespace {

Answer predictionsAnswer(const Model& model, const std::vector<Prediction>& predictions, bool details) {
  const std::vector<std::string>& classes = model.trainingData().classes;
  Answer answer{{{"classes", classes}}};
  TextTable table({"File", "Label", "Confidence", "Nearest training sample"});
  for (const Prediction& prediction : predictions) {
    Json entry = {{"path", prediction.path.native()},
                  {"label", classes[prediction.label]},
                  {"confidence", prediction.confidence}};
    if (details) {
      entry["scores"] = prediction.scores;
      for (const auto& [path, label, distance] : prediction.nearest) {
        entry["nearest"].push_back({{"path", path.native()}, {"label", classes[label]}, {"distance", distance}});
      }
    }
    answer.json["predictions"].push_back(std::move(entry));
    table.add({prediction.path, classes[prediction.label], percentText(prediction.confidence),
               details && !prediction.nearest.empty() ? prediction.nearest.front().path : ""});
  }
  answer.text = table.text();
  return answer;
}

Answer runPredict(const ParsedArguments& given, const Job& job) {
  const std::filesystem::path output = given.text("--output");
  const std::vector<std::string>& paths = given.all("PATH");
  const Model model = loadModel(given.text("MODEL"));
  const bool frames = given.onOrOff("--frames").value_or(model.experiment().data.frames);
  const Dataset files = listFiles({paths.begin(), paths.end()}, frames, job.quiet());
  if (!output.empty()) {
    requireWritableFile(output);
    requireDistinct(output, given.text("MODEL"));
    refuseToOverwriteInput(output, {}, files);
  }

  const Predictions found = model.predict(files, job.part(0, 1, "Classifying"));
  Answer answer = predictionsAnswer(model, found.predictions, given.has("--details"));
  reportProblems(found.skipped, files.warnings, answer);
  if (found.predictions.empty()) {
    throw Error(fmt::format("There are no {} that this model can classify in {}.", pluralOf(model.kind()),
                            fmt::join(paths, ", ")));
  }
  if (!output.empty()) {
    savePredictions(model, found, output);
    answer.text = fmt::format("Wrote {} to {}\n", countOf(found.predictions.size(), "prediction"), output.native());
  }
  return answer;
}

}  // namespace

Subcommand predictCommand() {
  const FlagGroup flags{"Prediction",
                        {modelArgument(),
                         {.name = "PATH", .help = "Files, or folders to search", .repeats = true, .required = true},
                         {"-o,--output", "FILE.csv", "Write the predictions there"},
                         {"--details", "", "Add the nearest training samples, and in JSON every class's score"},
                         {"--frames", "", "A folder of images is one clip (as at training)"},
                         {"--no-frames", "", "It is not, although it was at training"}}};
  return {"predict", "Classify new files with a model", "textures.lbpm new-images -o labels.csv", {flags}, runPredict};
}

}  // namespace lbpw::cli
