#include "ui/views/shell/classify_activity.hpp"

#include <QAction>

#include "core/features/method.hpp"
#include "ui/models/text.hpp"
#include "ui/views/data/data_page.hpp"
#include "ui/views/model/model_page.hpp"
#include "ui/views/results/overview_page.hpp"
#include "ui/views/results/results_page.hpp"
#include "ui/views/settings/sidebar.hpp"
#include "ui/views/structures/pages.hpp"

namespace lbpw::ui {

Activity::Offer ClassifyActivity::offer() {
  const auto sample = [this](MediaKind kind) { return [this, kind] { open({sampleFolder(kind)}); }; };
  return {.task = std::string(kClassifyTask),
          .title = tr("Classify samples"),
          .summary = tr("Tell what each image or video shows, and compare methods. It needs a folder with one folder "
                        "for each class, or a CSV list."),
          .samples = {{tr("Image sample"), "imageSample", sample(MediaKind::Image)},
                      {tr("Video sample"), "videoSample", sample(MediaKind::Clip)}}};
}

Activity::Views ClassifyActivity::makeViews() {
  const std::vector<QAction*> actions = makeActions();
  return {makePages(), new Sidebar(bench_, actions.front(), actions.back()), actions};
}

std::vector<Activity::Page> ClassifyActivity::makePages() {
  auto* data = new DataPage(bench_);
  auto* overview = new OverviewPage(bench_);
  auto* results = new ResultsPage(bench_);
  model_ = new ModelPage(bench_.workspace, bench_.jobs, bench_.thumbnails, history());

  connect(data, &DataPage::labelOptionsWanted, this,
          [this] { files_.chooseLabelOptions(bench_.workspace.settings().data); });
  connect(&bench_.workspace, &Workspace::replaced, data, [=, this] {
    if (bench_.workspace.isOpen()) showPage(bench_.workspace.runs().empty() ? static_cast<QWidget*>(data) : overview);
  });
  connect(&bench_.launcher, &ExperimentLauncher::launched, overview, [=, this] {
    if (!results->isVisible()) showPage(overview);
  });
  connect(overview, &OverviewPage::cellClicked, results, [=, this](int run, int method, int truth, int predicted) {
    results->showCell(run, method, truth, predicted);
    showPage(results);
  });
  connect(&files_, &FileCommands::modelChosen, model_, [this](const std::filesystem::path& file) {
    showPage(model_);
    model_->openModel(file);
  });
  return {{tr("Data"), data, tr("Classes, samples and skipped files")},
          {tr("Overview"), overview, tr("The latest comparison at a glance")},
          {tr("Structures"), makeStructuresPage(bench_), tr("Compare, step through and edit structures")},
          {tr("Information"), makeInformationPage(bench_), tr("What structures say about the class")},
          {tr("Results"), results, tr("Every run in detail")},
          {tr("Model"), model_, tr("Train a model, keep it, and classify new files")}};
}

std::vector<QAction*> ClassifyActivity::makeActions() {
  auto* compare = new QAction(tr("&Compare"), this);
  compare->setShortcut(tr("Ctrl+R"));
  compare->setToolTip(tr("Train and test the methods above on the same splits (Ctrl+R)"));
  connect(compare, &QAction::triggered, &bench_.launcher, &ExperimentLauncher::compare);
  auto* findBest = new QAction(tr("Find the &best model"), this);
  findBest->setShortcut(tr("Ctrl+B"));
  findBest->setToolTip(
      plainTip(tr("Method auto: it chooses structures, scales and codings by itself, and is tested "
                  "beside the methods above. It takes longer. (Ctrl+B)")));
  connect(findBest, &QAction::triggered, this, [this] { bench_.launcher.compareWith(automaticMethod()); });

  const auto enable = [=, this] {
    const Experiment& settings = bench_.workspace.settings();
    const Corpus* corpus = bench_.workspace.corpus();
    const bool runnable = corpus && problemWith(settings, corpus->kind()).isEmpty();
    compare->setEnabled(runnable);
    findBest->setEnabled(runnable || (corpus && settings.methods.empty()));
  };
  for (const auto change : {&Workspace::settingsChanged, &Workspace::corpusChanged})
    connect(&bench_.workspace, change, this, enable);
  enable();
  return {compare, findBest};
}

bool ClassifyActivity::hasLooseWork() const { return model_ && model_->hasUnsavedModel(); }

void ClassifyActivity::settleLooseWork(const std::function<void()>& then) {
  model_ ? model_->settleUnsavedModel(then) : then();
}

}  // namespace lbpw::ui
