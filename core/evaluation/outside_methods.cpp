// `readOutsideMethods`: the inverse of `outcomesCsv`, for files that other programs and people wrote.

#include <cmath>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/text_table.hpp"
#include "core/dataset/name_matching.hpp"
#include "core/evaluation/outcome_files.hpp"

namespace lbpw {
namespace {

struct OutcomeColumns {
  static constexpr std::size_t kAbsent = -1;
  std::size_t method = kAbsent, trial = kAbsent, path = kAbsent, label = kAbsent, predicted = kAbsent;
  std::size_t confidence = kAbsent;
  std::vector<std::size_t> scores;  ///< Per class, or none.
};

OutcomeColumns outcomeColumnsOf(const TableRow& header, const std::vector<std::string>& classes) {
  OutcomeColumns columns;
  const std::map<std::string, std::size_t*> named = {
      {"method", &columns.method}, {"trial", &columns.trial},         {"path", &columns.path},
      {"label", &columns.label},   {"predicted", &columns.predicted}, {"confidence", &columns.confidence}};
  constexpr std::string_view kScore = "score_";
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    const std::string heading = lowerCased(header.cells[column]);
    std::size_t* place = named.contains(heading) ? named.at(heading) : nullptr;
    if (heading.starts_with(kScore)) {
      const std::optional<int> label = classNamed(classes, header.cells[column].substr(kScore.size()));
      if (!label) throw Error("the column {} names no class of this dataset.", header.cells[column]);
      columns.scores.resize(classes.size(), OutcomeColumns::kAbsent);
      place = &columns.scores[*label];
    }
    if (place != nullptr && std::exchange(*place, column) != OutcomeColumns::kAbsent) {
      throw Error("there are two columns called {}.", header.cells[column]);
    }
  }
  if (columns.path == OutcomeColumns::kAbsent || columns.predicted == OutcomeColumns::kAbsent) {
    throw Error("the columns path and predicted are needed, and it has {}.", someNames(header.cells));
  }
  if (const auto lack = std::ranges::find(columns.scores, OutcomeColumns::kAbsent); lack != columns.scores.end()) {
    throw Error("it has scores, but no column score_{}.", classes[lack - columns.scores.begin()]);
  }
  return columns;
}

std::vector<float> scoresIn(const TableRow& row, const OutcomeColumns& columns) {
  if (std::ranges::all_of(columns.scores, [&](std::size_t column) { return row.cell(column).empty(); })) return {};
  return mapped(columns.scores, [&](std::size_t column) {
    const std::optional<double> score = numberInCell(row.cell(column));
    if (!score) throw Error("the score \"{}\" is not a number.", row.cell(column));
    return float(*score);
  });
}

/// The header row and all below it, under whichever separator makes a header appear. Titles above it are dropped.
std::vector<TableRow> rowsFromOutcomeHeader(const std::filesystem::path& file) {
  const std::string text = readTextFile(file);
  for (const char separator : kCellSeparators) {
    std::vector<TableRow> rows = parseTable(text, separator);
    const auto header = std::ranges::find_if(rows, [](const TableRow& row) {
      return row.cells.size() > 1 && std::ranges::count(row.cells, "path", lowerCased) > 0;
    });
    rows.erase(rows.begin(), header);
    if (!rows.empty()) return rows;
  }
  return parseTable(text, ',');
}

/// Puts rows into their places in the splits.
class OutsideReader {
 public:
  OutsideReader(const ExperimentResult& result, OutcomeColumns columns, std::string usualName)
      : result_(result), columns_(std::move(columns)), usualName_(std::move(usualName)), samples_(result.dataset) {
    for (std::size_t trial = 0; trial < result.splits.size(); ++trial) {
      const std::vector<int>& test = result.splits[trial].test;
      for (std::size_t index = 0; index < test.size(); ++index) tests_[test[index]].emplace_back(trial, index);
    }
  }

  void read(const TableRow& row) {
    Outcome& outcome = placeOf(row);
    const int truth = result_.dataset.samples[outcome.sample].label;
    const std::vector<std::string>& classes = result_.dataset.classes;
    if (const std::string label = row.cell(columns_.label); !label.empty() && classNamed(classes, label) != truth) {
      throw Error("{} is of class '{}' here, not '{}'.", row.cell(columns_.path), classes[truth], label);
    }
    const std::optional<int> predicted = classNamed(classes, row.cell(columns_.predicted));
    if (!predicted) {
      throw Error("the prediction \"{}\" is none of the classes {}.", row.cell(columns_.predicted), someNames(classes));
    }
    outcome.predicted = *predicted;
    outcome.scores = scoresIn(row, columns_);
    const double confidence = numberInCell(row.cell(columns_.confidence)).value_or(0);
    if (outcome.scores.empty() && classes.size() == 2 && confidence >= 0.5 && confidence <= 1) {
      outcome.scores.assign(2, float(1 - confidence));
      outcome.scores[*predicted] = float(confidence);
    }
    outcome.rank = rankAmong(outcome.scores, *predicted, truth, int(classes.size()));
  }

  std::vector<MethodResult> finish() {
    for (MethodResult& method : methods_) {
      for (std::size_t trial = 0; trial < method.trials.size(); ++trial) {
        std::vector<Outcome>& outcomes = method.trials[trial].outcomes;
        if (const auto missing = std::ranges::find(outcomes, kUnread, &Outcome::rank); missing != outcomes.end()) {
          throw Error("'{}' has no prediction for {} of trial {}, such as {}.", method.name,
                      countOf(std::ranges::count(outcomes, kUnread, &Outcome::rank), "test sample"), trial + 1,
                      result_.dataset.samples[missing->sample].path.string());
        }
      }
      makeScoresShares(method);
    }
    return std::move(methods_);
  }

 private:
  static constexpr int kUnread = 0;

  MethodResult& methodNamed(const std::string& name) {
    const auto found = std::ranges::find(methods_, name, &MethodResult::name);
    if (found != methods_.end()) return *found;
    constexpr std::size_t kMostMethods = 100;
    if (methods_.size() == kMostMethods) throw Error("it names more than {} methods.", kMostMethods);
    MethodResult& method = methods_.emplace_back(MethodResult{.name = name, .title = name, .outside = true});
    for (const Split& split : result_.splits) {
      const auto unread = mapped(split.test, [](int sample) { return Outcome{sample, 0, kUnread}; });
      method.trials.push_back({unread, std::max(1, int(split.train.size()))});
    }
    return method;
  }

  /// From 0; none where the file leaves it open.
  std::optional<std::size_t> trialIn(const TableRow& row) const {
    const std::string cell = row.cell(columns_.trial);
    if (cell.empty()) return std::nullopt;
    const double trial = numberInCell(cell).value_or(0);
    if (trial < 1 || trial > double(result_.splits.size()) || trial != std::round(trial)) {
      throw Error("the trials count from 1 to {}, so there is no trial \"{}\".", result_.splits.size(), cell);
    }
    return std::size_t(trial) - 1;
  }

  Outcome& placeOf(const TableRow& row) {
    const std::string name = spellingOf(row.cell(columns_.method));
    MethodResult& method = methodNamed(name.empty() ? usualName_ : name);
    const std::string path = row.cell(columns_.path);
    const std::optional<std::size_t> wanted = trialIn(row);
    bool tested = false;
    for (const int sample : samples_.find(path)) {
      if (!wanted && tests_[sample].size() > 1) {
        throw Error("{} is tested in several trials, so the column trial must say which this is.", path);
      }
      for (const auto& [trial, index] : tests_[sample]) {
        if (wanted.value_or(trial) != trial) continue;
        tested = true;
        if (Outcome& outcome = method.trials[trial].outcomes[index]; outcome.rank == kUnread) return outcome;
      }
    }
    if (tested) throw Error("{} is predicted twice.", path);
    throw Error("{} is not a test sample{}. The predictions must be made on this run's splits.", path,
                wanted ? fmt::format(" of trial {}", *wanted + 1) : "");
  }

  /// Unless all of a method's scores are probabilities or percentages, they are taken for logits.
  static void makeScoresShares(MethodResult& method) {
    bool scored = true;
    bool shares = true;
    for (const TrialResult& trial : method.trials) {
      for (const Outcome& outcome : trial.outcomes) {
        scored &= !outcome.scores.empty();
        const double sum = totalOf(outcome.scores);
        shares &=
            scored && std::ranges::min(outcome.scores) >= 0 && (std::abs(sum - 1) < 0.1 || std::abs(sum - 100) < 10);
      }
    }
    for (TrialResult& trial : method.trials) {
      for (Outcome& outcome : trial.outcomes) {
        if (!scored) outcome.scores.clear();
        if (scored && !shares) {
          const float highest = std::ranges::max(outcome.scores);
          for (float& score : outcome.scores) score = std::exp(score - highest);
        }
        const double sum = totalOf(outcome.scores);
        if (std::abs(sum - 1) < 1e-5) continue;
        for (float& score : outcome.scores) score = float(score / sum);
      }
    }
  }

  const ExperimentResult& result_;
  OutcomeColumns columns_;
  std::string usualName_;
  SamplesByPath samples_;
  std::map<int, std::vector<std::pair<std::size_t, std::size_t>>> tests_;  ///< By sample: its trials and places there.
  std::vector<MethodResult> methods_;
};

}  // namespace

std::vector<MethodResult> readOutsideMethods(const std::filesystem::path& file, const ExperimentResult& result) {
  if (result.dataset.task != TaskKind::Classify) throw Error("Only the predictions of a classifier can be imported.");
  if (result.splits.empty()) throw Error("This result does not hold one set of splits. Run it again to have them.");
  const std::vector<TableRow> rows = rowsFromOutcomeHeader(file);
  if (rows.size() < 2) throw Error("{} holds no predictions.", file.string());
  std::optional<OutsideReader> reader;
  for (const TableRow& row : rows) {
    try {
      if (reader) {
        reader->read(row);
      } else {
        reader.emplace(result, outcomeColumnsOf(row, result.dataset.classes), file.stem().string());
      }
    } catch (const Error& cause) {
      refuseLine(file, row.line, cause.what());
    }
  }
  return prefixingErrors(file.string() + ": ", [&] { return reader.value().finish(); });
}

}  // namespace lbpw
