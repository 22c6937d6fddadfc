#pragma once

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/flags/pixel_flags.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw::cli {

/// A comma inside a parameter's list of numbers does not start another method.
std::vector<MethodSpec> methodsIn(const std::string& text);
std::pair<std::string, std::string> settingIn(const std::string& text);

/// The preset, the methods and the parameters that they share.
struct MethodFlags : FlagGroup {
  MethodFlags(CLI::App& app, const std::string& usual)
      : FlagGroup(app, "Methods (for pixels: a selector such as mcmi:bits=4, fixed, or filters)"),
        methods(*this, {"--method", "NAME[:KEY=VALUE]", usual + "; see lbpw methods"}, methodsIn) {}

  Option<std::string> preset{*this,
                             {"--preset", "NAME", "A paper's settings, which other flags override; see lbpw presets"}};
  Repeated<std::vector<MethodSpec>> methods;
  Option<std::string> bits{*this, {"--bits", "N", "Neighbours in a structure (8; 12 for video)"}};
  Option<std::string> neighbourhood{*this, {"--neighbourhood", "NAME", "Candidates, such as 5x5, 7x7 or 3x3x3"}};
  Option<std::string> layout{
      *this, {"--layout", "NAME", "Patches: whole, pyramid, a grid such as 3x3, or time slices such as 2t"}};
  Option<std::string> coding{*this, {"--coding", "NAME", "binary, ternary or magnitude"}};
  Option<std::string> threshold{
      *this, {"--threshold", "T", "Of ternary and magnitude bits, from 0 to 255; or an inspector's, as a score"}};
  Repeated<std::pair<std::string, std::string>> set{
      *this, {"--set", "KEY=VALUE", "A parameter, for every method that has it"}, settingIn};
  Repeated<std::string> unset{*this, {"--unset", "KEY", "Leave a parameter at each method's own default"}};

  void applyTo(Experiment& experiment) const;
};

struct ClassifierFlags : FlagGroup {
  explicit ClassifierFlags(CLI::App& app) : FlagGroup(app, "Classifier") {}

  Option<std::string> kind{
      *this, {"--classifier", "NAME", "knn, linear-svm, rbf-svm, chi2-svm, ridge (rbf-svm; chi2-svm for video)"}};
  Option<int> neighbours{*this, {"--neighbours", "K", "The k of knn (1)"}, countIn};
  Option<std::optional<int>> pca{
      *this, {"--pca", "N|none", "Components kept of each histogram (none)"}, orWord(countIn, "none")};
  Option<double> cost{*this, {"--cost", "C", "The SVM's C (32)"}, positiveIn};
  Option<std::optional<double>> gamma{
      *this,
      {"--gamma", "G|auto", "The kernel's gamma (auto: from the distances between training samples)"},
      orWord(positiveIn, "auto")};
  Flag search{*this, {"--search", "", "Choose C and gamma by validation inside the training set"}};
  Flag noSearch{*this, {"--no-search", "", "Do not, whatever the preset says"}};
  Option<int> landmarks{
      *this,
      {"--landmarks", "N",
       "The most samples that auto and ridge keep; all are learned from (" + std::to_string(kUsualLandmarks) + ")"},
      countIn};

  void applyTo(ClassifierSettings& settings) const;
};

inline const FlagText kFalseAlarmsFlag{"--false-alarms", "RATE",
                                       "The share of good images that an inspector may call defective (5%)"};

/// All flags that make an experiment, but for its data and its protocol.
struct ExperimentFlags {
  ExperimentFlags(CLI::App& app, const std::string& usualMethods)
      : methods(app, usualMethods), classifier(app), inspecting(app, "Inspecting"), loading(app) {}

  MethodFlags methods;
  ClassifierFlags classifier;
  FlagGroup inspecting;
  Option<double> falseAlarms{inspecting, kFalseAlarmsFlag, rateIn};
  Option<Area> minArea{inspecting, {"--min-area", "AREA", "Ignore smaller defects: pixels, or such as 0.2mm2"}, areaIn};
  Option<PixelSize> pixelSize{
      inspecting, {"--pixel-size", "SIZE", "Such as 50um (what each file says)"}, pixelSizeFrom};
  PathOption region{inspecting, {"--region", "MASK", "Inspect only where this image is bright"}};
  LoadingFlags loading;

  /// The preset or the task's defaults, overridden by the flags. The files that they name become inputs of the run.
  Experiment experimentOn(const Survey& data, Run& run) const;
  /// The same with one method, checked, for the subcommands that train one.
  Experiment oneMethodOn(const Survey& data, Run& run, const std::vector<Sweep>& tunings = {}) const;
  /// Throws for settings that cannot run, and warns of flags that change nothing.
  void check(const Experiment& experiment, MediaKind kind) const;
  /// Those that a kept model has settled.
  std::vector<FlagList> settings() const;
};

}  // namespace lbpw::cli
