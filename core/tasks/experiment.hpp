#pragma once

#include <variant>

#include "core/dataset/split.hpp"
#include "core/features/parameters.hpp"
#include "core/image/pixel_size.hpp"
#include "core/learners/classifier_settings.hpp"

namespace lbpw {

/// Accuracy measured again while one thing varies.
struct Sweep {
  enum class Kind { Bits, TrainPerClass, Rotation, Noise, Blur, Gamma };
  Kind kind = Kind::Bits;
  std::vector<double> values;
  bool operator==(const Sweep&) const = default;
};

struct SweepInfo {
  Sweep::Kind kind;
  std::string name;  ///< As typed: "bits", "train", "rotation", "noise", "blur", "gamma".
  std::string axis;  ///< For instance "Rotation of the test images (degrees)".
  std::vector<double> usualValues;
};

const std::vector<SweepInfo>& allSweeps();
const SweepInfo& infoOf(Sweep::Kind kind);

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

/// In the order of `TaskKind`.
using TaskSettings = std::variant<ClassifyTask, SegmentTask, InspectTask>;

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
  std::vector<Sweep> sweeps;
  std::uint64_t seed = 1;
  TaskSettings task;
  bool operator==(const Experiment&) const = default;

  TaskKind taskKind() const { return TaskKind(task.index()); }
};

}  // namespace lbpw
