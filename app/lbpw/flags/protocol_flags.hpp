#pragma once

#include "app/lbpw/flags/flags.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw::cli {

Sweep sweepIn(const std::string& text);

struct ProtocolFlags : FlagGroup {
  explicit ProtocolFlags(CLI::App& app)
      : FlagGroup(app, "Protocol (without any of these: the dataset's own split, else the preset's, else five folds)") {
  }

  Option<int> folds{*this, {"--folds", "K", "Stratified folds"}};
  Option<int> trainPerClass{
      *this, {"--train-per-class", "N", "Draw N training samples of each class at random"}, countIn};
  Option<double> trainShare{*this, {"--train-share", "S", "Draw this share of each class instead (0.5)"}, positiveIn};
  Option<std::optional<int>> testPerClass{
      *this,
      {"--test-per-class", "N|all", "Test on at most N of the rest of each class (all)"},
      orWord(countIn, "all")};
  Option<int> repeats{*this, {"--repeats", "R", "How many such draws (5)"}, countIn};
  PathOption test{*this, {"--test", "DATA", "Train on all of the first dataset and test on this one"}};
  Option<std::string> kind{*this, {"--protocol", "NAME", "leave-group-out, halves, given, folds, repeats or auto"}};
  Option<int> rank{*this, {"--rank", "K", "Also report how often the true class is among the best K"}, countIn};
  Repeated<Sweep> sweeps{
      *this,
      {"--sweep", "NAME[=V,V,...]", "Measure again while one varies: bits, train, rotation, noise, blur, gamma"},
      sweepIn};

  /// Throws where they ask for two protocols at once.
  void applyTo(Experiment& experiment) const;

 private:
  Protocol::Kind kindOver(Protocol::Kind usual) const;
};

}  // namespace lbpw::cli
