#pragma once

#include "core/evaluation/ranks.hpp"
#include "core/evaluation/runner.hpp"

namespace lbpw {

/// The same methods, for one task, on several datasets. Each dataset gives an ordinary `ExperimentResult`, which
/// belongs to the study because it has the same `experiment`.
struct Study {
  std::vector<Experiment> experiments;  ///< One for each dataset.
  bool operator==(const Study&) const = default;
};

Study studyOn(const Experiment& settings, const std::vector<DataSource>& datasets);

/// The last part of each path, with as many parts before it as tell the datasets apart.
std::vector<std::string> datasetNames(const std::vector<DataSource>& datasets);
std::vector<std::string> datasetNames(const Study& study);

/// Throws unless the datasets differ and share one task.
void validate(const Study& study);

/// Receives a dataset's result whenever it has grown, and once more when it is `finished`.
using StudySink = std::function<void(std::size_t dataset, const ExperimentResult&)>;
using CorpusSource = std::function<Corpus(const Experiment&, const Job&)>;

/// Runs one dataset after another, so that memory holds one corpus. To go on after a stop, pass what `sink` received
/// among `earlier`. Without a `source`, corpora come from `corpusFor`.
void runStudy(const Study& study, const StudySink& sink, const Job& job = {}, const EarlierResults& earlier = {},
              const CorpusSource& source = {});

/// A study's table of methods by datasets, as far as it is measured.
struct StudyResult {
  struct Row {
    std::string name;   ///< `MethodResult::name`.
    std::string title;  ///< As shown.
    /// The first metric on each dataset. It has no value where that is not measured.
    std::vector<Measurement> cells;
  };
  TaskKind task = TaskKind::Classify;
  std::vector<std::string> datasets;  ///< Their names.
  EarlierResults results;             ///< For each dataset; null where there is none yet.
  std::vector<Row> methods;
  std::optional<int> reference;  ///< The method that an ablation tests the others against.
  /// Over the datasets on which every method has a value. It takes two of them, and two methods.
  std::optional<RankTest> ranks;
  std::string verdict;  ///< A few plain sentences about `ranks`.
  std::vector<std::string> warnings;
};

/// Each dataset takes the last of `results` that has its experiment.
StudyResult summariseStudy(const Study& study, const EarlierResults& results);

}  // namespace lbpw
