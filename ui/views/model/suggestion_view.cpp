#include <QFileDialog>

#include "core/analysis/audit.hpp"
#include "ui/views/model/model_views.hpp"

namespace lbpw::ui {

DropTarget makeSuggestionView(Workbench& bench) {
  auto* list = new PredictionList("suggestions", bench);
  auto* view = new LiveView(column({{list, 1}, list->nearestCard()}));
  const auto slot = std::make_shared<JobSlot>(bench.jobs, Lane::Queued);
  const auto files = std::make_shared<Paths>();
  const auto take = [=, &bench](const Paths& paths) {
    *files = paths;
    bench.viewed.insert(bench.viewed.end(), paths.begin(), paths.end());
    view->invalidate();
  };
  const auto choose = [=] {
    const QString folder = QFileDialog::getExistingDirectory(view, tr("Folder of unlabelled files"));
    if (!folder.isEmpty()) take({pathOf(folder)});
  };
  QSpinBox* count = makeSpinBox("suggestionCount", 1, 1000);
  count->setValue(20);
  count->setSuffix(tr(" files"));
  list->setTitle(tr("Most worth labelling"));
  list->addControl(widgetOf(row({count, makeButton(tr("Choose folder…"), "suggestFrom", choose, ButtonRole::Quiet)})));
  QObject::connect(slot.get(), &JobSlot::failed, view, [=](const QString& reason) {
    list->say(reason, {tr("Try again"), [view] { view->invalidate(); }});
  });
  QObject::connect(&bench.models, &ModelKeeper::replaced, slot.get(), &JobSlot::cancel);
  view->follow(count, &QSpinBox::valueChanged);
  view->follow(&bench.models, &ModelKeeper::replaced);
  view->onRefresh([=, &bench] {
    slot->cancel();
    if (!bench.models.model() || files->empty()) {
      return list->say(tr("Drop a folder of unlabelled files here. The model picks those that it would learn most "
                          "from: doubtful or unfamiliar, and unlike each other."),
                       {tr("Choose folder…"), choose});
    }
    list->say(tr("Looking through the files…"));
    const auto suggest = [model = *bench.models.model(), paths = *files, most = count->value()](const Job& job) {
      return suggestForLabelling(model, listFilesFor(model, paths, job.quiet()), most, job);
    };
    slot->run(tr("Choosing files to label"), suggest, [list](Predictions found) {
      if (found.predictions.empty())
        return list->say(tr("This model can use none of these files.") + qt(skippedNote(found.skipped)));
      list->list(std::make_shared<const Predictions>(std::move(found)));
    });
  });
  return {view, take};
}

}  // namespace lbpw::ui
