#include <fmt/format.h>

#include "app/lbpw/flags/space_flags.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/neighbours_json.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/io/names.hpp"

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
  const FigureOutput figures(given, WithReport::Yes, overwriteGuard(data));

  const Corpus corpus = Corpus::load(data.source, options, job.part(0, 0.3, "Reading"));
  const InformationStudy study = studyInformation(corpus, settings, job.part(0.3, 0.95, "Measuring"));

  Answer answer = studyAnswer(study, data.kind);
  reportProblems(study.skipped, corpus.dataset().warnings, answer);
  figures.save(study, answer, job.part(0.95, 1, "Drawing"));
  return answer;
}

}  // namespace

Subcommand studyCommand() {
  const FlagGroup study{"Study", {{"--trials", "N", "Random subsets of the candidates (100)"}}};
  return {"mi-study",
          "Compare MCMI's and MmCMI's approximations with the true information",
          "textures --trials 200 --figures figures",
          {dataFlags(), study, spaceFlags(), loadingFlags(), figureFlags(WithReport::Yes)},
          runStudy};
}

}  // namespace lbpw::cli
