#include "ui/views/paint/pixel_activity.hpp"

#include <QAction>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/predictions.hpp"
#include "ui/models/text.hpp"
#include "ui/views/export/export_run.hpp"

namespace lbpw::ui {

bool PixelActivity::recognises(const std::filesystem::path& path) const try {
  if (lowerCased(path.extension().native()) != kModelExtension) return taskOfLayout(path) == session_.task();
  const std::optional<PixelModel> model = loadPixelModel(path);
  return model && std::holds_alternative<Segmenter>(*model) == (session_.task() == TaskKind::Segment);
} catch (const Error&) {
  return false;  // Whichever job opens it says what is wrong.
}

QAction* PixelActivity::makeAction(const QString& text, const char* name, const QString& tip,
                                   const std::function<void()>& act) {
  auto* action = new QAction(text, this);
  action->setObjectName(name);
  action->setIconText(QString(text).remove('&'));
  action->setToolTip(tip);
  connect(action, &QAction::triggered, this, act);
  return action;
}

QWidget* PixelActivity::guarded(QWidget* view) const {
  protectInputs(view, [this]() -> OutputCheck {
    if (session_.data() == nullptr) return {};
    return [data = *session_.data()](const std::filesystem::path& file) { data.dataset().refuseToOverwrite(file); };
  });
  return view;
}

void PixelActivity::saveModel(const PixelModel& model, QWidget* view) {
  const std::filesystem::path file = askWhereToSave(view, tr("Save model"), workName(), {tr("Models (*.lbpm)")});
  if (file.empty()) return;
  const bool itself = file == session_.painting().model;
  session_.jobs().start(tr("Saving the model"), Lane::Background, this,
                        [model, file, itself, check = outputCheckFor(view)](const Job&) {
                          if (!itself) check(file);
                          savePixelModel(model, file);
                        });
}

void PixelActivity::exportMaps(const PixelModel& model, QWidget* view) {
  const std::filesystem::path folder = askForOutputFolder(view, tr("Export maps"));
  if (folder.empty()) return;
  const bool segments = std::holds_alternative<Segmenter>(model);
  std::vector<std::filesystem::path> files(session_.samples().size());
  std::ranges::transform(session_.samples(), files.begin(), &lbpw::Sample::path);
  files = mapFiles(files, folder, !segments);
  files.push_back(folder / (segments ? "area-shares.csv" : "verdicts.csv"));
  if (!confirmReplacing(view, files)) return;
  const auto write = [model, folder, files, images = Dataset{.samples = session_.samples()},
                      check = outputCheckFor(view)](const Job& job) {
    std::ranges::for_each(files, check);
    const PixelPredictions found =
        std::visit([&](const auto& one) { return predictFiles(one, images, folder, job); }, model);
    const auto* segmenter = std::get_if<Segmenter>(&model);
    writeAtomically(files.back(), segmenter ? predictionsCsv(segmenter->legend(), found.predictions)
                                            : predictionsCsv(std::get<Inspector>(model), found.predictions));
    if (!found.skipped.empty()) throw Error("Some images have no map." + skippedNote(found.skipped));
  };
  session_.jobs().start(tr("Exporting maps"), Lane::Queued, this, write);
}

}  // namespace lbpw::ui
