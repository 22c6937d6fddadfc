#include "ui/views/paint/paint_sidebar.hpp"

#include <QAction>
#include <QFileDialog>

#include "ui/models/text.hpp"

namespace lbpw::ui {

PaintSidebar::PaintSidebar(PaintSession& session, QWidget* settings, const std::vector<QAction*>& actions,
                           std::function<QString(int)> noteOn)
    : session_(session), noteOn_(std::move(noteOn)) {
  images_->setObjectName("paintImages");
  images_->setProperty("role", "bare");
  images_->setSpacing(1);
  images_->setUniformItemSizes(true);
  images_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  images_->setTextElideMode(Qt::ElideMiddle);
  images_->setMinimumHeight(60);
  method_->setToolTip(tr("How the structures are chosen"));
  QPushButton* add = makeButton(tr("Add…"), "addImages", ButtonRole::Quiet);
  QVBoxLayout* whole =
      column({name_, makeRule(), widgetOf(row({makeLabel(tr("Images"), TextRole::Heading), nullptr, add})), images_,
              settings, widgetOf(row({makeLabel(tr("Structures")), nullptr, method_}))});
  whole->setStretchFactor(images_, 1);
  whole->setSpacing(6);
  whole->setContentsMargins(14, 12, 14, 10);
  for (QAction* action : actions) {
    QPushButton* button =
        makeButton(action->iconText(), "", action == actions.front() ? ButtonRole::Primary : ButtonRole::Ordinary);
    button->setObjectName(action->objectName());
    button->setToolTip(action->toolTip());
    button->setEnabled(action->isEnabled());
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    whole->addWidget(button);
  }
  setLayout(whole);

  follow(&session, &PaintSession::dataChanged, &PaintSession::shownChanged, &PaintSession::paintingChanged);
  connect(images_, &QListWidget::currentRowChanged, &session, &PaintSession::choose);
  connect(method_, &QComboBox::activated, this, [this](int choice) {
    session_.edit(tr("Choose the method"), [&](Painting& painting) { painting.codes = allCodeSettings().at(choice); });
  });
  connect(add, &QPushButton::clicked, this, [this] {
    const QStringList names = QFileDialog::getOpenFileNames(this, tr("Add images"));
    std::vector<std::filesystem::path> files(names.size());
    std::ranges::transform(names, files.begin(), pathOf);
    session_.addImages(files);
  });
}

void PaintSidebar::refresh() {
  name_->setText(session_.name());
  const std::vector<Sample>& samples = session_.samples();
  const QSignalBlocker quiet(images_);
  while (images_->count() > std::ssize(samples)) delete images_->takeItem(images_->count() - 1);
  while (images_->count() < std::ssize(samples)) images_->addItem(QString());
  for (int image = 0; image < images_->count(); ++image) {
    const QString note = noteOn_(image);
    const std::filesystem::path& path = samples[image].path;
    const std::filesystem::path name = samples[image].label >= 0 && samples[image].role == Role::Test
                                           ? path.parent_path().filename() / path.filename()
                                           : path.filename();
    images_->item(image)->setText(shown(name) + (note.isEmpty() ? note : "  ·  " + note));
    images_->item(image)->setToolTip(plainTip(shown(samples[image].path)));
  }
  if (images_->currentRow() != session_.chosen()) images_->setCurrentRow(session_.chosen());

  const std::vector<CodeSettings> methods = allCodeSettings();
  QStringList titles;
  for (const CodeSettings& method : methods) titles << qt(method.title());
  setItems(method_, titles, int(std::ranges::find(methods, session_.painting().codes) - methods.begin()));
  method_->parentWidget()->setVisible(!session_.storedModel());
}

}  // namespace lbpw::ui
