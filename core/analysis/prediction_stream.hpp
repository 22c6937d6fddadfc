#pragma once

#include <unordered_map>

#include "core/analysis/drift.hpp"
#include "core/tasks/any_model.hpp"

namespace lbpw {

/// A model that answers files one by one as they come, and follows how the latest differ from its training.
class PredictionStream {
 public:
  /// `run` knows the inputs that no map may replace.
  PredictionStream(AnyModel model, PixelRequest request, RunFiles run, const StackOptions& stated = {})
      : model_(std::move(model)),
        request_(std::move(request)),
        run_(std::move(run)),
        stack_(sourceFor(model_, {.stack = stated}).stackOptions()) {}

  const AnyModel& model() const { return model_; }
  /// One prediction, one skipped file, or from an inspector both. Its maps go into `subfolder` of those requested.
  Predictions answer(const std::filesystem::path& file, const Job& job, const std::filesystem::path& subfolder = {});
  /// Of the latest answers, with this one. None where the model cannot tell.
  std::optional<Drift> driftAfter(const Predictions& answer);

 private:
  AnyModel model_;
  PixelRequest request_;
  RunFiles run_;
  StackOptions stack_;
  std::unordered_map<std::size_t, std::size_t> sourceOfMap_;  ///< As hashes of their paths, for there may be millions.
  std::vector<Prediction> recent_;
};

}  // namespace lbpw
