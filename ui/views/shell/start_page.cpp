#include <QApplication>
#include <QGridLayout>

#include "ui/views/shell/activity.hpp"

namespace lbpw::ui {
namespace {

QWidget* makeOffer(const Activity& offer, FileCommands& files) {
  const TaskKind task = offer.task;
  const auto chooseFolder = [&files, task] { files.chooseFolder(task); };
  QPushButton* folder =
      makeButton(tr("Open a folder…"), (nameOf(task) + "Folder").c_str(), chooseFolder, ButtonRole::Primary);
  const auto chooseLabels = [&files, task] { files.chooseLabelOptions({}, false, task); };
  QPushButton* other =
      task == TaskKind::Regress ? makeButton(tr("A list…"), "regressList", chooseLabels, ButtonRole::Quiet)
      : task == TaskKind::Classify
          ? makeButton(tr("Label options…"), "openWithOptions", chooseLabels, ButtonRole::Quiet)
          : makeButton(tr("Images…"), (nameOf(task) + "Images").c_str(), [&files, task] { files.chooseImages(task); });
  QHBoxLayout* samples = row({makeLabel(tr("Try:"), TextRole::Muted)}, 4);
  for (const BuiltInSample& sample : builtInSamples()) {
    if (sample.task != task) continue;
    const auto open = [&files, sample] { files.open({sample.folder()}, sample.task); };
    samples->addWidget(makeButton(tr(sample.label), sample.name, open, ButtonRole::Quiet,
                                  tr("Synthetic textures that the program generates")));
  }
  samples->addStretch(1);
  QWidget* ways = widgetOf(row({folder, other, nullptr}, 4));
  return new Card(offer.title,
                  {column({makeParagraph(offer.summary, TextRole::Muted), nullptr, ways, widgetOf(samples)})});
}

void listRecent(QVBoxLayout* list, FileCommands& files) {
  clearLayout(list);
  const std::vector<Recent> sources = recentlyOpened();
  if (sources.empty())
    list->addWidget(makeLabel(tr("Nothing yet. You can also drop a folder or file on this window."), TextRole::Muted));
  for (const Recent& source : sources) {
    QLabel* place = makeElidedLabel(TextRole::Muted);
    place->setText(shown(source.path.parent_path()));
    const QString name = withoutMnemonics(place->fontMetrics().elidedText(datasetName(source), Qt::ElideMiddle, 360));
    const auto open = [&files, source] { files.open(source, source.task); };
    list->addWidget(widgetOf(row({makeButton(name, "recent", open, ButtonRole::Quiet), {place, 1}})));
  }
}

}  // namespace

QWidget* makeStartPage(FileCommands& files) {
  auto* icon = new QLabel;
  icon->setPixmap(QApplication::windowIcon().pixmap(56));
  QLabel* purpose =
      makeLabel(tr("Learn Local Binary Pattern structures from labelled images and videos."), TextRole::Muted);
  QVBoxLayout* name =
      column({nullptr, makeLabel(QApplication::applicationDisplayName(), TextRole::Title), purpose, nullptr}, 2);
  auto* offers = new QGridLayout;
  offers->setContentsMargins({});
  offers->setSpacing(kGap);
  // Whole samples on the left, and pixels on the right.
  for (std::array rows{0, 0}; const Activity& activity : allActivities()) {
    const int side = int(labelsPixels(activity.task));
    offers->addWidget(makeOffer(activity, files), rows.at(side)++, side);
    offers->setColumnStretch(side, 1);
  }

  QVBoxLayout* recent = column({}, 0);
  const auto choose = [&files] { files.chooseFile(); };
  auto* earlier = new Card(tr("Recent"), {recent},
                           {makeButton(tr("Open a project, model or list…"), "openFile", choose, ButtonRole::Quiet)});
  QObject::connect(&files, &FileCommands::recentChanged, earlier, [recent, &files] { listRecent(recent, files); });
  listRecent(recent, files);

  QWidget* sheet = widgetOf(column({widgetOf(row({icon, widgetOf(name), nullptr})), widgetOf(offers), earlier}, 16));
  sheet->setMaximumWidth(940);
  return scrolling(column({{nullptr, 2}, row({nullptr, {sheet, 1000}, nullptr}), {nullptr, 3}}));
}

}  // namespace lbpw::ui
