#pragma once

#include "core/features/dense/code_settings.hpp"
#include "core/features/dense/texture_codes.hpp"
#include "core/tasks/input_spec.hpp"

namespace lbpw {

/// What the models that answer for each pixel share: how they were trained, and what they expect.
class PixelModel {
 public:
  const Experiment& experiment() const { return experiment_; }
  /// Opens the files and arrays whose pictures the model takes: `input().open(source).still()`.
  const InputSpec& input() const { return input_; }
  /// Of the pixels of each training image. Formats before 4 have none.
  const std::vector<std::uint64_t>& hashes() const { return hashes_; }

 protected:
  /// Notes the experiment and the samples, and returns the settings of its one method.
  CodeSettings noteTraining(const Experiment& experiment, const TrainingSet& training);
  void setInput(const InputSpec& input);
  /// The part of a summary that tells of the method and its structures.
  nlohmann::json summaryWith(const TextureCodes& codes) const;
  nlohmann::json saveRecord() const;
  /// `bandCount` is that of its features, for formats that say no more.
  void restoreRecord(const nlohmann::json& saved, TaskKind task, int bandCount);

  Experiment experiment_;
  InputSpec input_;
  std::vector<std::uint64_t> hashes_;
};

}  // namespace lbpw
