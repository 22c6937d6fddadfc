#include <fmt/ranges.h>

#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/flags/space_flags.hpp"
#include "app/lbpw/output/neighbours_json.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/codecs/names.hpp"
#include "core/evaluation/preset.hpp"
#include "core/tasks/regress/binned_corpus.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/plots/information_figures.hpp"

namespace lbpw::cli {
namespace {

Answer studyAnswer(const InformationStudy& study, MediaKind kind) {
  Answer answer{{{"positive_interaction_share", study.positiveInteractionShare}}};
  double meanTrue = 0;
  const auto trialJson = [&](const StudyTrial& trial) {
    return Json{{"neighbours", neighboursJson(trial.neighbours, kind)},
                {"true", trial.trueInformation},
                {"mcmi", trial.mcmi},
                {"mmcmi", trial.mmcmi}};
  };
  for (const StudyTrial& trial : study.trials) {
    meanTrue += trial.trueInformation / double(study.trials.size());
    answer.json["trials"].push_back(trialJson(trial));
  }
  answer.json["learned"] = {{"mcmi", trialJson(study.learned.at(0))}, {"mmcmi", trialJson(study.learned.at(1))}};

  TextTable table({"Approximation", "Mean (bits)", "Below true by", "Subsets below", "Correlation", "95% interval"});
  for (const auto& [selector, fit] : {std::pair(Selector::Mcmi, study.mcmi), std::pair(Selector::Mmcmi, study.mmcmi)}) {
    const std::string& name = infoOf(selector).name;
    answer.json["correlation"][name] = valueOrNull(fit.correlation);
    answer.json["correlation_interval"][name] = fit.correlation ? Json{fit.interval.low, fit.interval.high} : Json();
    answer.json["mean_gap"][name] = fit.meanGap;
    answer.json["share_below"][name] = fit.shareBelow;
    table.add({infoOf(selector).title, bitsText(meanTrue - fit.meanGap), bitsText(fit.meanGap),
               percentText(fit.shareBelow), fit.correlation ? fmt::format("{:.2f}", *fit.correlation) : "-",
               fit.correlation ? fmt::format("{:.2f} to {:.2f}", fit.interval.low, fit.interval.high) : "-"});
  }
  answer.text = fmt::format(
      "{} of {} neighbours, on 80% of each class. Their mean true information is {} bits.\n\n{}\n"
      "{} of all pairs of candidates say more about the class together than apart.\n",
      countOf(study.trials.size(), "random subset"), study.settings.bits, bitsText(meanTrue), table.text(),
      percentText(study.positiveInteractionShare));
  return answer;
}

/// Adds the study under "accuracy", and its correlations as a table.
void addAccuracyStudy(const AccuracyStudy& study, MediaKind kind, Answer& answer) {
  Json& json = answer.json["accuracy"] = {{"classifier", infoOf(study.classifier.kind).name},
                                          {"training_samples", study.trainingSamples},
                                          {"held_out_samples", study.heldOutSamples}};
  std::vector<std::string> accuracies;
  double meanOfRandom = 0;
  for (const JudgedStructure& judged : study.structures) {
    Json entry = {{"title", judged.title.empty() ? "Random" : judged.title},
                  {"neighbours", neighboursJson(judged.structure, kind)},
                  {"accuracy", judged.accuracy}};
    if (study.settings.space.neighbourhood.wide) entry["tests"] = testsJson(judged.structure, study.settings.space);
    for (int predictor = 0; predictor < kPredictorCount; ++predictor)
      entry["bits"][infoOf(Predictor(predictor)).name] = judged.bits.at(predictor);
    json["structures"].push_back(std::move(entry));
    if (judged.title.empty()) {
      meanOfRandom += judged.accuracy / study.settings.trials;
    } else {
      accuracies.push_back(judged.title + ' ' + percentText(judged.accuracy));
    }
  }

  TextTable table({"Criterion", "Rank correlation", "95% interval"});
  for (int predictor = 0; predictor < kPredictorCount; ++predictor) {
    const auto& [name, title] = infoOf(Predictor(predictor));
    const auto& [value, interval] = study.correlations.at(predictor);
    json["rank_correlation"][name] = valueOrNull(value);
    json["rank_correlation_interval"][name] = value ? Json{interval.low, interval.high} : Json();
    table.add({title, value ? fixedText(*value, 2) : "-",
               value ? fixedText(interval.low, 2) + " to " + fixedText(interval.high, 2) : "-"});
  }
  answer.text += fmt::format(
      "\nEach criterion on {} training samples, against the accuracy of the {} on {} others:\n\n{}\n"
      "The random subsets reach {} on average; {}.\n",
      study.trainingSamples, infoOf(study.classifier.kind).title, study.heldOutSamples, table.text(),
      percentText(meanOfRandom), fmt::join(accuracies, ", "));
}

struct MiStudy : Command {
  using Command::Command;

  DataFlags data{app};
  FlagGroup own{app, "Study"};
  Option<int> trials{own, {"--trials", "N", "Random subsets of the candidates (100)"}, countIn};
  Option<int> patch{own, {"--patch", "N", "Measure patch N of the layout, and not all patches together"}, countIn};
  Flag accuracy{own, {"--accuracy", "", "Also compare each criterion with held-out accuracy"}};
  SpaceFlags shape{app};
  LoadingFlags loading{app};
  ReportFlags drawings{app};

  Answer execute(Run& run) const override {
    const Job& job = run.job;
    const Survey surveyed = survey(data.source(), sampleTaskOf(data.source()), run);
    StudySettings settings{.space = shape.spaceFor(surveyed), .bits = shape.bitCount(), .seed = run.seed.value_or(1)};
    trials.applyTo(settings.trials);
    if (patch) settings.patch = *patch - 1;
    drawings.plan(run);

    const Corpus corpus = binnedCorpus(Corpus::load(
        surveyed.source,
        {loading.over(), settings.space.neighbourhood.wide, loading.pixelBudget(), true, surveyed.dataset.task},
        job.part(0, 0.3, "Reading")));
    std::optional<AccuracyStudy> tested;
    if (accuracy.given())
      tested = studyAccuracy(corpus, settings, defaultExperiment(surveyed.kind, {}).classifier, job.part(0.3, 0.7));
    const InformationStudy study = studyInformation(corpus, settings, job.part(tested ? 0.7 : 0.3, 0.95, "Measuring"));

    Answer answer = studyAnswer(study, surveyed.kind);
    if (tested) addAccuracyStudy(*tested, surveyed.kind, answer);
    reportProblems(study.skipped, corpus.dataset().warnings, answer);
    const auto draw = [&] {
      std::vector<figures::Figure> all = figures::figuresOf(study);
      if (tested) all.push_back(figures::accuracyStudyFigure(*tested));
      return all;
    };
    drawings.save(draw, answer, run, job.part(0.95, 1, "Drawing"));
    drawings.saveReport({.study = study}, answer, job.quiet());
    return answer;
  }
};

}  // namespace

Subcommand studyCommand() {
  return {"mi-study", "Compare MCMI's and MmCMI's approximations with the true information",
          "textures --trials 200 --figures figures", declare<MiStudy>};
}

}  // namespace lbpw::cli
