#pragma once

#include "core/tasks/any_model.hpp"

namespace lbpw {

inline constexpr std::string_view kModelExtension = ".lbpm";

/// Text that a program keeps beside a model, such as the type of Python's labels.
using ModelNotes = std::map<std::string, std::string>;

/// Atomic. It never replaces a file that the model was trained from; see `RunFiles`.
void saveModel(const AnyModel& model, const std::filesystem::path& file, Overwrite overwrite = Overwrite::No,
               const ModelNotes& notes = {});

struct ModelFile {
  AnyModel model;
  ModelNotes notes;
};

/// Refuses a damaged, newer or foreign file, saying which, and one for another task than `wanted`.
/// A model's pretrained network is taken from `network` if that is given; else from where it was in training, or from
/// beside the model. Throws `MissingNetwork` unless it is the same.
ModelFile readModelFile(const std::filesystem::path& file, std::optional<TaskKind> wanted = {},
                        const std::filesystem::path& network = {});

/// A `Model`, which classifies, a `Segmenter`, an `Inspector`, or `AnyModel`.
template <class Wanted = Model>
Wanted loadModel(const std::filesystem::path& file, const std::filesystem::path& network = {}) {
  if constexpr (std::is_same_v<Wanted, AnyModel>) {
    return readModelFile(file, {}, network).model;
  } else {
    return std::get<Wanted>(readModelFile(file, Wanted::kTask, network).model);
  }
}

}  // namespace lbpw
