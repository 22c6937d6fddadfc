#include <fmt/format.h>

#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/learned_text.hpp"
#include "app/lbpw/output/output_paths.hpp"
#include "app/lbpw/output/prediction_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/evaluation/runner.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/features/method.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/figures/plots/model_figures.hpp"

namespace lbpw::cli {
namespace {

std::string learnedText(const LearnedSummary& learned) {
  if (learned.bank) return "\n" + bankText({*learned.bank}) + "\n" + wrapped(dependenceSentence(learned), 0);
  if (!learned.grid || learned.grid->structures.size() != 1) return "";
  return "\n" + gridText(learned.grid->space.neighbourhood, learned.grid->structures.front());
}

Model trainedModel(const ParsedArguments& given, const Survey& data, const Job& job) {
  const Job reading = job.part(0, 0.3, "Reading");
  const Job training = job.part(0.3, 0.98, "Training");
  if (!given.has("--add-to")) {
    const Experiment experiment = oneMethodFrom(given, data);
    return Model::train(experiment, corpusFor(experiment, reading, nullptr, pixelBudgetFrom(given)), training);
  }
  for (const FlagGroup& group : {methodFlags(""), classifierFlags(), loadingFlags()}) {
    for (const Flag& flag : group.flags) {
      if (given.has(flag.name) && flag.name != "--pixel-budget")
        throw UsageError(fmt::format("With --add-to the model's own settings hold, so leave out {}.", flag.name));
    }
  }
  const Model earlier = loadModel(given.text("--add-to"));
  return earlier.withSamples(corpusToAdd(earlier.experiment(), data.source, reading, nullptr, pixelBudgetFrom(given)),
                             training);
}

Answer runTrain(const ParsedArguments& given, const Job& job) {
  const std::filesystem::path file = given.text("--output");
  requireWritableFile(file);
  const Survey data = survey(sourceFrom(given), job);
  overwriteGuard(data)(file);
  const FigureOutput drawings(given, WithReport::No, overwriteGuard(data));
  const Model model = trainedModel(given, data, job);
  job.throwIfCancelled();
  saveModel(model, file);

  const Dataset& trained = model.trainingData();
  const Answer validation = validationAnswer(model);
  Answer answer{{{"model", file.native()},
                 {"method", model.experiment().methods.front().text()},
                 {"classes", trained.classes},
                 {"samples", model.sampleCount()},
                 {"kept_samples", trained.samples.size()},
                 {"dimension", model.dimension()},
                 {"validation", validation.json}},
                fmt::format("Trained {} on {}{}.\n{}\n{}\nWrote the model {}\n",
                            titleOf({model.experiment().methods.front().name}), trainingSizeText(model),
                            data.dataset.bringsSplit() ? ", the training side of the dataset's own split" : "",
                            learnedText(model.learned()), validation.text, file.native())};
  answer.json.update(Json(model.learned()));
  reportProblems(trained.skipped, trained.warnings, answer);
  drawings.save(figures::validationFigures(model), answer, job.part(0.98, 1, "Drawing"));
  return answer;
}

}  // namespace

Subcommand trainCommand() {
  const FlagGroup output{
      "Output",
      {{.name = "-o,--output", .value = "MODEL", .help = "The model file to write", .required = true},
       {"--add-to", "MODEL", "Add DATA to this model, whose own files are not needed; it may be the output"}}};
  std::vector<FlagGroup> flags = oneMethodFlags(output);
  flags.push_back(figureFlags(WithReport::No));
  return {"train", "Train a model and keep it in a file", "textures -o textures.lbpm", flags, runTrain};
}

}  // namespace lbpw::cli
