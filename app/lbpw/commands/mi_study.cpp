#include <fmt/format.h>

#include "app/lbpw/flags/space_flags.hpp"
#include "app/lbpw/output/accuracy_answer.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/neighbours_json.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/codecs/names.hpp"
#include "core/evaluation/preset.hpp"
#include "ui/figures/plots/information_figures.hpp"

namespace lbpw::cli {
namespace {

Answer studyAnswer(const InformationStudy& study, MediaKind kind) {
  Answer answer{{{"positive_interaction_share", study.positiveInteractionShare}}};
  double meanTrue = 0;
  for (const StudyTrial& trial : study.trials) {
    meanTrue += trial.trueInformation / double(study.trials.size());
    answer.json["trials"].push_back({{"neighbours", neighboursJson(trial.neighbours, kind)},
                                     {"true", trial.trueInformation},
                                     {"mcmi", trial.mcmi},
                                     {"mmcmi", trial.mmcmi}});
  }

  TextTable table({"Approximation", "Mean (bits)", "Below true by", "Subsets below", "Correlation", "95% interval"});
  for (const auto& [selector, fit] : {std::pair(Selector::Mcmi, study.mcmi), std::pair(Selector::Mmcmi, study.mmcmi)}) {
    const std::string& name = infoOf(selector).name;
    answer.json["correlation"][name] = fit.correlation ? Json(*fit.correlation) : Json();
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

Answer runStudy(const ParsedArguments& given, const Job& job) {
  LoadOptions options{.preprocessing = preprocessingFrom(given), .pixelBudget = pixelBudgetFrom(given)};
  const Survey data = survey(sourceFrom(given), job);
  StudySettings settings{.space = spaceFrom(given, data.kind), .seed = seedFrom(given)};
  options.keepColour = settings.space.neighbourhood.wide;
  settings.bits = given.count("--bits").value_or(kUsualBits);
  settings.trials = given.count("--trials").value_or(settings.trials);
  if (const std::optional<int> patch = given.count("--patch")) settings.patch = *patch - 1;
  const FigureOutput figures(given, WithReport::Yes, overwriteGuard(data));

  const Corpus corpus = Corpus::load(data.source, options, job.part(0, 0.3, "Reading"));
  std::optional<AccuracyStudy> tested;
  if (given.has("--accuracy"))
    tested = studyAccuracy(corpus, settings, defaultExperiment(data.kind, data.source).classifier, job.part(0.3, 0.7));
  const InformationStudy study = studyInformation(corpus, settings, job.part(tested ? 0.7 : 0.3, 0.95, "Measuring"));

  Answer answer = studyAnswer(study, data.kind);
  if (tested) addAccuracyStudy(*tested, data.kind, answer);
  reportProblems(study.skipped, corpus.dataset().warnings, answer);
  figures.save(study, answer, job.part(0.95, 1, "Drawing"));
  if (tested) figures.save({figures::accuracyStudyFigure(*tested)}, answer, job.quiet());
  return answer;
}

}  // namespace

Subcommand studyCommand() {
  const FlagGroup study{"Study",
                        {{"--trials", "N", "Random subsets of the candidates (100)"},
                         {"--patch", "N", "Measure patch N of the layout, and not all patches together"},
                         {"--accuracy", "", "Also set each criterion against held-out accuracy"}}};
  return {"mi-study",
          "Compare MCMI's and MmCMI's approximations with the true information",
          "textures --trials 200 --figures figures",
          {dataFlags(), study, spaceFlags(), loadingFlags(), figureFlags(WithReport::Yes)},
          runStudy};
}

}  // namespace lbpw::cli
