#include "ui/views/widgets/figure_panel.hpp"

#include <QAction>
#include <QDialog>

#include "ui/models/workspace.hpp"
#include "ui/views/export/export_dialog.hpp"

namespace lbpw::ui {

FigurePanel::FigurePanel(const char* name, const QString& title, QWidget* parent)
    : Card(title, parent), titled_(!title.isEmpty()) {
  setObjectName(name);
  export_->setToolTip(tr("Save as PDF, SVG or PNG, or its numbers as CSV or LaTeX"));
  enlarge_->setToolTip(tr("Show it large"));
  enlarge_->setAccessibleName(enlarge_->toolTip());
  offerTools(false);
  connect(enlarge_, &QPushButton::clicked, this, &FigurePanel::enlarge);
  connect(export_, &QPushButton::clicked, this, [this] { exportAllFigures({figure()}, this); });
  shaped_->setToolTip(tr("Series are hidden or reordered, or the axes are set. Export… changes that."));
  connect(shaped_, &QPushButton::clicked, export_, &QPushButton::click);
  QHBoxLayout* tools = row({shaped_, export_, enlarge_});
  tools->setSpacing(0);
  header()->addWidget(widgetOf(tools));
  shaped_->hide();
  // Panels share a page by their stretch factors, whatever they show.
  for (QWidget* content : std::initializer_list<QWidget*>{empty_, view_}) {
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    stack_->addWidget(content);
  }
  body()->addLayout(stack_, 1);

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
  figure_ = figure;
  restyle();
  if (!titled_) setTitle(view_->figure().title());
  stack_->setCurrentWidget(view_);
  offerTools(true);
}

void FigurePanel::showEmpty(const QString& text, Remedy remedy) {
  figure_ = {};
  restyle();
  empty_->say(text, std::move(remedy));
  stack_->setCurrentWidget(empty_);
  offerTools(false);
}

void FigurePanel::showEvent(QShowEvent* /*event*/) {
  if (!workspace_ && workspaceAround(this)) restyle();
}

void FigurePanel::restyle() {
  if (!workspace_) {
    workspace_ = workspaceAround(this);
    if (workspace_) connect(workspace_, &Workspace::stylingChanged, this, &FigurePanel::restyle);
  }
  const bool styled = workspace_ && !figure_.empty();
  view_->setFigure(styled ? figure_.styled(workspace_->styling()) : figure_);
  shaped_->setVisible(styled && workspace_->styling().shapes.contains(figure_.kind()));
}

void FigurePanel::offerTools(bool offered) {
  export_->setEnabled(offered);
  enlarge_->setEnabled(offered);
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
