#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/flags/protocol_flags.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/output_paths.hpp"
#include "app/lbpw/output/result_output.hpp"
#include "core/base/atomic_file.hpp"
#include "core/evaluation/feature_map.hpp"
#include "core/evaluation/model_scoring.hpp"
#include "core/evaluation/outcome_files.hpp"
#include "core/evaluation/runner.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/settings_json.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/plots/feature_map_figure.hpp"

namespace lbpw::cli {
namespace {

/// The CSV files that the flags ask for.
class OutcomeOutput {
 public:
  /// Checks the paths now.
  OutcomeOutput(const ParsedArguments& given, const FigureOutput::InputGuard& guard)
      : predictions_(given.text("--predictions")), splits_(given.text("--splits")) {
    for (const std::filesystem::path& file : {predictions_, splits_}) {
      if (file.empty()) continue;
      requireWritableFile(file);
      guard(file);
    }
    if (!splits_.empty() && std::filesystem::weakly_canonical(absolute(splits_)) ==
                                std::filesystem::weakly_canonical(std::filesystem::current_path() / predictions_)) {
      throw UsageError("--predictions and --splits need a file each.");
    }
  }

  void save(const ExperimentResult& result, Answer& answer) const {
    for (const auto& [file, key, csv] :
         {std::tuple(predictions_, "predictions", &outcomesCsv), std::tuple(splits_, "splits", &splitsCsv)}) {
      if (file.empty()) continue;
      writeAtomically(file, csv(result));
      answer.json[key] = file.native();
      answer.text += fmt::format("\nWrote the {} {}\n", key, file.native());
    }
  }

 private:
  std::filesystem::path predictions_;
  std::filesystem::path splits_;
};

FlagGroup comparedMethodFlags() { return methodFlags("Methods to compare, with commas between (mcmi,mmcmi)"); }

/// Also protects the model and the imported files.
FigureOutput::InputGuard evaluationGuard(const ParsedArguments& given, const Survey& data) {
  return [&given, guard = overwriteGuard(data)](const std::filesystem::path& file) {
    guard(file);
    for (const char* flag : {"--import", "--model"}) {
      for (const std::string& input : given.all(flag)) requireDistinct(file, input);
    }
  };
}

std::vector<MethodResult> importedMethods(const ParsedArguments& given, const ExperimentResult& planned) {
  std::vector<MethodResult> methods;
  for (const std::string& file : given.all("--import"))
    std::ranges::move(readOutsideMethods(file, planned), std::back_inserter(methods));
  return methods;
}

Answer answerFor(const ParsedArguments& given, const ExperimentResult& result, MediaKind kind) {
  Answer answer{resultJson(result, given.has("--timings")), resultText(result, kind, given.has("--per-class"))};
  reportProblems(result.dataset.skipped, result.dataset.warnings, answer);
  return answer;
}

ExperimentResult scoreSavedModel(const ParsedArguments& given, const DataSource& data, const Job& job) {
  given.refuseTogether("--model", {"--dry-run", "--feature-map"});
  for (const FlagGroup& group : {comparedMethodFlags(), protocolFlags(), classifierFlags(), loadingFlags()}) {
    for (const Flag& flag : group.flags) {
      if (flag.name != "--rank" && flag.name != "--pixel-budget") given.refuseTogether("--model", {flag.name});
    }
  }
  const int rank = given.count("--rank").value_or(1);
  const std::filesystem::path file = given.text("--model");
  ExperimentResult result = scoreModel(loadModel(file), file.filename(), data, job);
  result.protocol.rank = rank;
  addMethods(importedMethods(given, result), result);
  return result;
}

Answer runEvaluate(const ParsedArguments& given, const Job& job) {
  DataSource source = sourceFrom(given);
  source.testPath = given.text("--test");
  const Survey data = survey(source, job);
  const FigureOutput figures(given, WithReport::Yes, evaluationGuard(given, data));
  const OutcomeOutput outcomes(given, evaluationGuard(given, data));
  const auto deliver = [&](const ExperimentResult& result, const Job& drawing) {
    Answer answer = answerFor(given, result, data.kind);
    outcomes.save(result, answer);
    figures.save(result, answer, drawing);
    return answer;
  };
  if (given.has("--model"))
    return deliver(scoreSavedModel(given, source, job.part(0, 0.97, "Scoring")), job.part(0.97, 1, "Drawing"));

  Experiment experiment = experimentFrom(given, data);
  experiment.protocol = protocolFrom(given, experiment.protocol);
  if (given.has("--sweep")) experiment.sweeps = sweepsFrom(given);
  checkMethods(given, experiment, data.kind);
  const std::size_t pixelBudget = pixelBudgetFrom(given);
  const bool mapped = given.has("--feature-map");
  if (mapped && !given.has("--figures")) throw UsageError("--feature-map needs --figures DIR.");
  if (given.has("--dry-run")) {
    return {{{"settings", experiment}, {"command", commandFor(experiment)}}, commandFor(experiment) + "\n"};
  }

  const Corpus corpus = corpusFor(experiment, job.part(0, 0.2, "Reading"), nullptr, pixelBudget);
  std::vector<MethodResult> imported;
  if (given.has("--import")) imported = importedMethods(given, planExperiment(experiment, corpus).result);
  const Job work = job.part(0.2, mapped ? 0.8 : 1);
  ExperimentResult result = runExperiment(experiment, corpus, work.part(0, 0.96, "Evaluating"));
  addMethods(std::move(imported), result);
  Answer answer = deliver(result, work.part(0.96, 1, "Drawing"));
  for (std::size_t method = 0; mapped && method < experiment.methods.size(); ++method) {
    const Job part = job.part(0.8, 1).step(method, experiment.methods.size(), "Mapping the features");
    const FeatureMap map = mapFeatures(experiment, int(method), corpus, part.part(0, 0.95));
    figures.save(std::vector{figures::featureMapFigure(map)}, answer, part.part(0.95, 1));
  }
  return answer;
}

}  // namespace

Subcommand evaluateCommand() {
  const FlagGroup outside{"Methods from elsewhere",
                          {{"--import", "FILE.csv", "Add another program's predictions on the same splits", true},
                           {"--model", "MODEL", "Test this saved model on DATA, and train nothing"}}};
  const FlagGroup output{"Output",
                         {{"--per-class", "", "Print every class's recall, precision and F1"},
                          {"--predictions", "FILE.csv", "Write every test outcome, with its scores"},
                          {"--splits", "FILE.csv", "Write every trial's training and test samples"},
                          {"--feature-map", "", "Add a two-dimensional map of each method's features to the figures"},
                          {"--timings", "", "Put training and testing times in the JSON"},
                          {"--dry-run", "", "Check the flags and print the experiment, without running it"}}};
  return {"evaluate",
          "Train and test methods on the same splits, and compare them",
          "textures --method mcmi,mmcmi:bits=12,lbp --folds 5 --report report.html",
          {dataFlags(), comparedMethodFlags(), outside, protocolFlags(), classifierFlags(), loadingFlags(), output,
           figureFlags(WithReport::Yes)},
          runEvaluate};
}

}  // namespace lbpw::cli
