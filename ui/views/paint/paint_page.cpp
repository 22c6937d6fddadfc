#include "ui/views/paint/paint_page.hpp"

#include <QShortcut>
#include <algorithm>

#include "ui/figures/plots/segment_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/paint/display_controls.hpp"
#include "ui/views/paint/frame_bar.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {

PaintPage::PaintPage(PaintSession& session, const QStringList& overlays, int label)
    : session_(session), label_(label), way_(makeComboBox("overlay", 11, overlays)) {
  status_->setObjectName("paintStatus");
  structures_->setFixedWidth(330);
  structures_->showEmpty(tr("The structures that a model uses appear here."));
  footer_ = row();
  footer_->addWidget(status_, 1);
  middle_ = row({{canvas_, 2}, structures_});
  setLayout(column({makeToolbar(), {middle_, 1}, makeFrameBar(session), footer_}));

  connect(canvas_, &PaintCanvas::stroked, &session, &PaintSession::addStroke);
  keepShowing(session, *canvas_);
  follow(&session, &PaintSession::shownChanged, &PaintSession::frameChanged);
  follow(&session.bench().datasets, &DatasetOpener::busyChanged);
  follow({&session.bench().workspace.painting});
  connect(&session.bench().workspace, &Workspace::replaced, this, [this] { TabbedPage::reveal(this); });
  follow(way_, &QComboBox::currentIndexChanged);
  follow(opacity_, &QSlider::valueChanged);
  follow(showStrokes_, &QCheckBox::toggled);
  connect(&tools_, &QButtonGroup::idToggled, this, &PaintPage::applyTool);
  connect(width_, &QSpinBox::valueChanged, this, &PaintPage::applyTool);

  for (int key = 1; key <= 9; ++key) addKey(QString::number(key), [this, key] { setLabel(key - 1); });
  addKey("[", [this] { width_->setValue(width_->value() * 3 / 4); });
  addKey("]", [this] { width_->setValue(width_->value() * 4 / 3 + 1); });
  addKey("V", [this] { way_->setCurrentIndex((way_->currentIndex() + 1) % way_->count()); });
  addKey("PgUp", [this] { session_.choose(session_.chosen() - 1); });
  addKey("PgDown", [this] { session_.choose(session_.chosen() + 1); });
}

QHBoxLayout* PaintPage::makeToolbar() {
  const auto tool = [this](PaintCanvas::Tool id, const QString& text, const char* name, const QString& key,
                           const QString& tip) {
    QPushButton* button = makeButton(text, name, ButtonRole::Chip);
    button->setCheckable(true);
    button->setChecked(id == PaintCanvas::Tool::Brush);
    button->setToolTip(QString("%1 (%2)").arg(tip, key));
    tools_.addButton(button, int(id));
    addKey(key, [button] { button->click(); });
    return button;
  };
  width_->setValue(9);
  width_->setSuffix(tr(" px"));
  width_->setToolTip(tr("The width of the brush and the eraser ([ and ])"));
  way_->addItem(tr("No overlay"));
  way_->setToolTip(tr("What lies over the image (V)"));
  opacity_->setRange(0, 100);
  opacity_->setValue(40);
  opacity_->setFixedWidth(90);
  opacity_->setToolTip(tr("The overlay's opacity"));
  showStrokes_->setObjectName("showStrokes");
  showStrokes_->setChecked(true);
  return wrappingRow(
      {tool(PaintCanvas::Tool::Brush, tr("Brush"), "brush", "B", tr("Paint the chosen class")),
       tool(PaintCanvas::Tool::Eraser, tr("Eraser"), "eraser", "E", tr("Take labels away")),
       tool(PaintCanvas::Tool::Polygon, tr("Polygon"), "polygon", "P", tr("Click its corners, and the last one twice")),
       tool(PaintCanvas::Tool::Pan, tr("Pan"), "pan", "H",
            tr("The right button pans too, the wheel zooms, and 0 fits")),
       width_, undoButtons(session_.bench().workspace.paintHistory), nullptr,
       widgetOf(row({displayButton(session_), showStrokes_, way_, opacity_}))});
}

void PaintPage::addKey(const QString& keys, const std::function<void()>& act) {
  connect(new QShortcut(QKeySequence(keys), this), &QShortcut::activated, this, act);
}

void PaintPage::setLabel(int label) {
  if (label < 0 || label >= session_.painting().legend.size()) return;
  label_ = label;
  if (tools_.checkedId() == int(PaintCanvas::Tool::Eraser)) tools_.button(int(PaintCanvas::Tool::Brush))->click();
  applyTool();
  emit labelChanged();
}

void PaintPage::applyTool() {
  const ClassLegend& legend = session_.painting().legend;
  const bool paints = session_.learns() && legend.size() > 0;
  if (paints) label_ = std::min(label_, legend.size() - 1);
  for (QAbstractButton* button : tools_.buttons()) button->setEnabled(paints);
  canvas_->setTool(paints ? PaintCanvas::Tool(tools_.checkedId()) : PaintCanvas::Tool::Pan, label_,
                   paints ? QColor(legend.classes[label_].colour) : QColor(), width_->value());
}

void PaintPage::refresh() {
  applyTool();
  arrange();
  const auto draw = [this](cv::Mat& view, cv::Rect area) {
    const PaintSession::Shown& shown = session_.shown();
    if (shown.image < 0) return;
    if (way_->currentIndex() < way_->count() - 1)
      drawAnswer(view, area, way_->currentIndex(), opacity_->value() / 100.0);
    if (!showStrokes_->isChecked()) return;
    const Painting& painting = session_.painting();
    const std::vector<Stroke>& strokes = painting.strokesOn(session_.samples()[shown.image].path);
    tintStrokes(view, area, shown.storedLabels, strokesOnFrame(strokes, shown.frame), painting.legend, 0.7);
  };
  canvas_->setOverlay(draw, way_->currentIndex() < way_->count() - 1 ? markers() : std::vector<PaintCanvas::Marker>());

  const Workbench& bench = session_.bench();
  QString words =
      session_.learns() ? tr("The images could not be read.") : tr("Add images to see what the model makes of them.");
  if (session_.data()) words = (status() + ' ' + session_.problem()).trimmed();
  if (bench.datasets.busy(bench.workspace.task())) words = tr("Reading…");
  status_->setText(words);
  status_->setToolTip(plainTip(words));

  std::vector<TextureCodes::Chosen> structures;
  if (const auto* model = bench.models.model<Segmenter>()) structures = model->codes().structures();
  if (const auto* model = bench.models.model<Inspector>()) structures = model->codes().structures();
  const bool known = std::exchange(shownStructures_, structures) == structures;
  if (structures.empty()) {
    structures_->showEmpty(bench.models.any() ? tr("This model uses no structures, only filters.")
                                              : tr("The structures that a model uses appear here."));
  } else if (!known) {
    structures_->showFigure(figures::pixelStructuresFigure(structures));
  }
}

void PaintPage::setBesideStacks(QWidget* view) {
  besideStacks_ = view;
  middle_->addWidget(view, 1);
  view->hide();
}

void PaintPage::arrange() {
  const bool stack = besideStacks_ != nullptr && session_.shown().stack;
  structures_->setVisible(!stack && width() >= 860);
  if (besideStacks_ != nullptr) besideStacks_->setVisible(stack);
}

void PaintPage::resizeEvent(QResizeEvent* /*event*/) { arrange(); }

}  // namespace lbpw::ui
