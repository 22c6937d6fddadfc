#include "app/lbpw/output/study_output.hpp"

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/result_output.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/tasks/task.hpp"
#include "ui/figures/plots/study_figures.hpp"

namespace lbpw::cli {

Answer ResultFlags::answerFor(const ExperimentResult& result, MediaKind kind) const {
  Answer answer{resultJson(result, timings.given()), resultText(result, kind, perClass.given())};
  reportProblems(result.dataset.skipped, result.dataset.warnings, answer);
  return answer;
}

Answer studyAnswer(const StudyResult& study, const std::vector<Answer>& datasets) {
  const TaskMetric& metric = taskOf(study.task).metrics.front();
  Answer answer{{{"task", nameOf(study.task)},
                 {"metric", metric.name},
                 {"ranks", Json::array()},
                 {"friedman", Json()},
                 {"verdict", study.verdict},
                 {"warnings", study.warnings}}};
  for (std::size_t index = 0; index < datasets.size(); ++index) {
    answer.json["datasets"].emplace_back(datasets[index].json)["name"] = study.datasets[index];
    if (!datasets[index].text.empty())
      answer.text += fmt::format("== {} ==\n{}\n", study.datasets[index], datasets[index].text);
  }
  answer.text += fmt::format("== All datasets ==\n{}, with 95% intervals:\n\n{}", metric.heading(),
                             tableText(figures::studyTable(study)));
  std::ranges::for_each(study.warnings, warn);
  if (!study.ranks) return answer;
  const RankTest& ranks = *study.ranks;
  for (std::size_t method = 0; method < study.methods.size(); ++method)
    answer.json["ranks"].push_back({{"method", study.methods[method].name}, {"mean_rank", ranks.meanRanks[method]}});
  answer.json["friedman"] = {{"statistic", ranks.statistic},
                             {"p_value", ranks.pValue},
                             {"datasets", ranks.datasets},
                             {"post_hoc", ranks.postHoc},
                             {"critical_difference", ranks.criticalDifference}};
  answer.text += "\n" + wrapped(study.verdict, 0);
  return answer;
}

}  // namespace lbpw::cli
