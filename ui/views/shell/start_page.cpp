#include "ui/views/shell/start_page.hpp"

#include <QApplication>

#include "ui/models/recent_list.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

StartPage::StartPage(FileCommands& files) : files_(files) {
  auto* icon = new QLabel;
  icon->setPixmap(QApplication::windowIcon().pixmap(56));
  QVBoxLayout* name =
      column({nullptr, makeLabel(QApplication::applicationDisplayName(), TextRole::Title),
              makeLabel(tr("Learn Local Binary Pattern structures from labelled images and videos."), TextRole::Muted),
              nullptr},
             2);

  QHBoxLayout* offers = row();
  for (const Activity& activity : allActivities()) offers->addWidget(makeOffer(activity), 1);
  QWidget* sheet =
      widgetOf(column({widgetOf(row({icon, widgetOf(name), nullptr})), widgetOf(offers), makeEarlierWork()}));
  sheet->layout()->setSpacing(16);
  sheet->setMaximumWidth(940);
  setLayout(column({scrolling(column({{nullptr, 2}, row({nullptr, {sheet, 1000}, nullptr}), {nullptr, 3}}))}));
  connect(&files_, &FileCommands::recentChanged, this, &StartPage::listRecent);
  listRecent();
}

QWidget* StartPage::makeOffer(const Activity& offer) {
  const auto button = [this](const QString& label, const std::string& name, ButtonRole role, const auto& act) {
    QPushButton* made = makeButton(label, name.c_str(), role);
    connect(made, &QPushButton::clicked, this, act);
    return made;
  };
  QHBoxLayout* ways = row({button(tr("Open a folder…"), nameOf(offer.task) + "Folder", ButtonRole::Primary,
                                  [this, task = offer.task] { files_.chooseFolder(task); })});
  ways->addWidget(offer.task == TaskKind::Classify
                      ? button(tr("Label options…"), "openWithOptions", ButtonRole::Quiet,
                               [this] { files_.chooseLabelOptions({}); })
                      : button(tr("Images…"), nameOf(offer.task) + "Images", ButtonRole::Ordinary,
                               [this, task = offer.task] { files_.chooseImages(task); }));
  QHBoxLayout* samples = row({makeLabel(tr("Try:"), TextRole::Muted)});
  for (const BuiltInSample& sample : builtInSamples()) {
    if (sample.task != offer.task) continue;
    QPushButton* made = button(tr(sample.label), sample.name, ButtonRole::Quiet,
                               [this, sample] { files_.open({sample.folder()}, sample.task); });
    made->setToolTip(tr("Synthetic textures that the program generates"));
    samples->addWidget(made);
  }
  for (QHBoxLayout* line : {ways, samples}) {
    line->setSpacing(4);
    line->addStretch(1);
  }
  auto* card = new Card(offer.title);
  card->body()->addLayout(
      column({makeParagraph(offer.summary, TextRole::Muted), nullptr, widgetOf(ways), widgetOf(samples)}));
  return card;
}

QWidget* StartPage::makeEarlierWork() {
  QPushButton* file = makeButton(tr("Open a project, model or list…"), "openFile", ButtonRole::Quiet);
  connect(file, &QPushButton::clicked, &files_, &FileCommands::chooseFile);
  recent_->setSpacing(0);
  auto* card = new Card(tr("Recent"));
  card->addControl(file);
  card->body()->addLayout(recent_);
  return card;
}

void StartPage::listRecent() {
  clearLayout(recent_);
  const std::vector<Recent> sources = recentlyOpened();
  if (sources.empty())
    recent_->addWidget(
        makeLabel(tr("Nothing yet. You can also drop a folder or file on this window."), TextRole::Muted));
  for (const Recent& source : sources) {
    const QString name = fontMetrics().elidedText(datasetName(source), Qt::ElideMiddle, 360);
    QPushButton* button = makeButton(withoutMnemonics(name), "recent", ButtonRole::Quiet);
    connect(button, &QPushButton::clicked, this, [this, source] { files_.open(source, source.task); });
    QLabel* place = makeElidedLabel(TextRole::Muted);
    place->setText(shown(source.path.parent_path()));
    recent_->addWidget(widgetOf(row({button, {place, 1}})));
  }
}

}  // namespace lbpw::ui
