#include "ui/views/model/suggestion_view.hpp"

#include "core/analysis/audit.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

SuggestionView::SuggestionView(Workbench& bench)
    : bench_(bench), slot_(bench.jobs, Lane::Queued), list_(new PredictionList("suggestions", bench)) {
  count_->setValue(20);
  count_->setSuffix(tr(" files"));
  list_->setTitle(tr("Most worth labelling"));
  list_->addControl(widgetOf(row({count_, choose_})));
  setLayout(column({{list_, 1}, list_->nearestCard()}));

  connect(choose_, &QPushButton::clicked, this, [this] {
    const QString folder = QFileDialog::getExistingDirectory(this, tr("Folder of unlabelled files"));
    if (!folder.isEmpty()) setFiles({pathOf(folder)});
  });
  connect(&slot_, &JobSlot::failed, this, [this](const QString& reason) {
    list_->say(reason, {tr("Try again"), [this] { invalidate(); }});
  });
  follow(count_, &QSpinBox::valueChanged);
  follow(&bench.models, &ModelKeeper::replaced);
  connect(&bench.models, &ModelKeeper::replaced, &slot_, &JobSlot::cancel);
}

void SuggestionView::setFiles(const Paths& paths) {
  paths_ = paths;
  bench_.viewed.insert(bench_.viewed.end(), paths.begin(), paths.end());
  invalidate();
}

void SuggestionView::refresh() {
  slot_.cancel();
  if (!bench_.models.model() || paths_.empty()) {
    return list_->say(tr("Drop a folder of unlabelled files here. The model picks those that it would learn most from: "
                         "doubtful or unfamiliar, and unlike each other."),
                      {choose_->text(), [this] { choose_->click(); }});
  }
  list_->say(tr("Looking through the files…"));
  const auto suggest = [model = *bench_.models.model(), paths = paths_, count = count_->value()](const Job& job) {
    return suggestForLabelling(model, listFiles(paths, model.experiment().data.frames, job.quiet()), count, job);
  };
  slot_.run(tr("Choosing files to label"), suggest, [this](Predictions found) {
    if (found.predictions.empty())
      return list_->say(tr("This model can use none of these files.") + qt(skippedNote(found.skipped)));
    list_->list(std::make_shared<const Predictions>(std::move(found)));
  });
}

}  // namespace lbpw::ui
