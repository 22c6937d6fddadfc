#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/evaluation/study.hpp"

namespace lbpw::cli {

/// How `evaluate` and `run` print their results.
struct ResultFlags : FlagGroup {
  explicit ResultFlags(CLI::App& app) : FlagGroup(app, "Output") {}

  Flag perClass{*this, {"--per-class", "", "Print every class's figures for every method"}};
  Flag timings{*this, {"--timings", "", "Put training and testing times in the JSON"}};

  /// Also tells of its warnings and skipped files.
  Answer answerFor(const ExperimentResult& result, MediaKind kind) const;
};

/// The table of methods by datasets and its ranks, after `datasets`, the answer for each dataset alone.
Answer studyAnswer(const StudyResult& study, const std::vector<Answer>& datasets);

}  // namespace lbpw::cli
