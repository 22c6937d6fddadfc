#include "core/evaluation/study.hpp"

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

/// Its last `count` parts, with one spelling for one place.
std::string endOfPath(const std::filesystem::path& path, std::size_t count) {
  std::filesystem::path whole = absolute(path.empty() ? "." : path).lexically_normal();
  if (!whole.has_filename()) whole = whole.parent_path();
  std::vector<std::string> parts;
  for (const std::filesystem::path& part : whole.relative_path()) parts.push_back(part.string());
  return fmt::format("{}", fmt::join(std::span(parts).last(std::min(count, parts.size())), "/"));
}

std::string verdictOfRanks(const StudyResult& study, const RankTest& ranks) {
  const auto rankOf = [&](int method) { return ranks.meanRanks[method]; };
  const std::vector<int> all = indicesBelow(study.methods.size());
  const auto titlesOf = [&](const std::vector<int>& some) {
    return joinedWords(mapped(valuesAt(study.methods, some), &StudyResult::Row::title), "and");
  };
  const int best = std::ranges::min(all, {}, rankOf);
  const std::vector<int> leaders = filtered(all, [&](int method) { return rankOf(method) == rankOf(best); });
  std::string text =
      fmt::format("{} {} the best mean rank over {}, {:.2f}. ", titlesOf(leaders), leaders.size() > 1 ? "share" : "has",
                  countOf(ranks.datasets, "dataset"), rankOf(best));
  const std::string test = fmt::format("Friedman's χ² = {:.2f}, {}", ranks.statistic, pValueText(ranks.pValue));
  const int anchor = study.reference.value_or(best);
  const std::vector<int> apart = filtered(all, [&](int method) { return ranks.differ(method, anchor); });
  const std::string gap =
      fmt::format("the critical difference of {:.2f} ({})", ranks.criticalDifference, ranks.postHoc);
  if (!ranks.significant()) {
    text += fmt::format("The ranks are within noise ({}).", test);
  } else if (apart.empty()) {
    text += fmt::format("The ranks differ by more than noise explains ({}), but none lies further from {} than {}.",
                        test, titlesOf({anchor}), gap);
  } else {
    text += fmt::format("The ranks differ by more than noise explains ({}). {} {} further from {} than {}.", test,
                        titlesOf(apart), apart.size() > 1 ? "lie" : "lies", titlesOf({anchor}), gap);
  }
  constexpr int kEnoughDatasets = 10;
  return text +
         (ranks.datasets < kEnoughDatasets ? " With so few datasets the test is weak, and its p is approximate." : "");
}

void rankMethods(StudyResult& study) {
  const TaskMetric& metric = taskOf(study.task).metrics.front();
  std::vector<std::vector<double>> scores;
  std::vector<std::string> unranked;
  for (std::size_t dataset = 0; dataset < study.datasets.size(); ++dataset) {
    std::vector<double> row;
    for (const StudyResult::Row& method : study.methods) {
      if (const std::optional<double> value = method.cells[dataset].value) row.push_back(metric.merit(*value));
    }
    if (row.size() == study.methods.size()) scores.push_back(row);
    if (row.size() != study.methods.size()) unranked.push_back(study.datasets[dataset]);
  }
  if (study.methods.size() < 2) return;
  if (!unranked.empty())
    study.warnings.push_back(fmt::format("Not ranked, as a method has no result there: {}.", someNames(unranked)));
  if (scores.size() < 2) return;
  study.verdict = verdictOfRanks(study, study.ranks.emplace(testRanks(scores, study.reference.has_value())));
}

}  // namespace

Study studyOn(const Experiment& settings, const std::vector<DataSource>& datasets) {
  Study study;
  for (const DataSource& data : datasets) study.experiments.emplace_back(settings).data = data;
  return study;
}

std::vector<std::string> datasetNames(const std::vector<DataSource>& datasets) {
  constexpr std::size_t kWhole = SIZE_MAX;
  std::map<std::string, int> uses;
  return mapped(datasets, [&](const DataSource& data) {
    std::size_t parts = 1;
    const auto isMistakenFor = [&](const DataSource& other) {
      return endOfPath(other.path, parts) == endOfPath(data.path, parts) &&
             endOfPath(other.path, kWhole) != endOfPath(data.path, kWhole);
    };
    while (std::ranges::any_of(datasets, isMistakenFor)) ++parts;
    const std::string name = endOfPath(data.path, parts);
    const int use = ++uses[name];
    return use == 1 ? name : fmt::format("{} ({})", name, use);
  });
}

std::vector<std::string> datasetNames(const Study& study) {
  return datasetNames(mapped(study.experiments, &Experiment::data));
}

void validate(const Study& study) {
  if (study.experiments.empty()) throw Error("A study needs a dataset.");
  const Experiment& first = study.experiments.front();
  std::vector<DataSource> seen;
  for (const Experiment& experiment : study.experiments) {
    if (experiment.taskKind() != first.taskKind()) {
      throw Error("A study has one task, but {} is laid out for \"{}\" and {} for \"{}\".", first.data.path.string(),
                  nameOf(first.taskKind()), experiment.data.path.string(), nameOf(experiment.taskKind()));
    }
    DataSource data = experiment.data;
    data.path = endOfPath(data.path, SIZE_MAX);
    if (std::ranges::count(seen, data) > 0) throw Error("{} is in the study twice.", experiment.data.path.string());
    seen.push_back(data);
  }
}

void runStudy(const Study& study, const StudySink& sink, const Job& job, const EarlierResults& earlier,
              const CorpusSource& source) {
  validate(study);
  const std::vector<std::string> names = datasetNames(study);
  for (std::size_t dataset = 0; dataset < names.size(); ++dataset) {
    const Experiment& experiment = study.experiments[dataset];
    const std::string prefix = names.size() > 1 ? names[dataset] + ": " : "";
    const Job own = job.step(dataset, names.size());
    const Job reading = own.part(0, 0.2, prefix + "Reading");
    prefixingErrors(prefix, [&] {
      const Corpus corpus = source ? source(experiment, reading) : corpusFor(experiment, reading);
      const PartialResultSink onPartial = [&](const ExperimentResult& partial) { sink(dataset, partial); };
      sink(dataset, runExperiment(experiment, corpus, own.part(0.2, 1, prefix + "Evaluating"), onPartial, earlier));
    });
  }
}

StudyResult summariseStudy(const Study& study, const EarlierResults& results) {
  StudyResult summary{.task = study.experiments.at(0).taskKind(), .datasets = datasetNames(study)};
  const TaskMetric* metric = &taskOf(summary.task).metrics.front();
  std::map<std::uint64_t, std::string> fingerprints;
  for (std::size_t dataset = 0; dataset < summary.datasets.size(); ++dataset) {
    std::shared_ptr<const ExperimentResult>& own = summary.results.emplace_back();
    for (const auto& result : results) {
      if (result->experiment == study.experiments[dataset]) own = result;
    }
    if (!own) continue;
    if (const auto [first, isNew] = fingerprints.emplace(own->fingerprint, summary.datasets[dataset]);
        !isNew && !labelsPixels(summary.task)) {
      summary.warnings.push_back(fmt::format("{} holds the same samples as {}, so the ranks count them twice.",
                                             summary.datasets[dataset], first->second));
    }
    for (int index = 0; index < int(own->methods.size()); ++index) {
      const MethodResult& method = own->methods[index];
      const auto row =
          std::ranges::find(summary.methods, method.name, &StudyResult::Row::name) - summary.methods.begin();
      if (row == std::ssize(summary.methods))
        summary.methods.push_back(
            {method.name, method.title, std::vector(summary.datasets.size(), Measurement{metric})});
      summary.methods[row].cells[dataset] = method.measurements.front();
      if (own->reference == index) summary.reference = int(row);
    }
  }
  rankMethods(summary);
  return summary;
}

}  // namespace lbpw
