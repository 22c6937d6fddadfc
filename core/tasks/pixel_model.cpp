#include "core/tasks/pixel_model.hpp"

#include "core/base/json_arrays.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/tasks/pixel_task.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw {

CodeSettings PixelModel::noteTraining(const Experiment& experiment, const TrainingSet& training) {
  experiment_ = experiment;
  input_ = inputSpecOf(training, taskOf(experiment).methods(experiment, training.kind()).front().needs);
  hashes_.resize(training.size());
  for (int image = 0; image < training.size(); ++image) hashes_[image] = training.hash(image);
  return codeSettingsOf(experiment.methods.front(), experiment.taskKind());
}

void PixelModel::setInput(const InputSpec& input) {
  validate(input.preprocessing);
  input_ = input;
  experiment_.preprocessing = input.preprocessing;
}

nlohmann::json PixelModel::summaryWith(const TextureCodes& codes) const {
  nlohmann::json structures = nlohmann::json::array();
  for (const auto& [structure, gains, information] : codes.structures()) {
    structures.push_back(
        {{"part", partOfPool(structure)}, {"neighbours", structure}, {"gains", gains}, {"information", information}});
  }
  return {{"method", codeSettingsOf(experiment_.methods.front(), experiment_.taskKind()).text()},
          {"samples", hashes_.size()},
          {"structures", structures}};
}

nlohmann::json PixelModel::saveRecord() const {
  nlohmann::json saved{{"experiment", experiment_}, {"hashes", packArray(hashes_)}};
  saveInputSpec(input_, saved["input"]);
  return saved;
}

void PixelModel::restoreRecord(const nlohmann::json& saved, TaskKind task, int bandCount) {
  nlohmann::json input = saved.at("input");
  if (saved.contains("experiment")) {
    experiment_ = saved.at("experiment");
    hashes_ = unpackArray<std::uint64_t>(saved.at("hashes"));
  } else {
    experiment_ = {.preprocessing = preprocessingFromJson(input.at("preprocessing")),
                   .methods = {{CodeSettings().text()}},
                   .task = defaultSettingsOf(task)};
    input["bands"] = std::max(bandCount, 1);
  }
  requireConsistent(experiment_.taskKind() == task);
  input_ = restoreInputSpec(input, experiment_);
}

}  // namespace lbpw
