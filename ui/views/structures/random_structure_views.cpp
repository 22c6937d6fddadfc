#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {
namespace {

/// Random structures that are measured on request. A study is shown only while it tells of the present settings and
/// samples; the project keeps it, so it comes back with them.
template <class Study>
class StudyView : public LiveView {
 protected:
  StudyView(Workbench& bench, const Watched<Measured<Study>>& part, const QString& name, QString purpose)
      : bench_(bench),
        count_(makeSpinBox(name + "Count", 5, 10000)),
        bits_(makeSpinBox(name + "Bits", 2, 24)),
        run_(makeButton(tr("Run"), qPrintable(name), [this] { start(); })),
        structure_(new FigurePanel(qPrintable(name + "Structure"), tr("Point at a dot"))),
        part_(part),
        purpose_(std::move(purpose)) {
    run_->setFocusPolicy(Qt::StrongFocus);
    bar_ = wrappingRow({count_, makeLabel(tr("structures of")), bits_, makeLabel(tr("neighbours")), run_, nullptr});
    setLayout(column({widgetOf(bar_), {gate_, 1}}));
    connect(&part, &Part::changed, this, [this] {
      structure_->showEmpty(tr("Point at a dot to see its structure."));
      if (const std::optional<Study>& study = part_().found) {
        bits_->setValue(study->settings.bits);
        count_->setValue(study->settings.trials);
      }
    });
    follow({&part, &bench.workspace.corpus, &bench.explorer});
    follow(&bench.launcher, &ExperimentLauncher::activityChanged);
  }

  virtual bool busy() const = 0;
  virtual void start() = 0;
  /// What would be asked for now in place of `study`; absent if something beyond its `settings` differs.
  virtual std::optional<StudySettings> present(const Study& study) const = 0;
  virtual void showStudy(const Study& study) = 0;
  virtual figures::StructurePanel structureOf(const Study& study, int index) const = 0;

  FigurePanel* makePlot(const char* name, const QString& title = {}) {
    auto* plot = new FigurePanel(name, title);
    connect(plot->view(), &figures::FigureWidget::partHovered, this, [this](const figures::Part& part) {
      if (const std::optional<Study>& study = part_().found)
        structure_->showFigure(figures::structuresFigure({}, {structureOf(*study, part.index)}));
    });
    return plot;
  }

  void refresh() override {
    const bool open = bench_.workspace.corpus() != nullptr;
    const auto& [study, pixels] = part_();
    const Remedy run{tr("Run the study"), [this] { start(); }};
    run_->setEnabled(open && !busy());
    gate_->setFixedHeight(130);
    if (busy()) return gate_->say(tr("Measuring random structures…"));
    if (!study) return open ? gate_->say(purpose_, run) : gate_->say(tr("Open a dataset on the Data page first."));
    const std::optional<StudySettings> now = open ? present(*study) : study->settings;
    if (!now || !measuresTheSame(study->settings, *now) || !bench_.workspace.hasPixels(pixels)) {
      const StudySettings wanted = now.value_or(study->settings);
      return gate_->say(
          tr("The last study had other settings or samples. Run it again to measure %1, as the other views do.")
              .arg(figures::patchText(wanted.space, wanted.patch.value_or(0))),
          run);
    }
    showStudy(*study);
    gate_->setFixedHeight(content_->minimumSize().height());
    gate_->open();
  }

  Workbench& bench_;
  QSpinBox* count_;
  QSpinBox* bits_;
  QPushButton* run_;
  QHBoxLayout* bar_ = nullptr;
  FigurePanel* structure_;
  QVBoxLayout* content_ = column();

 private:
  const Watched<Measured<Study>>& part_;
  QString purpose_;
  Gate* gate_ = new Gate(widgetOf(content_));
};

class InformationStudyView : public StudyView<InformationStudy> {
 public:
  explicit InformationStudyView(Workbench& bench)
      : StudyView(bench, bench.workspace.study, "study",
                  tr("MCMI and MmCMI each approximate the information of a structure.\nThe study compares both with "
                     "the true value, for random structures.")) {
    bits_->setValue(StudySettings{}.bits);
    count_->setValue(StudySettings{}.trials);
    appendTo(content_, {row({{atLeast(420, scatter_), 5}, {structure_, 2}}), atLeast(280, series_)});
  }

 private:
  bool busy() const override { return bench_.launcher.studying(); }
  void start() override { bench_.launcher.study(bits_->value(), count_->value(), bench_.explorer.patch()); }
  std::optional<StudySettings> present(const InformationStudy& /*study*/) const override {
    return bench_.explorer.studySettings(bits_->value(), count_->value());
  }

  void showStudy(const InformationStudy& study) override {
    series_->showFigure(figures::informationTrialsFigure(study));
    scatter_->showFigure(figures::informationScatterFigure(study));
    if (!structure_->figure().empty() || study.learned.empty()) return;
    const int first = int(study.trials.size());
    structure_->showFigure(figures::structuresFigure({}, {structureOf(study, first), structureOf(study, first + 1)})
                               .named("information-structures", tr("The structures marked in the scatter")));
  }

  figures::StructurePanel structureOf(const InformationStudy& study, int index) const override {
    const int learned = index - int(study.trials.size());
    const StudyTrial& subset = learned < 0 ? study.trials.at(index) : study.learned.at(learned);
    return {.title = learned < 0    ? tr("Structure %1").arg(index + 1).toStdString()
                     : learned == 0 ? "MCMI"
                                    : "MmCMI",
            .structure = subset.neighbours,
            .note = bitsText(subset.trueInformation).toStdString(),
            .space = study.settings.space};
  }

  FigurePanel* series_ = makePlot("studyTrials");
  FigurePanel* scatter_ = makePlot("studyScatter");
};

class AccuracyStudyView : public StudyView<AccuracyStudy> {
 public:
  explicit AccuracyStudyView(Workbench& bench)
      : StudyView(bench, bench.workspace.accuracyStudy, "accuracy",
                  tr("Random structures are judged by each criterion on half of the samples,\nand by a classifier's "
                     "accuracy on the other half.")) {
    count_->setRange(5, 1000);
    count_->setValue(60);
    bits_->setMaximum(kMostPredictedBits);
    bits_->setValue(kMostPredictedBits);
    bar_->insertWidget(bar_->indexOf(run_), pool_);
    content_->addLayout(row({{atLeast(480, plot_), 5}, {structure_, 2}}));
  }

 private:
  bool busy() const override { return bench_.launcher.studyingAccuracy(); }
  void start() override {
    bench_.launcher.studyAccuracy(
        bench_.explorer.studySettings(bits_->value(), count_->value(), pool_->currentIndex() == 1));
  }
  std::optional<StudySettings> present(const AccuracyStudy& study) const override {
    if (study.classifier != bench_.workspace.settings().classifier) return std::nullopt;
    return bench_.explorer.studySettings(bits_->value(), count_->value(), study.settings.space.neighbourhood.wide);
  }

  void refresh() override {
    QStringList pools;
    if (bench_.workspace.corpus()) pools << qt(bench_.explorer.grid().space.neighbourhood.name()) << "wide";
    pools.removeDuplicates();
    setItems(pool_, pools);
    StudyView::refresh();
  }

  void showStudy(const AccuracyStudy& study) override { plot_->showFigure(figures::accuracyStudyFigure(study)); }

  figures::StructurePanel structureOf(const AccuracyStudy& study, int index) const override {
    const JudgedStructure& judged = study.structures.at(index);
    return {.title = judged.title.empty() ? tr("Random structure %1").arg(index + 1).toStdString() : judged.title,
            .structure = judged.structure,
            .note = tr("Accuracy %1").arg(percentText(judged.accuracy)).toStdString(),
            .space = study.settings.space};
  }

  QComboBox* pool_ = makeComboBox("accuracyPool", 6, {}, tr("The pool of candidates"));
  FigurePanel* plot_ = makePlot("accuracyStudy", tr("Each criterion against held-out accuracy"));
};

}  // namespace

QWidget* makeInformationStudyView(Workbench& bench) { return new InformationStudyView(bench); }
QWidget* makeAccuracyStudyView(Workbench& bench) { return new AccuracyStudyView(bench); }

}  // namespace lbpw::ui
