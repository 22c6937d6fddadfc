#include <fmt/format.h>

#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/flags/protocol_flags.hpp"
#include "app/lbpw/output/result_output.hpp"
#include "core/base/atomic_file.hpp"
#include "core/evaluation/model_scoring.hpp"
#include "core/evaluation/outcome_files.hpp"
#include "core/evaluation/runner.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/settings_json.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/plots/result_figures.hpp"

namespace lbpw::cli {
namespace {

struct Evaluate : Command {
  using Command::Command;

  TaskDataFlags data{app};
  ExperimentFlags settings{app, "Methods to compare, with commas between (mcmi,mmcmi)"};
  FlagGroup outside{app, "Methods from elsewhere"};
  Repeated<std::filesystem::path> imports{
      outside, {"--import", "FILE.csv", "Add another program's predictions on the same splits"}};
  PathOption model{outside, {"--model", "MODEL", "Test this saved model on DATA, and train nothing"}};
  ProtocolFlags protocol{app};
  FlagGroup output{app, "Output"};
  Flag perClass{output, {"--per-class", "", "Print every class's figures for every method"}};
  PathOption predictions{output, {"--predictions", "FILE.csv", "Write every test outcome, with its scores"}};
  PathOption splits{output, {"--splits", "FILE.csv", "Write every trial's training and test samples"}};
  Flag featureMap{output, {"--feature-map", "", "Add a two-dimensional map of each method's features to the figures"}};
  Flag timings{output, {"--timings", "", "Put training and testing times in the JSON"}};
  Flag dryRun{output, {"--dry-run", "", "Check the flags and print the experiment, without running it"}};
  ReportFlags drawings{app};

  void planFiles(TaskKind task, Run& run) const {
    if (task != TaskKind::Classify) refuseForTask(task, {{&imports, &featureMap}});
    if (featureMap.given() && !drawings.folder) throw UsageError("--feature-map needs --figures DIR.");
    for (const std::filesystem::path& file : imports) run.files.reads(file);
    drawings.plan(run);
    for (const PathOption* file : {&predictions, &splits}) {
      if (file->given()) run.files.writes(file->get());
    }
  }

  std::vector<MethodResult> importedMethods(const ExperimentResult& planned) const {
    std::vector<MethodResult> methods;
    for (const std::filesystem::path& file : imports)
      std::ranges::move(readOutsideMethods(file, planned), std::back_inserter(methods));
    return methods;
  }

  Answer deliver(const ExperimentResult& result, MediaKind kind, Run& run, const Job& job) const {
    Answer answer{resultJson(result, timings.given()), resultText(result, kind, perClass.given())};
    reportProblems(result.dataset.skipped, result.dataset.warnings, answer);
    drawings.save([&] { return figures::figuresOf(result); }, answer, run, job);
    drawings.saveTable("summary", figures::summaryTable(result, publishedFigures(result)), answer, run);
    drawings.saveTable("comparisons", figures::comparisonTable(result), answer, run);
    if (drawings.report) drawings.saveReport({.results = {result}}, answer, job);
    for (const auto& [file, csv] : {std::pair(&predictions, &outcomesCsv), std::pair(&splits, &splitsCsv)}) {
      if (!file->given()) continue;
      writeAtomically(file->get(), csv(result));
      answer.json[file->name().substr(2)] = file->get().native();
      answer.text += fmt::format("\nWrote the {} {}\n", file->name().substr(2), file->get().native());
    }
    return answer;
  }

  Answer scoreSavedModel(Run& run) const {
    refuseTogether(model, settings.settings());
    refuseTogether(model, {protocol.flagsBut({&protocol.rank}), {&dryRun, &featureMap}});
    const AnyModel kept = readModelFile(model.get(), data.task).model;
    protectTrainingFiles(kept, run.files.reads(model.get()));
    const Survey surveyed = survey(data.source(), taskKindOf(kept), run);
    planFiles(taskKindOf(kept), run);
    ExperimentResult result = scoreModel(kept, model.get().filename(), surveyed.source,
                                         run.job.part(0, 0.97, "Scoring"), settings.loading.pixelBudget());
    protocol.rank.applyTo(result.protocol.rank);
    addMethods(importedMethods(result), result);
    return deliver(result, surveyed.kind, run, run.job.part(0.97, 1, "Drawing"));
  }

  Answer execute(Run& run) const override {
    if (model) return scoreSavedModel(run);
    DataSource source = data.source();
    protocol.test.applyTo(source.testPath);
    const Survey surveyed = survey(source, data.taskKind(), run);
    Experiment experiment = settings.experimentOn(surveyed, run);
    protocol.applyTo(experiment);
    settings.check(experiment, surveyed.kind);
    planFiles(experiment.taskKind(), run);
    if (dryRun.given())
      return {{{"settings", experiment}, {"command", commandFor(experiment)}}, commandFor(experiment) + "\n"};

    const Corpus corpus =
        corpusFor(experiment, run.job.part(0, 0.2, "Reading"), nullptr, settings.loading.pixelBudget());
    std::vector<MethodResult> imported;
    if (imports.given()) imported = importedMethods(planExperiment(experiment, corpus).result);
    const Job work = run.job.part(0.2, featureMap.given() ? 0.8 : 1);
    ExperimentResult result = runExperiment(experiment, corpus, work.part(0, 0.96, "Evaluating"));
    if (imports.given()) addMethods(std::move(imported), result);
    Answer answer = deliver(result, surveyed.kind, run, work.part(0.96, 1, "Drawing"));
    for (std::size_t method = 0; featureMap.given() && method < experiment.methods.size(); ++method) {
      const Job part = run.job.part(0.8, 1).step(method, experiment.methods.size(), "Mapping the features");
      const FeatureMap map = mapFeatures(experiment, int(method), corpus, part.part(0, 0.95));
      drawings.save([&] { return std::vector{figures::featureMapFigure(map)}; }, answer, run, part.part(0.95, 1));
    }
    return answer;
  }
};

}  // namespace

Subcommand evaluateCommand() {
  return {"evaluate", "Train and test methods on the same splits, and compare them",
          "textures --method mcmi,mmcmi:bits=12,lbp --folds 5 --report report.html", declare<Evaluate>};
}

}  // namespace lbpw::cli
