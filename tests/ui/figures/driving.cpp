#include "tests/ui/figures/driving.hpp"

#include <QApplication>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>

namespace lbpw::testing {

DialogAnswers::DialogAnswers(std::initializer_list<Answer> answers) : answers_(answers) {
  QObject::connect(&timer_, &QTimer::timeout, [this] { answer(); });
  timer_.start(5);
}

DialogAnswers::~DialogAnswers() { EXPECT_TRUE(finished()) << "A dialog never opened."; }

void DialogAnswers::answer() {
  auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
  auto* box = qobject_cast<QMessageBox*>(dialog);
  if (!box && !qobject_cast<QFileDialog*>(dialog)) return;
  if (finished() || std::holds_alternative<QMessageBox::StandardButton>(answers_.front()) != (box != nullptr)) {
    ADD_FAILURE() << "Unexpected dialog: " << (box ? box->text() : dialog->windowTitle()).toStdString();
    return dialog->reject();
  }
  const Answer next = answers_.front();
  answers_.pop_front();
  if (box) {
    message_ = box->text();
    QTest::mouseClick(box->button(std::get<QMessageBox::StandardButton>(next)), Qt::LeftButton);
  } else {
    childOf<QLineEdit>(*dialog, "fileNameEdit").setText(QString::fromStdString(std::get<std::filesystem::path>(next)));
    // Later, since accepting may open a question that this timer has to answer.
    QMetaObject::invokeMethod(dialog, &QDialog::accept, Qt::QueuedConnection);
  }
}

bool dropOn(QWidget& widget, const std::vector<std::filesystem::path>& paths, QPoint place) {
  QList<QUrl> urls;
  for (const std::filesystem::path& path : paths) {
    urls << QUrl::fromEncoded("file://" + QByteArray::fromStdString(path.string()).toPercentEncoding("/"));
  }
  QMimeData contents;
  contents.setUrls(urls);
  QDragEnterEvent enter(place, Qt::CopyAction, &contents, Qt::LeftButton, {});
  QApplication::sendEvent(&widget, &enter);
  if (!enter.isAccepted()) return false;
  QDropEvent drop(place, Qt::CopyAction, &contents, Qt::LeftButton, {});
  QApplication::sendEvent(&widget, &drop);
  return drop.isAccepted();
}

}  // namespace lbpw::testing
