#include <QFileDialog>
#include <QMenu>

#include "ui/views/data/data_page.hpp"
#include "ui/views/settings/experiment_sections.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {
namespace {

QString corpusFacts(const Workbench& bench) {
  const auto corpus = bench.workspace.corpus();
  if (!corpus) return bench.datasets.busy(bench.workspace.task()) ? tr("Reading…") : tr("Could not be read");
  const QString noun = qt(sampleNoun(corpus->dataset(), corpus->kind()));
  const QString samples = countText(corpus->size(), noun, noun + 's');
  return bench.workspace.regresses() ? tr("%1 with values").arg(samples) : samples + qt(targetText(corpus->dataset()));
}

QWidget* makeDatasetRow(Workbench& bench, const DataSource& source, const QString& name, bool alone) {
  Workspace& workspace = bench.workspace;
  const bool open = source.path == workspace.settings().data.path;
  QLabel* title = makeElidedLabel(TextRole::Body, open ? "datasetName" : "otherDataset");
  title->setText(name);
  title->setToolTip(plainTip(shown(source.path)));
  QHBoxLayout* line = row({{atLeast(24, title), 1}}, 0);
  if (!open) {
    line->addWidget(makeButton(
        tr("Show"), "showDataset", [&workspace, source] { workspace.showDataset(source); }, ButtonRole::Quiet,
        tr("Have the pages show this dataset")));
  }
  if (!alone) {
    line->addWidget(makeButton(
        "×", "removeDataset", [&workspace, source] { workspace.removeDataset(source.path); }, ButtonRole::Quiet,
        tr("Remove from the study. Its runs are kept.")));
  }
  QVBoxLayout* lines = column({line}, 0, {kGap, 2, 2, open ? 5 : 2});
  if (open) lines->addWidget(makeLabel(corpusFacts(bench), TextRole::Muted, "datasetFacts"));
  auto* frame = new QFrame;
  frame->setProperty("role", open && !alone ? "chosen" : "method");
  frame->setLayout(lines);
  return frame;
}

}  // namespace

void askForDataset(Workbench& bench, QWidget* parent) {
  const QString start = shown(bench.workspace.settings().data.path.parent_path());
  const QString folder = QFileDialog::getExistingDirectory(parent, tr("Add a dataset"), start);
  if (!folder.isEmpty()) bench.datasets.add({pathOf(folder)});
}

QWidget* makeDatasetList(Workbench& bench) {
  QPushButton* add = makeButton(tr("+ Add"), "addDataset", ButtonRole::Quiet);
  add->setToolTip(tr("Compare the methods on another dataset too"));
  QVBoxLayout* rows = column({}, 4);
  auto* view =
      new LiveView(column({row({makeLabel(tr("Datasets"), TextRole::Heading), nullptr, add}), widgetOf(rows)}, 4));
  add->setMenu(new QMenu(add));
  add->menu()->addAction(tr("A folder…"), view, [view, &bench] { askForDataset(bench, view); });
  add->menu()->addAction(tr("A list, or a folder with label options…"), view, [view, &bench] {
    bool numeric = bench.workspace.regresses();
    if (const std::optional<DataSource> source = askForSource({}, numeric, bench.jobs, view))
      bench.datasets.add(*source);
  });
  view->follow({&bench.workspace.settings, &bench.workspace.datasets, &bench.workspace.corpus});
  view->follow(&bench.datasets, &DatasetOpener::busyChanged);
  view->onRefresh(
      [rows, &bench, listed = std::tuple<std::vector<DataSource>, std::filesystem::path, QString>()]() mutable {
        const std::vector<DataSource> all = bench.workspace.allDatasets();
        // A click that completes a setting elsewhere must find its button still there.
        const std::tuple now{all, bench.workspace.settings().data.path, corpusFacts(bench)};
        if (std::exchange(listed, now) == now) return;
        clearLayout(rows);
        const std::vector<std::string> names = datasetNames(all);
        for (std::size_t place = 0; place < all.size(); ++place) {
          const bool plain = all.size() == 1 || builtInSampleAt(all[place].path);
          QWidget* line =
              makeDatasetRow(bench, all[place], plain ? datasetName(all[place]) : qt(names[place]), all.size() == 1);
          rows->addWidget(line);
          line->show();  // Else the list would be empty for a turn of the event loop.
        }
      });
  return view;
}

}  // namespace lbpw::ui
