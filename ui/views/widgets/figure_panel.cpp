#include "ui/views/widgets/figure_panel.hpp"

#include <QAction>
#include <QDialog>

#include "ui/views/export/export_dialog.hpp"

namespace lbpw::ui {

FigurePanel::FigurePanel(const char* name, const QString& title, QWidget* parent)
    : Card(title, parent), titled_(!title.isEmpty()) {
  setObjectName(name);
  export_->setToolTip(tr("Save as PDF, SVG or PNG, or its numbers as CSV or LaTeX"));
  enlarge_->setToolTip(tr("Show it large"));
  enlarge_->setAccessibleName(enlarge_->toolTip());
  connect(enlarge_, &QPushButton::clicked, this, &FigurePanel::enlarge);
  connect(export_, &QPushButton::clicked, this, [this] { exportAllFigures({figure()}, this); });
  shaped_->setToolTip(tr("Series are hidden or reordered, or the axes are set. Export… changes that."));
  connect(shaped_, &QPushButton::clicked, export_, &QPushButton::click);
  header()->addWidget(widgetOf(row({shaped_, export_, enlarge_}, 0)));
  // Panels share a page by their stretch factors, whatever they show.
  gate_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  body()->addWidget(gate_, 1);
  restyle();

  auto* copy = new QAction(tr("Copy figure"), view_);
  copy->setShortcut(QKeySequence::Copy);
  copy->setShortcutContext(Qt::WidgetShortcut);
  connect(copy, &QAction::triggered, this, [this] { figures::copyToClipboard(view_->figure()); });
  auto* save = new QAction(tr("Export figure…"), view_);
  connect(save, &QAction::triggered, export_, &QPushButton::click);
  view_->addActions({copy, save});
  view_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void FigurePanel::showFigure(const figures::Figure& figure) {
  figure_ = figure.keyed(nameKeysAround(this));
  restyle();
  if (!titled_) setTitle(view_->figure().title());
  gate_->open();
}

void FigurePanel::showEmpty(const QString& text, Remedy remedy) {
  figure_ = {};
  restyle();
  gate_->say(text, std::move(remedy));
}

void FigurePanel::showEvent(QShowEvent* /*event*/) {
  if (!bench_ && benchAround(this)) restyle();
}

void FigurePanel::restyle() {
  if (!bench_) {
    bench_ = benchAround(this);
    if (bench_) connect(&bench_->workspace.styling, &Part::changed, this, &FigurePanel::restyle);
  }
  const bool styled = bench_ && !figure_.empty();
  view_->setFigure(styled ? figure_.styled(bench_->workspace.styling()) : figure_);
  shaped_->setVisible(styled && bench_->workspace.styling().shapes.contains(figure_.kind()));
  for (QPushButton* tool : {export_, enlarge_}) tool->setEnabled(!figure_.empty());
}

void FigurePanel::enlarge() {
  auto* large = new FigurePanel("enlarged");
  large->showFigure(figure());
  auto* dialog = new QDialog(this);
  large->enlarge_->hide();
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(figure().title());
  QPushButton* close = makeButton(tr("Close"), "closeEnlarged", ButtonRole::Quiet);
  connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
  large->header()->addWidget(close);
  dialog->setLayout(column({large}));
  dialog->resize(window()->size() * 0.97);
  dialog->open();
  large->view()->setFocus();
}

}  // namespace lbpw::ui
