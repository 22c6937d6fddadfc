#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/lbpw/commands/pixel_tasks.hpp"
#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/output_paths.hpp"
#include "core/base/number_text.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/inspect_layout.hpp"
#include "core/features/learned_summary_json.hpp"

namespace lbpw::cli {
namespace {

Json chosenStructuresJson(const TextureCodes& codes) {
  Json structures = Json::array();
  for (const auto& [structure, gains, information] : codes.structures()) {
    structures.push_back(
        {{"part", partOfPool(structure)}, {"neighbours", structure}, {"gains", gains}, {"information", information}});
  }
  return structures;
}

Answer trainedAnswer(const Segmenter& model, std::size_t images) {
  Answer answer{{{"classes", model.legend().names()},
                 {"plan", planJson(model.plan())},
                 {"structures", chosenStructuresJson(model.codes())}},
                fmt::format("Trained a segmenter on {} for the classes {}.\nHeld-out labels chose: {}.\n",
                            countOf(images, "image"), fmt::join(model.legend().names(), ", "), model.plan().text())};
  for (const auto& [plan, meanIou] : model.validation()) {
    answer.json["validation"].push_back({{"plan", planJson(plan)}, {"mean_iou", meanIou}});
  }
  return answer;
}

Answer trainedAnswer(const Inspector& model, std::size_t images) {
  return {{{"threshold", model.threshold()},
           {"false_alarm_rate", model.falseAlarmRate()},
           {"good_scores", model.goodScores()},
           {"structures", chosenStructuresJson(model.codes())}},
          fmt::format(
              "Trained an inspector on {}.\nA score above {} is defective, which should befall {} of good images.\n",
              countOf(images, "image"), fixedText(model.threshold(), 2), percentText(model.falseAlarmRate()))};
}

}  // namespace

Answer trainPixels(TaskKind task, const ParsedArguments& given, const Job& job) {
  const std::filesystem::path file = given.text("--output");
  requireWritableFile(file);
  const std::vector<CodeSettings> methods = codeSettingsFrom(given);
  if (methods.size() > 1) throw UsageError("A model has one method. To compare several, use lbpw evaluate.");
  const InspectSettings inspecting = inspectSettingsFrom(given, methods.front());
  if (given.has("--region")) requireDistinct(file, given.text("--region"));
  PixelDataset listed = listPixels(task, sourceFrom(given), job);
  listed.refuseToOverwrite(file);
  std::erase_if(listed.images.samples, [](const Sample& sample) { return sample.role == Role::Test; });
  const PixelCorpus data =
      PixelCorpus::load(listed, preprocessingFrom(given), pixelBudgetFrom(given), job.part(0, 0.1, "Reading"));

  std::vector<std::string> warnings = data.dataset().images.warnings;
  const std::vector<int> images =
      task == TaskKind::Segment ? data.training() : usableForInspection(data, data.training(), warnings);
  const Job training = job.part(0.1, 1, "Training");
  const LabelledPictures pictures = data.forTraining(images);
  const PixelModel model =
      task == TaskKind::Segment
          ? PixelModel(Segmenter::train(pictures, {methods.front(), {}, seedFrom(given)}, training))
          : PixelModel(Inspector::train(pictures, inspecting, training));
  job.throwIfCancelled();
  savePixelModel(model, file);

  Answer answer = std::visit(
      [&](const auto& trained) {
        std::ranges::copy(trained.warnings(), std::back_inserter(warnings));
        return trainedAnswer(trained, images.size());
      },
      model);
  answer.json.update({{"model", file.native()},
                      {"task", nameOf(task)},
                      {"method", methods.front().text()},
                      {"samples", images.size()}});
  answer.text += fmt::format("Wrote the model {}\n", file.native());
  reportProblems(data.dataset().images.skipped, warnings, answer);
  return answer;
}

}  // namespace lbpw::cli
