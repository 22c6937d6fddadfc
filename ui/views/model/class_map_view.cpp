#include "ui/views/model/class_map_view.hpp"

#include <QFileDialog>

#include "core/analysis/maps.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

ClassMapView::ClassMapView(const ModelKeeper& keeper, JobQueue& jobs) : keeper_(keeper), slot_(jobs, Lane::Queued) {
  window_->setSpecialValueText(tr("As in training"));
  stride_->setSpecialValueText(tr("Half a window"));
  for (QSpinBox* length : {window_, stride_}) {
    length->setSuffix(tr(" pixels"));
    length->setSingleStep(16);
    length->setMinimumWidth(fontMetrics().horizontalAdvance(length->specialValueText()) + 44);
    connect(length, &QSpinBox::valueChanged, this, &LiveView::invalidate);
  }
  QPushButton* choose = makeButton(tr("Choose image…"), "mapImage", ButtonRole::Quiet);
  connect(choose, &QPushButton::clicked, this, &ClassMapView::askForImage);
  panel_->addControl(widgetOf(row({makeLabel(tr("Window")), window_, makeLabel(tr("Step")), stride_, choose})));
  setLayout(column({panel_}));

  connect(&slot_, &JobSlot::failed, this, [this](const QString& reason) {
    panel_->showEmpty(reason, {tr("Try again"), [this] { invalidate(); }});
  });
  follow(&keeper, &ModelKeeper::modelReplaced);
}

void ClassMapView::setFile(std::filesystem::path file) {
  file_ = std::move(file);
  panel_->setTitle(tr("Class map of %1").arg(shown(file_.filename())));
  invalidate();
}

void ClassMapView::askForImage() {
  const QString file = QFileDialog::getOpenFileName(this, tr("Image to map"), shown(file_.parent_path()));
  if (!file.isEmpty()) setFile(pathOf(file));
}

void ClassMapView::refresh() {
  slot_.cancel();
  const Model* model = keeper_.model();
  if (!model) return;
  if (model->kind() == MediaKind::Clip)
    return panel_->showEmpty(tr("Class maps are of images. Train or open a model of images."));
  if (file_.empty()) {
    return panel_->showEmpty(tr("Drop a large image here to see which class each part of it belongs to."),
                             {tr("Choose image…"), [this] { askForImage(); }});
  }
  const auto valueOf = [](const QSpinBox* box) {
    return box->value() > 0 ? std::optional(box->value()) : std::nullopt;
  };
  panel_->showEmpty(tr("Classifying window by window…"));
  slot_.run(
      tr("Class map"),
      [model = *model, file = file_, settings = ClassMapSettings{valueOf(window_), valueOf(stride_)}](const Job& job) {
        return figures::classMapFigure(classMap(model, file, settings, job));
      },
      [this](const figures::Figure& figure) { panel_->showFigure(figure); });
}

}  // namespace lbpw::ui
