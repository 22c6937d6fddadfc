#include <algorithm>

#include "ui/figures/export/catalogue.hpp"
#include "ui/views/results/result_views.hpp"
#include "ui/views/settings/experiment_sections.hpp"

namespace lbpw::ui {
namespace {

class DatasetsView : public GatedView {
 public:
  explicit DatasetsView(Workbench& bench) : bench_(bench) {
    appendTo(content(), {row({{column({verdict_, progress_, warnings_}, 2), 1}, resume_, chooser_})});
    appendTo(addSheet(content()), {table_, figures_, nullptr});
    follow({&bench.workspace.runs, &bench.workspace.studies, &bench.workspace.datasets, &bench.workspace.settings});
    follow(&bench.launcher, &ExperimentLauncher::activityChanged);
    follow(chooser_, &QComboBox::activated);
  }

 private:
  void fill() override {
    const std::vector<Study>& studies = bench_.workspace.studies();
    if (studies.empty() && bench_.workspace.allDatasets().size() > 1)
      return explain(tr("Compare now tests the methods on every dataset."),
                     {tr("Compare"), [this] { bench_.launcher.compare(); }});
    if (studies.empty()) {
      return explain(
          tr("A study compares the methods on several datasets, and ranks them.\nAdd datasets, then press Compare."),
          {tr("Add a dataset…"), [this] { askForDataset(bench_, this); }});
    }
    QStringList titles;
    for (const Study& study : studies)
      titles.prepend(tr("Study %1: %2").arg(titles.size() + 1).arg(methodsSummary(study.experiments.front())));
    titles.front() == chooser_->itemText(0) ? setItems(chooser_, titles) : setItems(chooser_, titles, 0);
    chooser_->setVisible(studies.size() > 1);
    study_ = studies[studies.size() - 1 - chooser_->currentIndex()];

    const StudyResult summary = summariseStudy(study_, mapped(bench_.workspace.runs(), &Run::result));
    const auto done =
        std::ranges::count_if(summary.results, [](const auto& result) { return result && result->finished; });
    const bool whole = done == std::ssize(summary.results);
    const QString count = tr("%1 of %2 datasets are done.").arg(done).arg(summary.results.size());
    showText(verdict_, qt(summary.verdict));
    showText(progress_, whole ? QString() : bench_.launcher.comparing() ? count : tr("It was stopped. ") + count);
    showText(warnings_, whole ? sentencesText(summary.warnings) : QString());
    resume_->setVisible(!whole && !bench_.launcher.comparing());
    std::vector<figures::Figure> all = figures::figuresOf(summary);
    const auto rest = all.begin() + (all.empty() ? 0 : 1);
    table_->showFigures(std::vector(all.begin(), rest), tr("Nothing is measured yet."));
    figures_->showFigures(std::vector(rest, all.end()));
    figures_->setVisible(rest != all.end());
  }

  Workbench& bench_;
  Study study_;
  QLabel* verdict_ = makeParagraph({}, TextRole::Heading, "studyVerdict");
  QLabel* progress_ = makeParagraph({}, TextRole::Muted, "studyProgress");
  QLabel* warnings_ = makeParagraph({}, TextRole::Muted);
  QPushButton* resume_ = makeButton(
      tr("Go on"), "resumeStudy", [this] { bench_.launcher.resume(study_); }, ButtonRole::Primary,
      tr("Measures only what is missing"));
  QComboBox* chooser_ = makeComboBox("studyChooser", 16);
  FigureBoard* table_ = new FigureBoard("studyTable", FigureBoard::OnSheet{200, 1});
  FigureBoard* figures_ = new FigureBoard("studyFigures", FigureBoard::OnSheet{320});
};

}  // namespace

QWidget* makeStudyView(Workbench& bench) { return new DatasetsView(bench); }

}  // namespace lbpw::ui
