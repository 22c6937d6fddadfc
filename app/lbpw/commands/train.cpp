#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/flags/protocol_flags.hpp"
#include "app/lbpw/output/learned_text.hpp"
#include "app/lbpw/output/prediction_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/codecs/names.hpp"
#include "core/evaluation/runner.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/tuning.hpp"
#include "ui/figures/plots/model_figures.hpp"

namespace lbpw::cli {
namespace {

std::string learnedText(const LearnedSummary& learned) {
  if (learned.bank) return "\n" + bankText({*learned.bank}) + "\n" + wrapped(dependenceSentence(learned), 0);
  if (!learned.grid || learned.grid->structures.size() != 1) return "";
  return "\n" + gridText(learned.grid->space.neighbourhood, learned.grid->structures.front());
}

Answer trainedAnswer(const Model& model, const Survey& data, const Answer& validation) {
  const Dataset& trained = model.trainingData();
  const MethodSpec& method = model.experiment().methods.front();
  Answer answer{{{"method", method.text()},
                 {"classes", trained.classes},
                 {"samples", model.sampleCount()},
                 {"kept_samples", trained.samples.size()},
                 {"dimension", model.dimension()},
                 {"validation", validation.json}},
                fmt::format("Trained {} on {}{}.\n{}\n{}", titleOf({method.name}), trainingSizeText(model),
                            data.dataset.bringsSplit() ? ", the training side of the dataset's own split" : "",
                            learnedText(model.learned()), validation.text)};
  answer.json.update(Json(model.learned()));
  return answer;
}

Answer trainedAnswer(const Model& model, const Survey& data) {
  return trainedAnswer(model, data, validationAnswer(model));
}

Answer trainedAnswer(const Regressor& regressor, const Survey& data) {
  Answer answer = trainedAnswer(regressor.model(), data,
                                {regressor.validationSummary(), wrapped(regressor.validationSentence(), 0)});
  answer.json.update(
      {{"classes", Json::array()}, {"target", regressor.target()}, {"transform", regressor.transform()}});
  return answer;
}

Answer trainedAnswer(const Segmenter& model, const Survey& /*data*/) {
  return {model.summary(),
          fmt::format("Trained a segmenter on {} for the classes {}.\nIt uses {}.\n",
                      countOf(model.hashes().size(), model.input().kind == MediaKind::Clip ? "stack" : "image"),
                      fmt::join(model.legend().names(), ", "), model.description())};
}

Answer trainedAnswer(const Inspector& model, const Survey& /*data*/) {
  return {model.summary(),
          fmt::format(
              "Trained an inspector on {}.\nA score above {} is defective, as at most {} of good images should be.\n",
              countOf(model.hashes().size(), "image"), fixedText(model.threshold(), 2),
              percentText(model.falseAlarmRate()))};
}

struct Train : Command {
  using Command::Command;

  TaskDataFlags data{app};
  FlagGroup own{app, "Output"};
  PathOption output{own, {"-o,--output", "MODEL", "The model file to write", true}};
  PathOption addTo{
      own, {"--add-to", "MODEL", "Add DATA to this classifier, whose own files are not needed; it may be the output"}};
  PathOption network{own, kNetworkFlag};
  ExperimentFlags settings{app, "The method (auto, or the preset's first)"};
  Repeated<Sweep> tunings{settings.methods, kTuneFlag, sweepIn};
  FigureFlags drawings{app};

  Answer execute(Run& run) const override {
    if (!addTo) refuseAny({{&network}}, kNetworkWithoutModel);
    drawings.plan(run);
    // A place that cannot be written is refused before the data is listed; a file that is there may be one of its own.
    if (std::error_code unreachable; !exists(output.get(), unreachable)) RunFiles(run.files).writes(output.get());
    const Survey surveyed = survey(data.source(), data.taskKind(), run);
    if (surveyed.dataset.task != TaskKind::Classify) refuseForTask(surveyed.dataset.task, {{&addTo}});
    if (labelsPixels(surveyed.dataset.task)) refuseForTask(surveyed.dataset.task, {drawings.flagsBut()});
    if (addTo) refuseAny(settings.settings(), "cannot go with --add-to, where the model's own settings hold.");
    const std::optional<Model> earlier =
        addTo ? std::optional(std::get<Model>(modelIn(addTo, network, TaskKind::Classify))) : std::nullopt;
    const Experiment experiment = earlier ? earlier->experiment() : settings.oneMethodOn(surveyed, run, tunings);
    if (earlier) protectTrainingFiles(*earlier, run.files);
    run.files.writes(output.get(), OutputKind::Model);

    const Job reading = run.job.part(0, 0.2, "Reading");
    const Job training = run.job.part(0.2, 0.98, "Training");
    const std::size_t budget = settings.loading.pixelBudget();
    const Corpus corpus = earlier ? corpusToAdd(experiment, surveyed.source, reading, nullptr, budget)
                                  : corpusToTrain(experiment, reading, budget);
    const double tuning = tunings.given() ? 0.8 : 0;
    const ParameterValues tuned = chooseTunedValues(experiment, corpus, training.part(0, tuning, "Tuning"));
    const AnyModel model = earlier ? earlier->withSamples(corpus, training)
                                   : trainModel(aloneWith(experiment, experiment.methods.front(), tuned), corpus,
                                                training.part(tuning, 1));
    run.job.throwIfCancelled();
    makeFolder(absolute(output.get()).parent_path());
    saveModel(model, output.get(), run.overwrite);

    Answer answer = std::visit([&](const auto& one) { return trainedAnswer(one, surveyed); }, model);
    answer.json.update({{"model", output.get().string()}, {"task", nameOf(taskKindOf(model))}});
    for (const auto& [key, value] : tuned) answer.json["tuned"][key] = settingToJson(value);
    if (!tuned.empty()) answer.text += fmt::format("\nTuning chose {}.\n", textOfValues(tuned));
    answer.text += fmt::format("\nWrote the model {}\n", output.get().string());
    const InputReport problems = trainingProblems(model, corpus);
    reportProblems(problems.skipped, problems.warnings, answer);
    drawings.save([&] { return figures::validationFigures(*sampleModelOf(model)); }, answer, run,
                  run.job.part(0.98, 1, "Drawing"));
    return answer;
  }
};

}  // namespace

Subcommand trainCommand() {
  return {"train", "Train a model and keep it in a file", "textures -o textures.lbpm", declare<Train>};
}

}  // namespace lbpw::cli
