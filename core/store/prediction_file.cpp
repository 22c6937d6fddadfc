#include "core/store/prediction_file.hpp"

#include <fmt/format.h>

#include "core/base/atomic_file.hpp"
#include "core/base/csv_writer.hpp"
#include "core/dataset/run_files.hpp"

namespace lbpw {

void savePredictions(const Model& model, const Predictions& predictions, const std::filesystem::path& file,
                     const std::optional<ReviewRule>& review) {
  const bool framed = !predictions.predictions.empty() && predictions.predictions.front().frames;
  Dataset classified{.skipped = predictions.skipped};
  std::string table = fmt::format("path,label,confidence,familiar{}{},skipped\n", review ? ",review" : "",
                                  framed ? ",frame,frames" : "");
  for (const Prediction& prediction : predictions.predictions) {
    if (classified.samples.empty() || classified.samples.back().path != prediction.path)
      classified.samples.push_back({prediction.path});
    table += fmt::format("{},{},{:.4f},{}", csvText(prediction.path.native()),
                         csvText(model.trainingData().classes[prediction.label]), prediction.confidence,
                         prediction.familiar ? fmt::to_string(*prediction.familiar) : "");
    if (review) table += fmt::format(",{}", prediction.needsReview(*review));
    if (prediction.frames) table += fmt::format(",{},{}", prediction.frames->first, prediction.frames->count);
    table += ",\n";
  }
  for (const auto& [path, reason] : predictions.skipped)
    table += fmt::format("{},,,{}{},{}\n", csvText(path.native()), review ? ",true" : "", framed ? ",," : "",
                         csvText(reason));
  refuseToOverwriteInput(file, model.experiment().data, classified);
  writeAtomically(file, table);
}

void saveSuspects(const LabelAudit& audit, const std::filesystem::path& file) {
  const std::vector<std::string>& classes = audit.dataset.classes;
  std::string table = "path,label,suggested,score\n";
  for (const Suspect& suspect : audit.suspects) {
    table += fmt::format("{},{},{},{:.4f}\n", csvText(suspect.sample.path.native()),
                         csvText(classes[suspect.sample.label]), csvText(classes[suspect.suggested]), suspect.score);
  }
  refuseToOverwriteInput(file, {}, audit.dataset);
  writeAtomically(file, table);
}

}  // namespace lbpw
