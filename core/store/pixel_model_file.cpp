#include "core/store/pixel_model_file.hpp"

#include <nlohmann/json.hpp>

#include "core/store/container.hpp"

namespace lbpw {

void savePixelModel(const PixelModel& model, const std::filesystem::path& file) {
  nlohmann::json saved = std::visit([](const auto& one) { return one.save(); }, model);
  saved["task"] = nameOf(std::holds_alternative<Segmenter>(model) ? TaskKind::Segment : TaskKind::Inspect);
  writeContainer(kModelContainer, std::move(saved), file);
}

std::optional<PixelModel> loadPixelModel(const std::filesystem::path& file) {
  std::optional<PixelModel> model;
  readContainer(kModelContainer, file, [&](const nlohmann::json& saved) {
    const TaskKind task = parseTask(saved.value("task", "classify"));
    if (task == TaskKind::Segment) model = Segmenter::restore(saved);
    if (task == TaskKind::Inspect) model = Inspector::restore(saved);
  });
  return model;
}

}  // namespace lbpw
