#include <algorithm>

#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/regress_figures.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/results/result_views.hpp"
#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/caution_line.hpp"

namespace lbpw::ui {
namespace {

bool isStudyOf(const Experiment& run, const StudySettings& study) {
  const GridSettings grid =
      gridSettingsOf(run, study.space.neighbourhood.timeRadius > 0 ? MediaKind::Clip : MediaKind::Image);
  return study.bits == grid.bits && study.space.neighbourhood.name() == grid.space.neighbourhood.name() &&
         study.space.coding == grid.space.coding && study.space.threshold == grid.space.threshold &&
         study.space.layout == grid.space.layout && study.patch.value_or(0) == 0 && study.seed == run.seed;
}

class OverviewPage : public GatedView {
 public:
  OverviewPage(Workbench& bench, const CellShower& showCell) : bench_(bench) {
    QVBoxLayout* words = column({verdict_, widgetOf(row({{context_, 1}, {warnings_, 1}}))}, 2);
    appendTo(content(), {words, {panels_, 1}});

    confusion_->view()->setClickable(!bench.workspace.regresses());
    connect(confusion_->view(), &figures::FigureWidget::partClicked, this, [=, this](const figures::Part& part) {
      if (part.kind == figures::Part::Kind::Cell)
        showCell(shown_.id, figures::leadingMethods(*shown_.result).at(part.panel), part.row, part.column);
    });
    follow({&bench.workspace.runs, &bench.workspace.study, &bench.workspace.corpus, &bench.workspace.settings});
    follow(&bench.launcher, &ExperimentLauncher::activityChanged);
  }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

 private:
  // On an upright page the small figures share the first line, and the wide ones have a line each.
  void arrange() {
    const bool upright = height() > width();
    panels_->setDirection(upright ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    left_->setDirection(upright ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    panels_->setStretch(0, information_->isHidden() ? 3 : 2);
    panels_->setStretch(1, 4);
  }

  void fill() override {
    const bool comparing = bench_.launcher.comparing();
    if (bench_.workspace.runs().empty()) return explain(noRunsText(bench_), compareRemedy(bench_));
    const auto own = filtered(bench_.workspace.runs(), [this](const Run& one) {
      return one.result->experiment.data.path == bench_.workspace.settings().data.path;
    });
    const Run& run = own.empty() ? bench_.workspace.runs().back() : own.back();
    const ExperimentResult& result = *run.result;
    if (std::exchange(shown_, run).result != run.result) showRun(result);
    showStudy();

    QStringList context{result.name.empty() ? tr("Run %1").arg(run.id) : qt(result.name),
                        qt(describe(result.protocol))};
    if (own.size() < bench_.workspace.runs().size()) context.insert(1, datasetName(result.experiment.data));
    if (std::ranges::none_of(result.methods, choosesForItself))
      context << classifierSummary(result.experiment.classifier);
    if (comparing)
      context << tr("more is on its way…");
    else if (result.methods.size() < result.experiment.methods.size())
      context << tr("stopped after %1 of %2 methods").arg(result.methods.size()).arg(result.experiment.methods.size());
    if (!result.sweeps.empty() || result.reference) context << tr("what it varied is under Scores");
    if (!comparing && !result.finished) context << tr("Compare goes on where it stopped");
    context_->setText(context.join(" · "));
  }

  void showRun(const ExperimentResult& result) {
    for (QWidget* panel : {accuracy_, learned_, confusion_})
      lendNameKeys(panel, figures::nameKeysOf(result, shown_.id));
    verdict_->setText(qt(figures::verdictOf(result)));
    warnings_->showFor(result.dataset, result.experiment.data.path);
    accuracy_->showFigure(figures::accuracyFigure(result, publishedFigures(result)));
    if (result.dataset.task == TaskKind::Regress) {
      accuracy_->setTitle(tr("Mean absolute error"));
      confusion_->setTitle(tr("Predicted against true"));
      confusion_->showFigure(figures::predictedFigure(result, figures::bestMethod(result)));
    } else {
      confusion_->showFigure(figures::confusionFigure(result, figures::leadingMethods(result)));
    }
    showLearned(result);

    // The parts of a bank have long names, and each method needs a row of the accuracy plot.
    const bool bank = choosesForItself(result.methods.front());
    information_->setHidden(bank);
    arrange();
    right_->setStretch(0, std::clamp(3 + int(result.methods.size() + publishedFigures(result).size() / 2), 6, 10));
  }

  void showLearned(const ExperimentResult& result) {
    const MethodResult& lead = result.methods.front();
    if (!firstGrid(lead)) {
      const std::vector<figures::Figure> learned = figures::figuresOf(lead.trials.front().learned, lead.title);
      if (!learned.empty()) {
        learned_->setTitle(learned.front().title());
        return learned_->showFigure(learned.front());
      }
    }
    constexpr std::size_t kMostMethods = 4;
    const figures::Figure structures = figures::firstTrialFigure(result, kMostMethods);
    learned_->setTitle(structures.empty() ? tr("Structures") : structures.title());
    if (structures.empty()) return learned_->showEmpty(tr("These methods learn no structure. Add MCMI to see one."));
    learned_->showFigure(structures);
  }

  void showStudy() {
    const Workspace& workspace = bench_.workspace;
    const Experiment& run = shown_.result->experiment;
    const auto& [study, pixels] = workspace.study();
    const bool sameSamples = pixels.fingerprint == shown_.result->fingerprint ||
                             (workspace.hasPixels(pixels) && run.data == workspace.settings().data);
    if (study && sameSamples && pixels.preprocessing == run.preprocessing && isStudyOf(run, study->settings))
      return information_->showFigure(figures::informationScatterFigure(*study));
    if (bench_.launcher.studying()) return information_->showEmpty(tr("Measuring random structures…"));
    if (!workspace.corpus()) return information_->showEmpty(tr("The information study needs the dataset."));
    const QString news = study ? tr("The study under Structures, Information has other settings than this run.")
                               : tr("The study compares approximated with true information.");
    // A study takes the settings on the left.
    const Experiment& now = workspace.settings();
    if (std::tie(now.data, now.shared, now.preprocessing, now.seed) !=
        std::tie(run.data, run.shared, run.preprocessing, run.seed))
      return information_->showEmpty(news);
    const int bits = gridSettingsOf(run, workspace.corpus()->kind()).bits;
    information_->showEmpty(
        news, {tr("Run the study"), [this, bits] { bench_.launcher.study(bits, StudySettings{}.trials); }});
  }

  Workbench& bench_;
  Run shown_;
  QLabel* verdict_ = makeParagraph({}, TextRole::Heading, "verdict");
  QLabel* context_ = makeElidedLabel(TextRole::Muted);
  CautionLine* warnings_ = new CautionLine;
  FigurePanel* accuracy_ = new FigurePanel("overviewAccuracy", tr("Accuracy"));
  FigurePanel* learned_ = new FigurePanel("overviewStructures", tr("Structures"));
  FigurePanel* information_ = new FigurePanel("overviewInformation", tr("Information"));
  FigurePanel* confusion_ = new FigurePanel("overviewConfusion", tr("Confusion matrices"));
  QVBoxLayout* left_ = column({{learned_, 4}, {information_, 5}});
  QVBoxLayout* right_ = column({accuracy_, {confusion_, 10}});
  QHBoxLayout* panels_ = row({left_, right_});
};

}  // namespace

QWidget* makeOverviewPage(Workbench& bench, const CellShower& showCell) { return new OverviewPage(bench, showCell); }

}  // namespace lbpw::ui
