#pragma once

#include <variant>

#include "core/dataset/split.hpp"
#include "core/features/parameters.hpp"
#include "core/image/pixel_size.hpp"
#include "core/learners/classifier_settings.hpp"

namespace lbpw {

/// The values that one setting takes in turn. `sweepsFor` lists the keys.
struct Sweep {
  std::string key;
  std::vector<std::string> values;
  bool operator==(const Sweep&) const = default;

  /// "bits=4,6,8", or a key alone.
  static Sweep parse(std::string_view text);
  std::string text() const;
};

// What each task asks beyond the settings that all share.
struct ClassifyTask {
  bool operator==(const ClassifyTask&) const = default;
};
struct SegmentTask {
  bool operator==(const SegmentTask&) const = default;
};
struct InspectTask {
  double falseAlarmRate = 0.05;  ///< The share of good images that may be called defective.
  /// A mask, as a file or an array, that is bright where every image is inspected. It has neither for everywhere.
  SampleSource region{std::filesystem::path()};
  std::optional<double> threshold;     ///< In place of the one that follows from the rate.
  Area leastArea;                      ///< Smaller defects are ignored.
  std::optional<PixelSize> pixelSize;  ///< In place of what the files say.
  bool operator==(const InspectTask&) const = default;
};

struct RegressTask {
  bool operator==(const RegressTask&) const = default;
};

/// In the order of `TaskKind`.
using TaskSettings = std::variant<ClassifyTask, SegmentTask, InspectTask, RegressTask>;

TaskSettings defaultSettingsOf(TaskKind task);

/// All that decides a result. The window, the command line, presets and projects all build this.
struct Experiment {
  DataSource data;
  std::string preset;  ///< The preset that it started from, for its published figures; or empty.
  Preprocessing preprocessing;
  std::vector<MethodSpec> methods;
  ParameterValues shared;  ///< Values for every method that has the parameter and does not set it.
  ClassifierSettings classifier;
  Protocol protocol;
  std::vector<Sweep> sweeps;  ///< The first metric is measured again at each value.
  std::uint64_t seed = 1;
  TaskSettings task;
  bool cross = false;  ///< The two sweeps are one, over every pair of their values.
  /// Chosen inside each training set, among all combinations, for each method that has the key and does not set it.
  std::vector<Sweep> tunings;
  /// Makes it an ablation: the other methods are tested against this one of `methods`, and not against each other.
  std::optional<MethodSpec> reference;
  bool operator==(const Experiment&) const = default;

  TaskKind taskKind() const { return TaskKind(task.index()); }
};

/// Visits each file that the settings name, apart from the data: networks, wherever they are set, and a region's mask.
void forEachSettingFile(Experiment& experiment, const std::function<void(std::filesystem::path&)>& visit);

}  // namespace lbpw
