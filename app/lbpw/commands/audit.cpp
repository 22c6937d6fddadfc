#include <fmt/format.h>

#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/prediction_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/analysis/audit.hpp"
#include "core/base/atomic_file.hpp"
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
    table.add({suspect.sample.path.string(), classes[suspect.sample.label], classes[suspect.suggested],
               percentText(suspect.score), suspect.nearest.empty() ? "" : suspect.nearest.front().path.string()});
  }
  return fmt::format("Of {}, a model that has not seen the sample disagrees with {}. The most doubtful:\n\n{}{}",
                     countOf(audit.suspects.size(), "label"), doubtful, table.text(),
                     doubtful > kMostListed ? "\n--json and -o list them all.\n" : "");
}

struct Audit : Command {
  using Command::Command;

  DataFlags data{app};
  PathOption output{data, {"-o,--output", "FILE.csv", "Write the whole ranking there"}};
  ExperimentFlags settings{app, "The method (auto, or the preset's first)"};

  Answer execute(Run& run) const override {
    const Experiment experiment = settings.oneMethodOn(survey(data.source(), TaskKind::Classify, run), run);
    if (output) run.files.writes(*output);
    const Corpus corpus =
        corpusFor(experiment, run.job.part(0, 0.2, "Reading"), nullptr, settings.loading.pixelBudget());
    const LabelAudit audit = auditLabels(experiment, corpus, run.job.part(0.2, 1));
    const std::vector<std::string>& classes = audit.dataset.classes;
    Answer answer{{{"doubtful", audit.doubtful()}}, suspectsText(audit)};
    for (const Suspect& suspect : audit.suspects) {
      Json entry{{"path", suspect.sample.path.string()},
                 {"label", classes[suspect.sample.label]},
                 {"suggested", classes[suspect.suggested]},
                 {"score", suspect.score}};
      if (const cv::Rect& box = suspect.sample.region.box; !box.empty())
        entry["region"] = {box.x, box.y, box.width, box.height};
      if (suspect.doubtful()) entry["nearest"] = nearestJson(suspect.nearest, classes);
      answer.json["suspects"].push_back(std::move(entry));
    }
    reportProblems(audit.dataset.skipped, audit.dataset.warnings, answer);
    if (!output) return answer;
    writeAtomically(*output, suspectsCsv(audit));
    answer.text += fmt::format("\nWrote the list {}\n", output->string());
    return answer;
  }
};

struct Suggest : Command {
  using Command::Command;

  FilesFlags files{app, "Files, or folders to search"};
  Option<int> count{files, {"--count", "N", "How many to suggest (20)"}, countIn};

  Answer execute(Run& run) const override {
    const Model model = files.classifier(run);
    const Predictions found = suggestForLabelling(model, files.list(model, run), count.value_or(20), run.job);
    Answer answer = predictionsAnswer(model, found.predictions, {});
    files.finish(model, found, {}, answer);
    answer.text = "Label these next, from the top. Beside each is the model's guess.\n\n" + answer.text;
    if (files.output) answer.text += fmt::format("\nWrote the list {}\n", files.output->string());
    return answer;
  }
};

}  // namespace

Subcommand auditCommand() {
  return {"audit", "Rank the samples whose labels look wrong", "textures -o suspects.csv", declare<Audit>};
}

Subcommand suggestCommand() {
  return {"suggest", "Pick the unlabelled files that are most worth labelling", "textures.lbpm unlabelled --count 20",
          declare<Suggest>};
}

}  // namespace lbpw::cli
