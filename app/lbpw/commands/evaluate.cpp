#include <fmt/format.h>

#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/flags/protocol_flags.hpp"
#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/study_output.hpp"
#include "core/base/atomic_file.hpp"
#include "core/evaluation/model_scoring.hpp"
#include "core/evaluation/outcome_files.hpp"
#include "core/evaluation/runner.hpp"
#include "core/store/model_file.hpp"
#include "core/store/project_run.hpp"
#include "core/tasks/settings_json.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/plots/result_figures.hpp"

namespace lbpw::cli {
namespace {

struct Evaluate : Command {
  using Command::Command;

  TaskDataFlags data{app};
  Repeated<std::filesystem::path> moreData{data,
                                           {"MORE", "", "Further datasets: one study, with ranks over all of them"}};
  ExperimentFlags settings{app, "Methods to compare, with commas between (mcmi,mmcmi)"};
  FlagGroup outside{app, "Methods from elsewhere"};
  Repeated<std::filesystem::path> imports{
      outside, {"--import", "FILE.csv", "Add another program's predictions on the same splits"}};
  PathOption model{outside, {"--model", "MODEL", "Test this saved model on DATA, and train nothing"}};
  PathOption network{outside, kNetworkFlag};
  ProtocolFlags protocol{app};
  StudyFlags study{app};
  ResultFlags output{app};
  PathOption projectFile{
      output, {"--project", "FILE.lbpw", "Keep the results in this project as they come, and reuse those that it has"}};
  Flag fresh{output, {"--fresh", "", "Reuse nothing from the project, or from a run that was stopped"}};
  PathOption predictions{output, {"--predictions", "FILE.csv", "Write every test outcome, with its scores"}};
  PathOption splits{output, {"--splits", "FILE.csv", "Write every trial's training and test samples"}};
  Flag featureMap{output, {"--feature-map", "", "Add a two-dimensional map of each method's features to the figures"}};
  Flag dryRun{output, {"--dry-run", "", "Check the flags and print the experiment, without running it"}};
  ReportFlags drawings{app};

  /// Of several datasets, each has a file of its own.
  static std::filesystem::path fileFor(const PathOption& flag, const std::vector<std::string>& names,
                                       std::size_t index) {
    std::filesystem::path file = flag.get();
    if (names.size() == 1) return file;
    std::string name = names[index];
    std::ranges::replace(name, '/', '-');
    return file.replace_filename(file.stem().string() + '-' + name + file.extension().string());
  }

  void planFiles(TaskKind task, const std::vector<std::string>& names, Run& run) const {
    if (task != TaskKind::Classify) refuseForTask(task, {{&imports, &featureMap}});
    if (featureMap.given() && !drawings.folder) throw UsageError("--feature-map needs --figures DIR.");
    for (const std::filesystem::path& file : imports) run.files.reads(file);
    drawings.plan(run);
    for (const PathOption* flag : {&predictions, &splits}) {
      for (std::size_t index = 0; flag->given() && index < names.size(); ++index)
        run.files.writes(fileFor(*flag, names, index));
    }
  }

  std::vector<MethodResult> importedMethods(const ExperimentResult& planned) const {
    std::vector<MethodResult> methods;
    for (const std::filesystem::path& file : imports)
      std::ranges::move(readOutsideMethods(file, planned), std::back_inserter(methods));
    return methods;
  }

  /// Prints and writes the results of one dataset or of several, which `planFiles` has prepared for.
  Answer deliver(std::vector<ExperimentResult> results, const std::vector<Survey>& surveys, Run& run,
                 const Job& job) const {
    const std::vector<std::string> names = datasetNames(mapped(surveys, &Survey::source));
    std::vector<Answer> answers;
    for (std::size_t index = 0; index < results.size(); ++index) {
      Answer& answer = answers.emplace_back(output.answerFor(results[index], surveys[index].kind));
      for (const auto& [flag, csv] : {std::pair(&predictions, &outcomesCsv), std::pair(&splits, &splitsCsv)}) {
        if (!flag->given()) continue;
        const std::filesystem::path file = fileFor(*flag, names, index);
        makeFolder(absolute(file).parent_path());
        writeAtomically(file, csv(results[index]));
        answer.json[flag->name().substr(2)] = file.string();
        answer.text += fmt::format("\nWrote the {} {}\n", flag->name().substr(2), file.string());
      }
    }
    if (results.size() == 1) {
      Answer& answer = answers.front();
      drawings.save([&] { return figures::figuresOf(results.front()); }, answer, run, job);
      for (const figures::Figure& table :
           drawings.folder ? figures::tablesOf(sharedResults(results).front()) : std::vector<figures::Figure>()) {
        if (table.isTable()) drawings.saveTable(table.id(), table.table(), answer, run);
      }
      if (drawings.report) drawings.saveReport({.results = std::move(results)}, answer, job);
      return answer;
    }
    const Study whole{mapped(results, &ExperimentResult::experiment)};
    Answer answer = studyAnswer(summariseStudy(whole, sharedResults(results)), answers);
    drawings.saveAll({.results = std::move(results), .studies = {whole}}, answer, run, job);
    return answer;
  }

  std::vector<Survey> surveyAll(const AnyModel* kept, Run& run) const {
    if (moreData.given())
      refuseAny({{&protocol.test, &imports, &data.corrections}}, "is for one dataset, and there are several.");
    std::vector<std::filesystem::path> paths = moreData;
    paths.insert(paths.begin(), data.path.get());
    return mapped(paths, [&](const std::filesystem::path& path) {
      DataSource source = data.source();
      source.path = path;
      protocol.test.applyTo(source.testPath);
      return kept ? survey(sourceFor(*kept, source), taskKindOf(*kept), run)
                  : survey(source, data.taskKind(source), run);
    });
  }

  Answer scoreSavedModel(Run& run) const {
    refuseTogether(model, settings.settings());
    refuseTogether(
        model, {protocol.flagsBut({&protocol.rank}), study.flagsBut(), {&dryRun, &featureMap, &projectFile, &fresh}});
    const AnyModel kept = modelIn(model, network, data.task);
    protectTrainingFiles(kept, run.files.reads(model.get()));
    const std::vector<Survey> surveys = surveyAll(&kept, run);
    planFiles(taskKindOf(kept), datasetNames(mapped(surveys, &Survey::source)), run);
    std::vector<ExperimentResult> results;
    for (const Survey& surveyed : surveys) {
      const Job own = run.job.part(0, 0.97, "Scoring").step(results.size(), surveys.size());
      ExperimentResult& result = results.emplace_back(
          scoreModel(kept, model.get().filename().string(), surveyed.source, own, settings.loading.pixelBudget()));
      protocol.rank.applyTo(result.protocol.rank);
      addMethods(importedMethods(result), result);
    }
    return deliver(std::move(results), surveys, run, run.job.part(0.97, 1, "Drawing"));
  }

  Experiment experimentOn(const Survey& surveyed, Run& run) const {
    Experiment experiment = settings.experimentOn(surveyed, run);
    // An ablation starts from one method, and not from all the usual ones.
    if (study.ablations.given() && !settings.methods.methods.given())
      experiment.methods = {study.reference.value_or(experiment.methods.front())};
    protocol.applyTo(experiment);
    study.applyTo(experiment);
    return experiment;
  }

  /// What the run goes on from: the user's project, or what an earlier run of the same study left behind.
  Project startingPoint(const Study& whole, const std::filesystem::path& checkpoint, Run& run) const {
    Project project{withAbsolutePaths(whole.experiments.front())};
    std::error_code missing;
    if (projectFile && magicOf(*projectFile) == kProjectMagic) project = loadProject(*projectFile);
    if (!fresh.given() && exists(checkpoint, missing)) {
      try {
        project = loadProject(checkpoint);
        printMessage("going on from where this run was stopped; --fresh starts anew.");
      } catch (const Error&) {
        remove(checkpoint, missing);
      }
    }
    addStudy(project, whole);
    if (projectFile) protectInputs(project, run.files);
    if (projectFile) run.files.writes(*projectFile, OutputKind::Project);
    return project;
  }

  void saveProgress(const Project& project, const std::filesystem::path& checkpoint, const Run& run) const {
    const std::filesystem::path file = projectFile.value_or(checkpoint);
    if (file.empty()) return;
    try {
      makeFolder(absolute(file).parent_path());
      saveProject(project, file, run.overwrite);
    } catch (const Error&) {
      if (projectFile) throw;  // Nobody asked for a checkpoint, so the run goes on without one.
    }
  }

  Answer execute(Run& run) const override {
    if (!model) refuseAny({{&network}}, kNetworkWithoutModel);
    if (model) return scoreSavedModel(run);
    const std::vector<Survey> surveys = surveyAll(nullptr, run);
    const Study whole{mapped(surveys, [&](const Survey& surveyed) { return experimentOn(surveyed, run); })};
    validate(whole);
    const std::vector<std::string> names = datasetNames(whole);
    for (std::size_t index = 0; index < surveys.size(); ++index) {
      const auto check = [&] { settings.check(whole.experiments[index], surveys[index].kind); };
      surveys.size() == 1 ? check() : prefixingErrors(names[index] + ": ", check);
    }
    const Experiment& first = whole.experiments.front();
    planFiles(first.taskKind(), names, run);
    const bool isLong = surveys.size() > 1 || !first.sweeps.empty() || first.reference;
    const std::filesystem::path checkpoint = isLong && !projectFile && !dryRun.given() ? checkpointOf(whole) : "";
    Project project = startingPoint(whole, checkpoint, run);
    if (dryRun.given()) return {{{"settings", first}, {"command", commandFor(whole)}}, commandFor(whole) + "\n"};

    std::vector<MethodResult> imported;
    std::vector<std::vector<FeatureMap>> maps;
    const auto onCorpus = [&](const Experiment& experiment, const Corpus& corpus) {
      if (imports.given()) imported = importedMethods(planExperiment(experiment, corpus).result);
      maps.emplace_back();
      for (int method = 0; featureMap.given() && method < int(experiment.methods.size()); ++method)
        maps.back().push_back(mapFeatures(experiment, method, corpus, run.job.quiet()));
    };
    const auto save = [&](const Project& grown) { saveProgress(grown, checkpoint, run); };
    if (projectFile) save(project);
    std::vector<ExperimentResult> results = runInProject(
        project, whole,
        {.fresh = fresh.given(), .pixelBudget = settings.loading.pixelBudget(), .save = save, .onCorpus = onCorpus},
        run.job.part(0, 0.96));
    if (imports.given()) {
      addMethods(std::move(imported), results.front());
      addResult(project, results.front());
      save(project);
    }

    const Job drawing = run.job.part(0.96, 1, "Drawing");
    Answer answer = deliver(std::move(results), surveys, run, drawing);
    std::vector<figures::Figure> mapFigures;
    for (std::size_t index = 0; index < maps.size(); ++index) {
      for (const figures::Figure& figure : mapped(maps[index], figures::featureMapFigure))
        mapFigures.push_back(
            maps.size() == 1 ? figure : figure.named(fmt::format("run-{}-{}", index + 1, figure.id()), figure.title()));
    }
    if (featureMap.given()) drawings.save([&] { return mapFigures; }, answer, run, drawing.quiet());
    if (projectFile) {
      answer.json["project"] = projectFile->string();
      answer.text += fmt::format("\nWrote the project {}\n", projectFile->string());
    }
    std::error_code missing;
    remove(checkpoint, missing);
    return answer;
  }
};

}  // namespace

Subcommand evaluateCommand() {
  return {"evaluate", "Train and test methods on the same splits of one or more datasets, and compare them",
          "textures --method mcmi,mmcmi:bits=12,lbp --folds 5 --report report.html", declare<Evaluate>};
}

}  // namespace lbpw::cli
