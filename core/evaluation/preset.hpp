#pragma once

#include "core/evaluation/result.hpp"

namespace lbpw {

struct PublishedFigure {
  std::string method;  ///< Our name for it, or empty where we have no such method.
  std::string title;   ///< As the paper names it.
  double accuracy = 0;
};

/// A paper's settings and protocol, read from `resources/presets`.
struct Preset {
  std::string name;
  std::string title;
  std::string summary;  ///< Also says which choices are ours.
  std::string paper;
  MediaKind kind = MediaKind::Image;
  Experiment experiment;  ///< Without data.
};

const std::vector<Preset>& allPresets();
const Preset& findPreset(std::string_view name);

/// The preset's experiment on `data`. A dataset that brings its own split is evaluated on it.
Experiment experimentFrom(const Preset& preset, const DataSource& data, bool bringsSplit);
/// MCMI against MmCMI with settings that suit any dataset of this kind; for another task, its usual method.
Experiment defaultExperiment(MediaKind kind, const DataSource& data, TaskKind task = TaskKind::Classify);

/// Whether the experiment still divides its samples as its preset's paper does.
bool followsPresetProtocol(const Experiment& experiment);
/// Whether it also keeps the preset's preprocessing, shared values and classifier. Methods, seed and sweeps are free.
bool followsPreset(const Experiment& experiment);

/// The paper's figures, where `result` followed a preset on a dataset with the paper's classes and size; else none.
std::vector<PublishedFigure> publishedFigures(const ExperimentResult& result);

}  // namespace lbpw
