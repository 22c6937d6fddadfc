#include "ui/views/results/results_page.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QMessageBox>

#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/export/export_dialog.hpp"
#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

using Figures = std::vector<figures::Figure>;

Figures accuracyAndTime(const ExperimentResult& result, int /*method*/) {
  return {figures::accuracyFigure(result, publishedFigures(result)), figures::timeFigure(result)};
}

Figures perClass(const ExperimentResult& result, int /*method*/) {
  return {figures::perClassFigure(result, figures::ClassMeasure::Recall),
          figures::perClassFigure(result, figures::ClassMeasure::Precision)};
}

Figures mistakesAndRanks(const ExperimentResult& result, int method) {
  return {figures::commonMistakesFigure(result, method), figures::rankFigure(result)};
}

Figures sweepCurves(const ExperimentResult& result, int /*method*/) {
  Figures curves(result.sweeps.size());
  std::ranges::transform(result.sweeps, curves.begin(), figures::sweepFigure);
  return curves;
}

Figures learnedInFirstTrial(const ExperimentResult& result, int method) {
  return figures::figuresOf(result.methods[method].trials.front().learned, result.methods[method].title);
}

}  // namespace

ResultsPage::ResultsPage(Workbench& bench)
    : bench_(bench), table_(makeTable("runs", &sorted_)), confusion_(new ConfusionView(bench.thumbnails)) {
  views_->addView(tr("Confusion"), confusion_);
  addBoard(tr("Accuracy and time"), "accuracy", accuracyAndTime);
  addBoard(tr("Per class"), "perClass", perClass);
  addBoard(tr("Mistakes and ranks"), "mistakes", mistakesAndRanks);
  addBoard(tr("Accuracy against…"), "sweeps", sweepCurves,
           tr("This run varied nothing. “Accuracy against…” on the left offers the number of neighbours, the size of "
              "the training set, rotation, noise, blur and gamma."),
           {tr("Run it against the number of neighbours"), [this] { sweepChosen(); }});
  addBoard(tr("What was learned"), "learned", learnedInFirstTrial,
           tr("This method has nothing learned to show. Choose another row of the table."));

  split_->addWidget(makeTableCard());
  split_->addWidget(views_);
  split_->setChildrenCollapsible(false);
  split_->setHandleWidth(8);
  split_->setStretchFactor(1, 1);
  connect(split_, &QSplitter::splitterMoved, this, [this] { splitByUser_ = true; });
  content()->addWidget(split_);

  connect(&bench.workspace, &Workspace::replaced, this, [this] {
    newestRun_ = 0;
    setChosen({});
  });
  connect(&bench.workspace, &Workspace::runsChanged, this, &ResultsPage::listRuns);
  follow(&bench.workspace, &Workspace::corpusChanged);
  follow(&bench.launcher, &ExperimentLauncher::activityChanged);
  follow(views_->tabs(), &QTabBar::currentChanged);
}

QWidget* ResultsPage::makeTableCard() {
  table_->setSortingEnabled(true);
  table_->horizontalHeader()->setSortIndicatorShown(false);
  table_->sortByColumn(RunTableModel::Number, Qt::DescendingOrder);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->setMinimumHeight(2 * table_->verticalHeader()->defaultSectionSize());
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& current) {
    if (current.isValid()) setChosen(runs_.rows().at(sorted_.mapToSource(current).row()));
  });

  auto* menu = new QMenu(this);
  menu->addAction(tr("Export the table of methods…"), this, [this] {
    exportTable(figures::summaryTable(*chosen_.run.result, publishedFigures(*chosen_.run.result)), "methods", this);
  });
  menu->addAction(tr("Export the significance tests…"), this,
                  [this] { exportTable(figures::comparisonTable(*chosen_.run.result), "comparisons", this); });
  menu->addAction(tr("Copy as command"), this,
                  [this] { QGuiApplication::clipboard()->setText(qt(commandFor(chosen_.run.result->experiment))); });
  menu->addSeparator();
  menu->addAction(tr("Go back to its settings"), this,
                  [this] { bench_.workspace.setSettings(chosen_.run.result->experiment); });
  QAction* remove = menu->addAction(tr("Delete…"), QKeySequence::Delete, this, &ResultsPage::removeChosen);
  remove->setShortcutContext(Qt::WidgetShortcut);
  table_->addActions(menu->actions());
  table_->setContextMenuPolicy(Qt::ActionsContextMenu);
  QPushButton* more = makeButton(tr("This run ▾"), "runMenu", ButtonRole::Quiet);
  more->setMenu(menu);

  tableCard_->addControl(more);
  tableCard_->body()->addWidget(table_, 1);
  tableCard_->body()->addWidget(warnings_);
  return tableCard_;
}

void ResultsPage::addBoard(const QString& title, const char* name, FigureSource source, const QString& otherwise,
                           Remedy remedy) {
  boards_.push_back({new FigureBoard(name), source, otherwise, std::move(remedy)});
  views_->addView(title, boards_.back().board);
}

void ResultsPage::listRuns() {
  const std::vector<Run>& runs = bench_.workspace.runs();
  runs_.setRuns(runs);
  if (runs.empty()) return setChosen({});
  tableFits_ = false;
  for (const auto column : {RunTableModel::AgainstBest, RunTableModel::TopRanks, RunTableModel::Published})
    table_->setColumnHidden(column, runs_.isBlank(column));

  // A new run takes the choice; a run that only grows leaves it where the user put it.
  const bool keep = runs.back().id <= newestRun_ && bench_.workspace.findRun(chosen_.run.id);
  newestRun_ = runs.back().id;
  keep ? choose(chosen_.run.id, chosen_.method) : choose(newestRun_, 0);
}

void ResultsPage::choose(int run, int method) {
  const auto found =
      std::ranges::find_if(runs_.rows(), [&](const RunRow& row) { return row.run.id == run && row.method == method; });
  table_->setCurrentIndex(sorted_.mapFromSource(runs_.index(int(found - runs_.rows().begin()), 0)));
}

void ResultsPage::setChosen(const RunRow& chosen) {
  chosen_ = chosen;
  confusion_->setChosen(chosen);
  invalidate();
}

void ResultsPage::showCell(int run, int method, int truth, int predicted) {
  choose(run, method);
  views_->showView(confusion_);
  confusion_->showSamples(method, truth, predicted);
}

void ResultsPage::fill() {
  if (!chosen_.run.result) return explain(noRunsText(bench_), compareRemedy(bench_));
  const ExperimentResult& result = *chosen_.run.result;
  tableCard_->setTitle(tr("Run %1: %2").arg(chosen_.run.id).arg(verdictOf(result)));
  warnings_->showFor(result.dataset, result.experiment.data.path);
  if (!std::exchange(tableFits_, true)) fitTable();
  for (const Board& entry : boards_)
    if (entry.board == views_->currentView())
      entry.board->showFigures(entry.source(result, chosen_.method), entry.otherwise,
                               bench_.workspace.corpus() && !bench_.launcher.comparing() ? entry.remedy : Remedy{});
}

void ResultsPage::fitTable() {
  constexpr int kMostRows = 6;
  constexpr int kRoomForArrow = 10;
  for (int column = 0; column < RunTableModel::Settings; ++column) {
    table_->resizeColumnToContents(column);
    table_->setColumnWidth(column, std::min(table_->columnWidth(column) + kRoomForArrow, width() / 4));
  }
  if (splitByUser_) return;
  const int rows = std::min(runs_.rowCount(), kMostRows) * table_->verticalHeader()->defaultSectionSize();
  const int rest = tableCard_->minimumSizeHint().height() - table_->minimumHeight();
  const int wanted = rest + table_->horizontalHeader()->sizeHint().height() + rows + 4;
  split_->setSizes({wanted, height() - wanted - split_->handleWidth()});
}

void ResultsPage::sweepChosen() {
  Experiment experiment = chosen_.run.result->experiment;
  experiment.sweeps = {{Sweep::Kind::Bits, infoOf(Sweep::Kind::Bits).usualValues}};
  bench_.launcher.launch(experiment);
}

void ResultsPage::removeChosen() {
  const int run = chosen_.run.id;
  if (QMessageBox::question(this, tr("Delete run"), tr("Delete run %1 with all its methods?").arg(run)) ==
      QMessageBox::Yes)
    bench_.workspace.removeRun(run);
}

}  // namespace lbpw::ui
