#pragma once

#include "app/lbpw/flags/flags.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw::cli {

Sweep sweepIn(const std::string& text);

inline const FlagText kTuneFlag{"--tune", "KEY=V,V,...",
                                "Choose a parameter's value by validation inside the training set, as --search does"};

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
  Option<int> repeats{
      *this, {"--repeats", "R", "How many such draws (5); with --folds, how often they are dealt anew"}, countIn};
  PathOption test{*this, {"--test", "DATA", "Train on all of the first dataset and test on this one"}};
  Option<std::string> kind{
      *this, {"--protocol", "NAME", "leave-group-out, halves, given, folds, repeated-folds, repeats or auto"}};
  Option<int> rank{*this, {"--rank", "K", "Also report how often the true class is among the best K"}, countIn};

  /// Throws where they ask for two protocols at once.
  void applyTo(Experiment& experiment) const;

 private:
  Protocol::Kind kindOver(Protocol::Kind usual) const;
};

/// Sweeps, tuning and ablations.
struct StudyFlags : FlagGroup {
  explicit StudyFlags(CLI::App& app)
      : FlagGroup(app,
                  "Study (a KEY is a method's parameter, or classifier.kind, .cost, .gamma, .pca, .neighbours...)") {}

  Repeated<Sweep> sweeps{
      *this,
      {"--sweep", "KEY[=V,V,...]", "Measure again while KEY varies; also train, rotation, noise, blur, gamma"},
      sweepIn};
  Flag cross{*this, {"--cross", "", "Measure every pair of two sweeps' values, for a heat map"}};
  Repeated<Sweep> tunings{*this, kTuneFlag, sweepIn};
  Option<MethodSpec> reference{*this,
                               {"--reference", "METHOD", "An ablation: test each other method against this one alone"},
                               MethodSpec::parse};
  Repeated<Sweep> ablations{
      *this,
      {"--ablate", "KEY=V,V,...", "Add the reference, or else the first method, with each of these values"},
      sweepIn};

  void applyTo(Experiment& experiment) const;
};

}  // namespace lbpw::cli
