#pragma once

#include "core/base/job.hpp"
#include "core/features/learned_summary.hpp"
#include "core/features/parameters.hpp"
#include "core/image/media.hpp"
#include "core/learners/classifier_settings.hpp"
#include "core/learners/features.hpp"
#include "core/select/training_set.hpp"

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

using DescriptorPtr = std::shared_ptr<const Descriptor>;

/// What a method asks of the samples.
struct Needs {
  Shape leastShape;
  bool colour = false;                 ///< Colour is kept where files have it; grey files must still work.
  bool describesWhileFitting = false;  ///< `Fitted::trainingFeatures` is filled; progress is weighted by it.
  bool signedFeatures = false;         ///< χ² cannot compare them.
};

struct Fitted {
  DescriptorPtr descriptor;
  /// Where fitting has computed them anyway: those of the training samples, then of any augmentations of them.
  /// A sample whose features are left empty is described later.
  std::vector<FeatureVector> trainingFeatures;
  std::vector<int> augmentedSamples;  ///< The sample behind each augmentation.
};

/// A method's one declaration.
struct Method {
  enum class Family { Learned, Classic, RotationInvariant, Pretrained };
  std::string name;     ///< As typed.
  std::string title;    ///< As shown.
  std::string summary;  ///< One sentence.
  Family family = Family::Classic;
  bool forImages = true;
  bool forClips = false;
  /// It chooses its own classifier, and takes only the number of landmarks from the settings.
  bool choosesClassifier = false;
  double effort = 1;  ///< Its time beside MCMI's, roughly; progress is shared out by it.
  std::vector<Parameter> parameters;
  bool definedByDefaults = false;  ///< A shared value that changes one of its parameters shows in its title.
  bool handMade = false;           ///< The user gives its structures, perhaps after looking at the test samples.

  /// Throws, with the reason, for arguments that cannot work together.
  std::function<Needs(const Arguments&, MediaKind)> needs;
  /// Absent where nothing is learned: `restore` then gets null, and features are computed once for all trials.
  std::function<Fitted(const Arguments&, const TrainingSet&, const Job&)> fit;
  /// Builds the descriptor from what `Descriptor::save` returned.
  std::function<DescriptorPtr(const Arguments&, const nlohmann::json&)> restore;

  bool hasParameter(std::string_view parameter) const;
  bool accepts(MediaKind kind) const { return kind == MediaKind::Image ? forImages : forClips; }
};

const std::vector<Method>& allMethods();
const Method& findMethod(std::string_view name);

/// A method with a value for every parameter.
struct ResolvedMethod {
  const Method* method = nullptr;
  Arguments arguments;
  Needs needs;
};

/// A value comes from `spec`, else from `shared` (a preset's or the user's, for each method that has the parameter),
/// else from the declaration. Throws for an unknown method or parameter, a bad value or the wrong kind of sample.
ResolvedMethod resolve(const MethodSpec& spec, const ParameterValues& shared, MediaKind kind);

inline bool takesClassifier(const MethodSpec& method) { return !findMethod(method.name).choosesClassifier; }

/// The method that needs no settings, which a model gets unless the user names another.
inline MethodSpec automaticMethod() { return {"auto"}; }

/// For instance "MCMI" or "MCMI (bits=12)".
std::string titleOf(const MethodSpec& spec);

/// The method `custom` with these structures, so that an edited structure is evaluated like any other.
MethodSpec customMethod(const StructureSet& set);

}  // namespace lbpw
