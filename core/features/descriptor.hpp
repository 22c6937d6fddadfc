#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

#include "core/base/job.hpp"
#include "core/features/learned_summary.hpp"
#include "core/image/media.hpp"
#include "core/learners/classifier_settings.hpp"
#include "core/learners/features.hpp"

namespace lbpw {

/// A fitted method: sample in, features out. It never changes, so any thread may use it.
class Descriptor {
 public:
  virtual ~Descriptor() = default;

  virtual std::vector<FeatureBlock> blocks() const = 0;
  /// Depends only on this descriptor and the pixels inside the mask.
  /// Work on a large sample checks `job` but does not report to it.
  virtual FeatureVector describe(const Media& media, const Job& job) const = 0;
  /// What was learned, for `Method::restore`.
  virtual nlohmann::json save() const = 0;

  virtual LearnedSummary learned() const = 0;
  /// A method that chooses its own classifier overrides the experiment's.
  virtual std::optional<ClassifierSettings> classifier() const { return std::nullopt; }
};

}  // namespace lbpw
