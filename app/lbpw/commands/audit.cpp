#include "core/analysis/audit.hpp"

#include <fmt/format.h>

#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/prediction_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/codecs/names.hpp"
#include "core/evaluation/runner.hpp"
#include "core/store/prediction_file.hpp"

namespace lbpw::cli {
namespace {

std::string suspectsText(const LabelAudit& audit) {
  constexpr std::size_t kMostListed = 50;
  const std::vector<std::string>& classes = audit.dataset.classes;
  const std::size_t doubtful = audit.doubtful();
  if (doubtful == 0) return fmt::format("None of the {} looks wrong.\n", countOf(audit.suspects.size(), "label"));
  TextTable table({"File", "Label", "Looks like", "Doubt", "Nearest sample"});
  for (const Suspect& suspect : std::span(audit.suspects).first(std::min(doubtful, kMostListed))) {
    table.add({suspect.sample.path, classes[suspect.sample.label], classes[suspect.suggested],
               percentText(suspect.score), suspect.nearest.empty() ? "" : suspect.nearest.front().path});
  }
  return fmt::format("Of {}, a model that has not seen the sample disagrees with {}. The most doubtful:\n\n{}{}",
                     countOf(audit.suspects.size(), "label"), doubtful, table.text(),
                     doubtful > kMostListed ? "\n--json and -o list them all.\n" : "");
}

Answer runAudit(const ParsedArguments& given, const Job& job) {
  const Survey data = survey(sourceFrom(given), job);
  if (given.has("--output")) {
    requireWritableFile(given.text("--output"));
    overwriteGuard(data)(given.text("--output"));
  }
  const Experiment experiment = oneMethodFrom(given, data);
  const Corpus corpus = corpusFor(experiment, job.part(0, 0.2, "Reading"), nullptr, pixelBudgetFrom(given));
  const LabelAudit audit = auditLabels(experiment, corpus, job.part(0.2, 1));

  const std::vector<std::string>& classes = audit.dataset.classes;
  Answer answer{{{"doubtful", audit.doubtful()}}, suspectsText(audit)};
  for (const Suspect& suspect : audit.suspects) {
    Json entry{{"path", suspect.sample.path.native()},
               {"label", classes[suspect.sample.label]},
               {"suggested", classes[suspect.suggested]},
               {"score", suspect.score}};
    if (const cv::Rect& box = suspect.sample.region.box; !box.empty())
      entry["region"] = {box.x, box.y, box.width, box.height};
    if (suspect.doubtful()) entry["nearest"] = nearestJson(suspect.nearest, classes);
    answer.json["suspects"].push_back(std::move(entry));
  }
  reportProblems(audit.dataset.skipped, audit.dataset.warnings, answer);
  if (given.has("--output")) {
    saveSuspects(audit, given.text("--output"));
    answer.text += fmt::format("\nWrote the list {}\n", given.text("--output"));
  }
  return answer;
}

Answer runSuggest(const ParsedArguments& given, const Job& job) {
  const Model model = modelFrom(given);
  const Predictions found =
      suggestForLabelling(model, filesFrom(given, model, job), given.count("--count").value_or(20), job);
  Answer answer = predictionsAnswer(model, found.predictions, {});
  reportProblems(found.skipped, found.warnings, answer);
  if (found.predictions.empty()) {
    throw Error(fmt::format("There are no {} that this model can classify in {}.", pluralOf(model.kind()),
                            fmt::join(given.all("PATH"), ", ")));
  }
  answer.text = "Label these next, from the top. Beside each is the model's guess.\n\n" + answer.text;
  if (given.has("--output")) {
    savePredictions(model, found, given.text("--output"));
    answer.text += fmt::format("\nWrote the list {}\n", given.text("--output"));
  }
  return answer;
}

}  // namespace

Subcommand auditCommand() {
  return {"audit", "Rank the samples whose labels look wrong", "textures -o suspects.csv",
          oneMethodFlags({"Output", {{"-o,--output", "FILE.csv", "Write the whole ranking there"}}}), runAudit};
}

Subcommand suggestCommand() {
  return {"suggest",
          "Pick the unlabelled files that are most worth labelling",
          "textures.lbpm unlabelled --count 20",
          {filesFlags(), {"Suggestions", {{"--count", "N", "How many (20)"}}}},
          runSuggest};
}

}  // namespace lbpw::cli
