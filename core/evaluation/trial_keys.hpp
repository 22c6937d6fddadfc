#pragma once

#include "core/evaluation/runner.hpp"

namespace lbpw {

/// Names a method's trials by all that they depend on: the samples' pixels and targets, the splits, the settings, and
/// the contents of the files that the settings name. Trials of equal keys have equal outcomes, wherever the files lie.
class TrialKeys {
 public:
  TrialKeys(const ExperimentPlan& plan, const Job& job);

  /// `alone` comes from `aloneWith`, and can run.
  std::uint64_t of(const Experiment& alone);

 private:
  std::uint64_t ofColours();
  std::uint64_t ofFile(const std::filesystem::path& file);

  Corpus corpus_;
  Job job_;
  std::uint64_t data_ = 0;
  std::optional<std::uint64_t> colours_;
  std::map<std::filesystem::path, std::uint64_t> files_;
};

}  // namespace lbpw
