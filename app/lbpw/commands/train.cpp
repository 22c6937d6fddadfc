#include <fmt/format.h>

#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/output/learned_text.hpp"
#include "app/lbpw/output/output_paths.hpp"
#include "core/descriptor/learned_summary_json.hpp"
#include "core/descriptor/method.hpp"
#include "core/evaluation/runner.hpp"
#include "core/store/model_file.hpp"

namespace lbpw::cli {
namespace {

Experiment trainingFrom(const ParsedArguments& given, const Survey& data) {
  Experiment experiment = experimentFrom(given, data);
  if (given.has("--method") && experiment.methods.size() > 1) {
    throw UsageError("A model has one method. To compare several, use lbpw evaluate.");
  }
  if (!given.has("--method") && !given.has("--preset")) experiment.methods = {{"auto"}};
  experiment.methods.resize(1);
  experiment.protocol = {};  // A preset's halves would train on half of each sample.
  checkMethods(given, experiment, data.kind);
  return experiment;
}

std::string learnedText(const LearnedSummary& learned) {
  if (learned.bank) return "\n" + bankText({*learned.bank});
  if (!learned.grid || learned.grid->structures.size() != 1) return "";
  return "\n" + gridText(learned.grid->space.neighbourhood, learned.grid->structures.front());
}

Answer runTrain(const ParsedArguments& given, const Job& job) {
  const std::filesystem::path file = given.text("--output");
  requireWritableFile(file);
  const Survey data = survey(sourceFrom(given), job);
  overwriteGuard(data)(file);
  const Experiment experiment = trainingFrom(given, data);

  const Corpus corpus = corpusFor(experiment, job.part(0, 0.3, "Reading"), nullptr, pixelBudgetFrom(given));
  const Model model = Model::train(experiment, corpus, job.part(0.3, 1, "Training"));
  job.throwIfCancelled();
  saveModel(model, file);

  const Dataset& trained = model.trainingData();
  Answer answer{{{"model", file.native()},
                 {"method", model.experiment().methods.front().text()},
                 {"classes", trained.classes},
                 {"samples", trained.samples.size()},
                 {"dimension", model.dimension()}},
                fmt::format("Trained {} on {}{}.\n{}\nWrote the model {}\n", titleOf(experiment.methods.front()),
                            sizeText(trained, model.kind()),
                            data.dataset.bringsSplit() ? ", the training side of the dataset's own split" : "",
                            learnedText(model.learned()), file.native())};
  answer.json.update(Json(model.learned()));
  reportProblems(trained.skipped, trained.warnings, answer);
  return answer;
}

}  // namespace

Subcommand trainCommand() {
  const FlagGroup output{
      "Output", {{.name = "-o,--output", .value = "MODEL", .help = "The model file to write", .required = true}}};
  return {
      "train",
      "Train a model and keep it in a file",
      "textures -o textures.lbpm",
      {dataFlags(), output, methodFlags("The method (auto, or the preset's first)"), classifierFlags(), loadingFlags()},
      runTrain};
}

}  // namespace lbpw::cli
