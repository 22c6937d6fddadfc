#include <fmt/format.h>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/study_output.hpp"
#include "core/store/project_run.hpp"
#include "ui/figures/draw/colours.hpp"
#include "ui/figures/plots/information_figures.hpp"

namespace lbpw::cli {
namespace {

struct RunProject : Command {
  using Command::Command;

  FlagGroup own{app, "Project"};
  PathOption file{own, {"PROJECT", "", "A project, from the window or from evaluate --project", true}};
  Flag fresh{own, {"--fresh", "", "Measure everything again, also where data and settings are unchanged"}};
  Flag stored{own, {"--stored", "", "Measure nothing and read no dataset: show the results as they are stored"}};
  PathOption saveAs{own,
                    {"--project", "FILE.lbpw", "Save the project with its new results (PROJECT, if it is unfinished)"}};
  Option<std::size_t> budget{
      own, {"--pixel-budget", "SIZE", "Memory for decoded pixels (the project's, or 2G)"}, sizeIn};
  ResultFlags output{app};
  ReportFlags drawings{app};

  using KindsOfData = std::map<std::filesystem::path, MediaKind>;

  static int numberOf(const Project& project, std::size_t result) {
    return result < project.runNumbers.size() ? project.runNumbers[result] : int(result) + 1;
  }

  static void requireDatasets(const std::vector<Study>& studies, Run& run) {
    for (const Study& study : studies) {
      for (const Experiment& experiment : study.experiments) {
        if (std::error_code missing; !experiment.data.path.empty() && !exists(experiment.data.path, missing)) {
          throw Error(
              "The dataset {} is not there. Put it back, locate it in the window, or draw the stored results "
              "(--stored).",
              experiment.data.path.string());
        }
        run.files.reads(experiment.data);
      }
    }
  }

  KindsOfData measure(Project& project, const std::filesystem::path& target, Run& run) const {
    const std::vector<Study> studies = studiesToRun(project);
    const auto keysOf = [](const ExperimentResult& result) { return mapped(result.methods, &MethodResult::key); };
    const auto before = mapped(project.results, keysOf);
    KindsOfData kinds;
    ProjectRunOptions options{fresh.given(), budget.value_or(project.pixelBudget.value_or(kDefaultPixelBudget))};
    options.withPainting = project.painting != Painting();
    if (!target.empty()) options.save = [&](const Project& grown) { saveProject(grown, target, run.overwrite); };
    options.onCorpus = [&](const Experiment& experiment, const Corpus& corpus) {
      run.files.reads(corpus.dataset());
      kinds[experiment.data.path] = corpus.kind();
    };
    for (std::size_t index = 0; index < studies.size(); ++index) {
      if (studies[index].experiments.size() > 1 && project.studies.empty()) addStudy(project, studies[index]);
      runInProject(project, studies[index], options, run.job.part(0, 0.9).step(index, studies.size()));
    }
    for (std::size_t index = 0; index < before.size(); ++index) {
      if (before[index].empty() || before[index].front() == 0 ||
          before[index].front() == keysOf(project.results[index]).front())
        continue;
      warn(fmt::format("Run {} was measured again, as its data or this program has changed.{}",
                       numberOf(project, index),
                       target.empty() ? " The project keeps the earlier result; --project saves the new one." : ""));
    }
    return kinds;
  }

  /// The JSON of the last study, or else of the last run, is also at the top, as `evaluate` has it.
  Answer answerFor(const Project& project, KindsOfData kinds) const {
    Answer answer;
    Json runs = Json::array(), studies = Json::array();
    const EarlierResults results = sharedResults(project.results);
    std::map<const ExperimentResult*, Answer> answers;
    for (std::size_t index = 0; index < results.size(); ++index) {
      const ExperimentResult& result = *results[index];
      if (result.methods.empty()) continue;
      const Answer one = output.answerFor(result, kinds[result.experiment.data.path]);
      const std::string name =
          result.name.empty() ? datasetNames(std::vector{result.experiment.data}).front() : result.name;
      answer.text += fmt::format("== Run {}: {}{} ==\n{}\n", numberOf(project, index), name,
                                 result.finished ? "" : ", unfinished", one.text);
      answer.json = answers[&result].json = one.json;
      runs.emplace_back(one.json).update(
          {{"run", numberOf(project, index)}, {"name", name}, {"finished", result.finished}});
    }
    for (const Study& study : project.studies) {
      const StudyResult summary = summariseStudy(study, results);
      const Answer one =
          studyAnswer(summary, mapped(summary.results, [&](const auto& result) { return answers[result.get()]; }));
      answer.text += one.text;
      studies.push_back(answer.json = one.json);
    }
    answer.json.update({{"runs", runs}, {"studies", studies}});
    return answer;
  }

  Answer execute(Run& run) const override {
    refuseTogether(stored, {{&fresh, &saveAs, &budget}});
    Project project = loadProject(file.get());
    if (stored.given() && project.results.empty() && !project.study)
      throw Error("{} holds no results. Leave out --stored to measure them.", file.get().string());
    const std::filesystem::path target = saveAs.value_or(stored.given() || isFinished(project) ? "" : file.get());
    protectInputs(project, run.files);
    if (!stored.given()) requireDatasets(studiesToRun(project), run);
    if (!target.empty()) run.files.writes(target, OutputKind::Project);
    if (std::error_code missing; !equivalent(target, file.get(), missing)) run.files.reads(file.get());
    drawings.plan(run);

    Answer answer = answerFor(project, stored.given() ? KindsOfData() : measure(project, target, run));
    figures::setMethodOrder(project.methodOrder);
    figures::Report content{.results = project.results,
                            .study = project.study,
                            .runNumbers = project.runNumbers,
                            .styling = project.styling,
                            .studies = project.studies};
    if (project.accuracyStudy.found)
      content.onScreen.push_back(figures::accuracyStudyFigure(*project.accuracyStudy.found));
    drawings.saveAll(content, answer, run, run.job.part(0.9, 1, "Drawing"));
    if (!target.empty()) {
      answer.json["project"] = target.string();
      answer.text += fmt::format("\nWrote the project {}\n", target.string());
    }
    return answer;
  }
};

}  // namespace

Subcommand runCommand() {
  return {"run", "Run a project's experiments again, and rebuild its figures and tables",
          "paper.lbpw --figures figures", declare<RunProject>};
}

}  // namespace lbpw::cli
