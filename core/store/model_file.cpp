#include "core/store/model_file.hpp"

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/dataset/run_files.hpp"
#include "core/store/container.hpp"

namespace lbpw {

void saveModel(const Model& model, const std::filesystem::path& file) {
  refuseToOverwriteInput(file, model.experiment().data, model.trainingData());
  writeContainer(kModelContainer, model.save(), file);
}

Model loadModel(const std::filesystem::path& file) {
  std::optional<Model> model;
  readContainer(kModelContainer, file, [&](const nlohmann::json& saved) {
    if (saved.value("task", "classify") == "classify") model = Model::restore(saved);
  });
  if (!model) throw Error(file.string() + " is a model for segmenting or inspecting, not a classifier.");
  return std::move(*model);
}

}  // namespace lbpw
