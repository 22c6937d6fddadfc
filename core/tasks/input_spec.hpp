#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/features/method.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw {

/// What a model expects of new samples, and how it prepares them: as its training samples were.
struct InputSpec {
  Preprocessing preprocessing;
  MediaKind kind = MediaKind::Image;
  Needs needs;
  WhiteLevel white;
  int bands = 1;       ///< Of most training samples, where the method uses them.
  int leastBands = 0;  ///< Of any of them; 0 if a stored model does not say.
  /// Of the training files, where another depth means another camera and makes a sample's scale uncertain. Otherwise 0.
  int bits = 0;
  std::optional<VoxelGrid> grid;  ///< If it describes whole volumes. New ones are resampled to it.
  bool takesAnyStack = false;     ///< As a segmenter does. To any other model without a grid, a stack is a clip.
  Spacing spacing;  ///< Of a model of pixels: the median of its training files. Nothing is resampled to it.

  /// How this model reads a stack, whatever the file or the user call its axes.
  StackOptions stackOptions(StackOptions given) const;
  /// Reads a sample as `open` does, and asks nothing of it.
  PreparedSample prepare(SampleSource source, const Job& job = {}) const;
  /// Throws the cause, without the path, for a sample that cannot be read or does not suit.
  Media open(const SampleSource& source, const Job& job = {}) const;
  /// The same with every frame at hand, for a model that `takesAnyStack`.
  Volume openVolume(const SampleSource& source, const Job& job = {}) const;
  /// Whether a sample is stored at another depth than the training files, where that matters.
  bool hasOtherBits(const SampleLevels& levels) const;
  /// 8 or 16 for a sample that is stored as unsigned integers, and 0 for any other.
  int bitsOf(const SampleSource& source) const;
  /// Throws unless a sample of this shape is of the right kind and large enough.
  void requireSuitable(const Shape& shape) const;
  /// Throws for other bands than the training samples had. Grey will do if one of them was grey.
  void requireBands(int count) const;
};

/// What the samples of `training` lead a model to expect.
InputSpec inputSpecOf(const TrainingSet& training, const Needs& needs);

/// Adds all but the preprocessing and the needs, which follow from the experiment, to a stored model.
void saveInputSpec(const InputSpec& input, nlohmann::json& saved);
InputSpec restoreInputSpec(const nlohmann::json& saved, const Experiment& experiment);

struct InputReport {
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;
};

/// Takes a model through new samples, and accounts for each: it is used, perhaps with a warning, or skipped with the
/// reason. Running out of memory is no fault of a sample's, and ends it all. `input` and `dataset` must outlive it.
class InputReader {
 public:
  InputReader(const InputSpec& input, const Dataset& dataset);

  /// Opens one sample for `use`. Threads may share the reader, each with samples of its own.
  void read(std::size_t index, const Job& job, const std::function<void(const Media&)>& use);
  void readVolume(std::size_t index, const Job& job, const std::function<void(const Volume&)>& use);
  InputReport report() const;

 private:
  struct Trouble {
    std::optional<std::string> failure;
    bool uncertainScale = false;
    bool grey = false;
  };

  void readWith(const auto& open, std::size_t index, const Job& job, const auto& use);

  const InputSpec& input_;
  const Dataset& dataset_;
  std::vector<Trouble> troubles_;
};

}  // namespace lbpw
