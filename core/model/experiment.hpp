#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/classify/classifier_settings.hpp"
#include "core/dataset/split.hpp"
#include "core/descriptor/parameters.hpp"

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
  bool operator==(const Experiment&) const = default;
};

}  // namespace lbpw
