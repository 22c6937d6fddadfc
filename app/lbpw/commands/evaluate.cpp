#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/flags/protocol_flags.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/result_output.hpp"
#include "core/evaluation/preset.hpp"
#include "core/evaluation/runner.hpp"
#include "core/model/settings_json.hpp"
#include "ui/figures/export/command.hpp"

namespace lbpw::cli {
namespace {

Answer runEvaluate(const ParsedArguments& given, const Job& job) {
  DataSource source = sourceFrom(given);
  source.testPath = given.text("--test");
  const Survey data = survey(source, job);
  Experiment experiment = experimentFrom(given, data);
  experiment.protocol = protocolFrom(given, experiment.protocol);
  if (given.has("--sweep")) experiment.sweeps = sweepsFrom(given);
  checkMethods(given, experiment, data.kind);
  const std::size_t pixelBudget = pixelBudgetFrom(given);
  const FigureOutput figures(given, WithReport::Yes, overwriteGuard(data));
  if (given.has("--dry-run")) {
    return {{{"settings", experiment}, {"command", commandFor(experiment)}}, commandFor(experiment) + "\n"};
  }

  const Corpus corpus = corpusFor(experiment, job.part(0, 0.2, "Reading"), nullptr, pixelBudget);
  const ExperimentResult result = runExperiment(experiment, corpus, job.part(0.2, 0.97, "Evaluating"));

  Answer answer{resultJson(result, given.has("--timings")), resultText(result, data.kind, given.has("--per-class"))};
  reportProblems(result.dataset.skipped, result.dataset.warnings, answer);
  figures.save(result, answer, job.part(0.97, 1, "Drawing"));
  return answer;
}

}  // namespace

Subcommand evaluateCommand() {
  const FlagGroup output{"Output",
                         {{"--per-class", "", "Also print each class's recall and precision"},
                          {"--timings", "", "Put training and testing times in the JSON"},
                          {"--dry-run", "", "Check the flags and print the experiment, without running it"}}};
  return {"evaluate",
          "Train and test methods on the same splits, and compare them",
          "textures --method mcmi,mmcmi:bits=12,lbp --folds 5 --report report.html",
          {dataFlags(), methodFlags("Methods to compare, with commas between (mcmi,mmcmi)"), protocolFlags(),
           classifierFlags(), loadingFlags(), output, figureFlags(WithReport::Yes)},
          runEvaluate};
}

}  // namespace lbpw::cli
