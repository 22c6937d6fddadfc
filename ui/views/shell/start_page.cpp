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
              nullptr});
  name->setSpacing(2);
  recent_->setSpacing(0);
  recentCard_->body()->addLayout(recent_);

  QHBoxLayout* ways = row();
  ways->addWidget(makeOwnData(), 3);
  ways->addWidget(makeSamples(), 2);
  QWidget* sheet = widgetOf(column({widgetOf(row({icon, widgetOf(name), nullptr})), widgetOf(ways), recentCard_}));
  sheet->layout()->setSpacing(16);
  sheet->setFixedWidth(780);
  QVBoxLayout* page = column();
  page->addStretch(2);
  page->addLayout(row({nullptr, sheet, nullptr}));
  page->addStretch(3);
  setLayout(column({scrolling(page)}));
  connect(&files_, &FileCommands::recentChanged, this, &StartPage::listRecent);
  listRecent();
}

QWidget* StartPage::makeOwnData() {
  QPushButton* folder = makeButton(tr("Open a folder…"), "openFolder", ButtonRole::Primary);
  QPushButton* file = makeButton(tr("Open a file…"), "openFile");
  QPushButton* options = makeButton(tr("Label options…"), "openWithOptions", ButtonRole::Quiet);
  connect(folder, &QPushButton::clicked, &files_, &FileCommands::chooseFolder);
  connect(file, &QPushButton::clicked, &files_, &FileCommands::chooseFile);
  connect(options, &QPushButton::clicked, this, [this] { files_.chooseLabelOptions({}); });
  auto* card = new Card(tr("Your data"));
  card->body()->addLayout(
      column({makeParagraph(tr("A folder with one folder for each class; or a CSV list of samples, a project "
                               "or a model. You can also drop it on this window."),
                            TextRole::Muted),
              nullptr, widgetOf(row({folder, file, options, nullptr}))}));
  return card;
}

QWidget* StartPage::makeSamples() {
  const auto offer = [this](const QString& label, const char* name, MediaKind kind) {
    QPushButton* button = makeButton(label, name);
    connect(button, &QPushButton::clicked, this, [this, kind] { files_.open({sampleFolder(kind)}); });
    return button;
  };
  auto* card = new Card(tr("Try it first"));
  card->body()->addLayout(
      column({makeParagraph(tr("Synthetic textures that the program generates. Open one, then press Compare."),
                            TextRole::Muted),
              nullptr,
              widgetOf(row({offer(tr("Image sample"), "imageSample", MediaKind::Image),
                            offer(tr("Video sample"), "videoSample", MediaKind::Clip), nullptr}))}));
  return card;
}

void StartPage::listRecent() {
  clearLayout(recent_);
  const std::vector<DataSource> sources = recentlyOpened();
  recentCard_->setVisible(!sources.empty());
  for (const DataSource& source : sources) {
    const QString name = fontMetrics().elidedText(datasetName(source), Qt::ElideMiddle, 360);
    QPushButton* button = makeButton(withoutMnemonics(name), "recent", ButtonRole::Quiet);
    connect(button, &QPushButton::clicked, this, [this, source] { files_.open(source); });
    QLabel* place = makeElidedLabel(TextRole::Muted);
    place->setText(shown(source.path.parent_path()));
    QHBoxLayout* line = row({button, place});
    line->setStretch(1, 1);
    recent_->addWidget(widgetOf(line));
  }
}

}  // namespace lbpw::ui
