#include "ui/views/widgets/figure_panel.hpp"

#include <QDialog>

#include "ui/figures/export/export.hpp"
#include "ui/views/export/export_run.hpp"

namespace lbpw::ui {

FigurePanel::FigurePanel(const char* name, const QString& title) : Card(title), titled_(!title.isEmpty()) {
  setObjectName(name);
  const auto save = [this] { offerExport({figure()}, this); };
  shaped_ = makeButton(tr("Shaped"), "shaped", save, ButtonRole::Quiet,
                       tr("Series are hidden or reordered, or the axes are set. Export… changes that."));
  export_ = makeButton(tr("Export…"), "export", save, ButtonRole::Quiet,
                       tr("Save as PDF, SVG or PNG, or its numbers as CSV or LaTeX"));
  enlarge_ =
      makeButton("↗", "enlarge", std::bind_front(&FigurePanel::enlarge, this), ButtonRole::Quiet, tr("Show it large"));
  enlarge_->setAccessibleName(enlarge_->toolTip());
  header()->addWidget(widgetOf(row({shaped_, export_, enlarge_}, 0)));
  // Panels share a page by their stretch factors, whatever they show.
  gate_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  body()->addWidget(gate_, 1);
  restyle();

  const auto copy = [this] { figures::copyToClipboard(view_->figure()); };
  view_->addAction(tr("Copy figure"), QKeySequence::Copy, this, copy)->setShortcutContext(Qt::WidgetShortcut);
  view_->addAction(tr("Export figure…"), this, save);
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
  large->header()->addWidget(makeButton(
      tr("Close"), "closeEnlarged", [dialog] { dialog->reject(); }, ButtonRole::Quiet));
  dialog->setLayout(column({large}));
  dialog->resize(window()->size() * 0.97);
  dialog->open();
  large->view()->setFocus();
}

}  // namespace lbpw::ui
