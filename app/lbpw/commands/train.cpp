#include <fmt/format.h>

#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/learned_text.hpp"
#include "app/lbpw/output/output_paths.hpp"
#include "app/lbpw/output/prediction_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/descriptor/learned_summary_json.hpp"
#include "core/descriptor/method.hpp"
#include "core/evaluation/runner.hpp"
#include "core/model/model_report.hpp"
#include "core/store/model_file.hpp"
#include "ui/figures/plots/model_figures.hpp"

namespace lbpw::cli {
namespace {

std::string learnedText(const LearnedSummary& learned) {
  if (learned.bank) return "\n" + bankText({*learned.bank}) + "\n" + wrapped(dependenceSentence(learned), 0);
  if (!learned.grid || learned.grid->structures.size() != 1) return "";
  return "\n" + gridText(learned.grid->space.neighbourhood, learned.grid->structures.front());
}

Answer runTrain(const ParsedArguments& given, const Job& job) {
  const std::filesystem::path file = given.text("--output");
  requireWritableFile(file);
  const Survey data = survey(sourceFrom(given), job);
  overwriteGuard(data)(file);
  const FigureOutput drawings(given, WithReport::No, overwriteGuard(data));
  const Experiment experiment = oneMethodFrom(given, data);

  const Corpus corpus = corpusFor(experiment, job.part(0, 0.3, "Reading"), nullptr, pixelBudgetFrom(given));
  const Model model = Model::train(experiment, corpus, job.part(0.3, 0.98, "Training"));
  job.throwIfCancelled();
  saveModel(model, file);

  const Dataset& trained = model.trainingData();
  const Answer validation = validationAnswer(model);
  Answer answer{{{"model", file.native()},
                 {"method", model.experiment().methods.front().text()},
                 {"classes", trained.classes},
                 {"samples", trained.samples.size()},
                 {"dimension", model.dimension()},
                 {"validation", validation.json}},
                fmt::format("Trained {} on {}{}.\n{}\n{}\nWrote the model {}\n", titleOf(experiment.methods.front()),
                            sizeText(trained, model.kind()),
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
      "Output", {{.name = "-o,--output", .value = "MODEL", .help = "The model file to write", .required = true}}};
  std::vector<FlagGroup> flags = oneMethodFlags(output);
  flags.push_back(figureFlags(WithReport::No));
  return {"train", "Train a model and keep it in a file", "textures -o textures.lbpm", flags, runTrain};
}

}  // namespace lbpw::cli
