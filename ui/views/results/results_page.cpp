#include "ui/views/results/results_page.hpp"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <algorithm>
#include <sstream>

#include "core/evaluation/result.hpp"
#include "core/tasks/sweeps.hpp"
#include "ui/figures/draw/table_figure.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/plots/regress_figures.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/figures/plots/study_figures.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/structures/lab_view.hpp"

namespace lbpw::ui {
namespace {

using Figures = std::vector<figures::Figure>;

Figures accuracyAndTime(const ExperimentResult& result, int /*method*/) {
  return {figures::accuracyFigure(result, publishedFigures(result)), figures::timeFigure(result)};
}

Figures mistakesByClass(const ExperimentResult& result, int method) {
  return {figures::commonMistakesFigure(result, method), figures::rankFigure(result),
          figures::perClassFigure(result, figures::ClassMeasure::Recall),
          figures::perClassFigure(result, figures::ClassMeasure::Precision)};
}

Figures errorsOfValues(const ExperimentResult& result, int method) {
  return {figures::predictedFigure(result, method), figures::predictionIntervalsFigure(result, method)};
}

Figures variations(const ExperimentResult& result, int /*method*/) {
  Figures all = mapped(result.sweeps, figures::sweepFigure);
  all.push_back(figures::ablationFigure(result));
  all.push_back(figures::tableFigure("tuning", tr("What tuning chose"), figures::tuningTable(result)));
  return all;
}

/// From pairs of a run's number and a method's place.
std::vector<RunRow> rowsNamedIn(const std::string& names) {
  std::vector<RunRow> rows;
  std::istringstream numbers(names);
  for (RunRow row; numbers >> row.run.id >> row.method;) rows.push_back(row);
  return rows;
}

}  // namespace

ResultsPage::ResultsPage(Workbench& bench, TaskKind task)
    : bench_(bench),
      task_(task),
      combining_(bench.jobs, Lane::Instant),
      table_(makeTable("runs", &sorted_)),
      menu_(new RunMenu(bench, task, this)) {
  addViews();
  split_->addWidget(makeTableCard());
  split_->addWidget(tabs_->views());
  split_->setChildrenCollapsible(false);
  split_->setHandleWidth(8);
  split_->setStretchFactor(1, 1);
  connect(split_, &QSplitter::splitterMoved, this, [this] { splitByUser_ = true; });
  tabs_->addBanner(split_);
  content()->addWidget(tabs_);
  const auto showTable = [this] {
    tableCard_->setVisible(tabs_->currentView() != overview_ && tabs_->currentView() != study_);
    tableFits_ = false;
    invalidate();
  };
  connect(tabs_->tabs(), &QTabBar::currentChanged, this, showTable);
  showTable();

  connect(&bench.workspace, &Workspace::replaced, this, [this] { newestRun_ = 0; });
  connect(&bench.workspace.runs, &Part::changed, this, &ResultsPage::listRuns);
  follow({&bench.workspace.corpus});
  follow(&bench.launcher, &ExperimentLauncher::activityChanged);
}

void ResultsPage::addViews() {
  const auto own = [this](ResultView* view) { return views_.emplace_back(view); };
  if (labelsPixels(task_)) {
    tabs_->addView(tr("Figures"), own(makeResultBoard("runFigures", [](const ExperimentResult& result, int /*method*/) {
                     return figures::figuresOf(result);
                   })));
    return tabs_->addView(tr("Tests"), own(makeTestsView()), tr("The significance of every difference"),
                          "statistics.md#intervals-and-tests");
  }
  ResultView* varied = own(makeResultBoard(
      "sweeps", variations,
      tr("This run varied nothing. Vary, on the left, sweeps or tunes any setting and sets up an ablation."),
      [this] { return sweepRemedy(); }, FigureBoard::OnSheet()));
  varied->follow(&bench_.launcher, &ExperimentLauncher::activityChanged);
  varied->follow({&bench_.workspace.corpus});
  QVBoxLayout* sheet =
      column({own(makeResultBoard("accuracy", accuracyAndTime, {}, {}, FigureBoard::OnSheet{220, 2, true})), varied,
              own(makeTestsView())});
  // What a run varied is what it was made for, and comes first.
  auto* scores = own(new ResultView([sheet, varied](const RunRow& row) {
    const Experiment& run = row.run.result->experiment;
    sheet->removeWidget(varied);
    sheet->insertWidget(run.sweeps.empty() && run.tunings.empty() && !run.reference ? 2 : 0, varied);
  }));
  scores->setLayout(column({scrolling(sheet)}));
  overview_ = makeOverviewPage(bench_, std::bind_front(&ResultsPage::showCell, this));
  study_ = makeStudyView(bench_);
  tabs_->addView(tr("Overview"), overview_, tr("The latest comparison at a glance"),
                 "first-comparison.md#open-and-compare");
  tabs_->addView(tr("Scores"), scores, tr("Every run: accuracy, time, sweeps and tests"));
  if (task_ == TaskKind::Regress) {
    tabs_->addView(tr("Errors"), own(makeResultBoard("errors", errorsOfValues)),
                   tr("Predicted against true values, and the prediction intervals"),
                   "regression.md#reading-the-results");
  } else {
    confusion_ = new ConfusionView(bench_.thumbnails);
    map_ = makeFeatureMapView(bench_);
    QWidget* mistakes =
        scrolling(column({atLeast(400, own(confusion_)),
                          own(makeResultBoard("mistakes", mistakesByClass, {}, {}, FigureBoard::OnSheet{300, 2, true})),
                          own(makeRocView()), atLeast(440, map_)}));
    tabs_->addView(tr("Mistakes"), mistakes, tr("Confusion matrices, each class, ROC curves and a map of the samples"));
  }
  tabs_->addView(tr("Study"), study_, tr("Methods by datasets, and their ranks"),
                 "window.md#a-study-of-several-datasets");
}

void ResultsPage::showSummary(bool ofStudy) { TabbedPage::reveal(ofStudy ? study_ : overview_); }

QWidget* ResultsPage::makeTableCard() {
  table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  table_->setSortingEnabled(true);
  table_->horizontalHeader()->setSortIndicatorShown(false);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->setMinimumHeight(2 * table_->verticalHeader()->defaultSectionSize());
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ResultsPage::readSelection);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ResultsPage::readSelection);
  table_->addActions(menu_->actions());
  table_->setContextMenuPolicy(Qt::ActionsContextMenu);
  QPushButton* more = makeButton(tr("This run ▾"), "runMenu", ButtonRole::Quiet);
  more->setMenu(menu_);

  tableCard_->addControl(more);
  const auto save = [this] {
    offerExport(mapped(figures::tablesOf(shown_.run.result),
                       [this](const figures::Figure& one) { return one.keyed(nameKeysAround(this)); }),
                this);
  };
  tableCard_->addControl(makeButton(tr("Export…"), "exportTables", save, ButtonRole::Quiet,
                                    tr("The chosen rows as a table, their tests, predictions and splits")));
  appendTo(tableCard_->body(), {{table_, 1}, note_, warnings_});
  return tableCard_;
}

void ResultsPage::listRuns() {
  const std::vector<Run> runs = bench_.workspace.task() == task_ ? bench_.workspace.runs() : std::vector<Run>();
  {
    const QScopedValueRollback listing(listing_, true);
    const bool first = runs_.rows().empty();
    runs_.setRuns(runs);
    if (first) table_->sortByColumn(0, Qt::DescendingOrder);
    tableFits_ = false;
    for (int column = 0; column < runs_.columnCount(); ++column) table_->setColumnHidden(column, runs_.isBlank(column));

    // A new run takes the choice; a run that only grows leaves it where the user put it.
    const int newest = runs.empty() ? 0 : runs.back().id;
    if (newestRun_ == 0) {
      selected_ = rowsNamedIn(bench_.workspace.viewState("selection"));
      current_ = selected_.empty() ? RunRow() : selected_.front();
    }
    const int before = std::exchange(newestRun_, newest);
    const bool keep = (before == 0 || newest <= before) && indexOf(current_.run.id, current_.method).isValid();
    QItemSelectionModel& selection = *table_->selectionModel();
    if (!keep) selected_ = {current_ = {{newest}, 0}};
    selection.setCurrentIndex(indexOf(current_.run.id, current_.method), QItemSelectionModel::NoUpdate);
    for (const RunRow& row : selected_)
      selection.select(indexOf(row.run.id, row.method), QItemSelectionModel::Select | QItemSelectionModel::Rows);
  }
  readSelection();
}

QModelIndex ResultsPage::indexOf(int run, int method) const {
  const auto found =
      std::ranges::find_if(runs_.rows(), [&](const RunRow& row) { return row.run.id == run && row.method == method; });
  return sorted_.mapFromSource(runs_.index(int(found - runs_.rows().begin()), 0));
}

void ResultsPage::readSelection() {
  if (listing_) return;
  const auto rowAt = [this](const QModelIndex& index) {
    return index.isValid() ? runs_.rows().at(sorted_.mapToSource(index).row()) : RunRow{};
  };
  const QModelIndexList indices = table_->selectionModel()->selectedRows();
  selected_ = mapped(indices, rowAt);
  const qsizetype place = std::max<qsizetype>(0, indices.indexOf(table_->currentIndex().siblingAtColumn(0)));
  current_ = selected_.empty() ? rowAt(table_->currentIndex()) : selected_[place];
  std::string names;
  for (const RunRow& row : selected_) names += std::to_string(row.run.id) + ' ' + std::to_string(row.method) + ' ';
  if (bench_.workspace.task() == task_) bench_.workspace.view["selection"] = names;
  if (map_) map_->setChosen(current_);
  if (current_.run.result) menu_->setSubject(current_.run);
  combining_.cancel();
  if (selected_.size() < 2) return setShown(current_);
  const auto combine = [selected = selected_](const Job&) {
    const auto rowOf = [](const RunRow& row) { return ResultRow{row.run.result.get(), row.method, row.run.id}; };
    return std::make_shared<const ExperimentResult>(combineResults(mapped(selected, rowOf)));
  };
  combining_.run(tr("Comparing the selected rows"), combine,
                 [this, place](std::shared_ptr<const ExperimentResult> result) {
                   setShown({{0, std::move(result)}, int(place)});
                 });
}

void ResultsPage::setShown(const RunRow& shown) {
  shown_ = shown;
  invalidate();
  for (ResultView* view : views_) view->setChosen(shown);
  if (!shown.run.result) return;
  figures::NameKeys keys = figures::nameKeysOf(*shown.run.result, shown.run.id);
  for (std::size_t row = 0; shown.run.id == 0 && row < selected_.size(); ++row) {
    const auto& [run, method] = selected_[row];
    keys[shown.run.result->methods[row].title] = figures::nameKey(run.result->methods[method].title, run.id);
  }
  lendNameKeys(this, keys);
}

void ResultsPage::showCell(int run, int method, int truth, int predicted) {
  table_->selectionModel()->setCurrentIndex(indexOf(run, method),
                                            QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  TabbedPage::reveal(confusion_);
  confusion_->showSamples(method, truth, predicted);
}

void ResultsPage::fill() {
  if (!shown_.run.result) return explain(noRunsText(bench_), compareRemedy(bench_));
  const ExperimentResult& result = *shown_.run.result;
  const QString subject = shown_.run.id == 0    ? tr("%1 rows").arg(result.methods.size())
                          : result.name.empty() ? tr("Run %1").arg(shown_.run.id)
                                                : qt(result.name);
  tableCard_->setTitle(subject + ": " + qt(figures::verdictOf(result)));
  showText(note_, qt(current_.run.result->note).simplified());
  warnings_->showFor(result.dataset, result.experiment.data.path);
  if (!tableCard_->isHidden() && !std::exchange(tableFits_, true)) fitTable();
}

void ResultsPage::fitTable() {
  constexpr int kMostRows = 6;
  constexpr int kRoomForArrow = 10;
  constexpr int kLeastSettingsWidth = 70;
  for (int column = 0; column < runs_.columnCount() - 1; ++column) {
    table_->resizeColumnToContents(column);
    table_->setColumnWidth(column, std::min(table_->columnWidth(column) + kRoomForArrow, width() / 4));
  }
  table_->setColumnWidth(runs_.columnCount() - 1, kLeastSettingsWidth);  // It stretches from there.
  if (splitByUser_) return;
  const int rows = std::min(runs_.rowCount(), kMostRows) * table_->verticalHeader()->defaultSectionSize();
  const int rest = tableCard_->minimumSizeHint().height() - table_->minimumHeight();
  const int wanted = rest + table_->horizontalHeader()->sizeHint().height() + rows +
                     table_->horizontalScrollBar()->sizeHint().height() + 4;
  split_->setSizes({wanted, height() - tabs_->tabs()->height() - 8 - wanted - split_->handleWidth()});
}

Remedy ResultsPage::sweepRemedy() {
  if (!bench_.workspace.corpus() || bench_.launcher.comparing() || shown_.run.id == 0 ||
      shown_.run.result->methods.front().outside)
    return {};
  Experiment experiment = shown_.run.result->experiment;
  if (std::ranges::count(sweepsFor(experiment), "bits", &SweepInfo::key) == 0) return {};
  experiment.sweeps = {tidied({"bits"}, experiment)};
  return {tr("Run it against the number of neighbours"), [this, experiment] { bench_.launcher.launch(experiment); }};
}

}  // namespace lbpw::ui
