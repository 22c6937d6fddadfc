#include "ui/views/widgets/manual.hpp"

#include <QDialog>
#include <QFile>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

constexpr int kManualWidth = 900;

/// As Markdown's viewers name a heading in a link.
QString anchorOf(const QString& heading) {
  static const QRegularExpression kLeftOut("[^\\w -]", QRegularExpression::UseUnicodePropertiesOption);
  return heading.toLower().remove(kLeftOut).replace(' ', '-');
}

/// Qt's Markdown comes without air, and its headings without anchors. Returns those.
QStringList dressManual(QTextDocument& document, const QPalette& palette) {
  QStringList anchors;
  QTextCursor whole(&document);
  whole.beginEditBlock();
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    if (format.hasProperty(QTextFormat::BlockCodeFence)) format.setBackground(palette.window());
    if (format.headingLevel() > 0) {
      format.setTopMargin(20);
      format.setBottomMargin(8);
      QTextCharFormat named;
      named.setAnchor(true);
      named.setAnchorNames({anchors.emplace_back(anchorOf(block.text()))});
      cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
      cursor.mergeCharFormat(named);
    }
    cursor.setBlockFormat(format);
  }
  for (QTextFrame* frame : document.rootFrame()->childFrames()) {
    auto* table = qobject_cast<QTextTable*>(frame);
    if (!table) continue;
    QTextTableFormat format = table->format();
    format.setBorderCollapse(true);
    format.setBorderBrush(palette.mid());
    format.setBorder(1);
    format.setCellSpacing(0);
    format.setCellPadding(5);
    format.setTopMargin(8);
    format.setBottomMargin(8);
    table->setFormat(format);
  }
  whole.endEditBlock();
  return anchors;
}

}  // namespace

void setManualTopic(QWidget* view, const QString& topic) { view->setProperty("manual", topic); }

QString manualTopicIn(const QWidget& window) {
  const QWidget* innermost = nullptr;
  for (const QWidget* view : window.findChildren<QWidget*>()) {
    if (view->isVisible() && view->property("manual").isValid() && (!innermost || innermost->isAncestorOf(view)))
      innermost = view;
  }
  return innermost ? innermost->property("manual").toString() : "first-comparison.md";
}

ManualBrowser::ManualBrowser() {
  setObjectName("manualText");
  setOpenExternalLinks(true);
  setFrameShape(QFrame::NoFrame);
  document()->setDocumentMargin(24);
}

bool ManualBrowser::showTopic(const QString& topic) {
  setSource(QUrl("qrc:/docs/" + topic));
  return found_;
}

QVariant ManualBrowser::loadResource(int type, const QUrl& name) {
  QVariant bytes = QTextBrowser::loadResource(type, name);
  if (type != QTextDocument::ImageResource) return bytes;
  QImage picture = QImage::fromData(bytes.toByteArray());
  const int width = int((kManualWidth - 90) * devicePixelRatioF());
  if (picture.width() > width) picture = picture.scaledToWidth(width, Qt::SmoothTransformation);
  picture.setDevicePixelRatio(devicePixelRatioF());
  return picture;
}

void ManualBrowser::doSetSource(const QUrl& name, QTextDocument::ResourceType /*type*/) {
  const QUrl whole = source().resolved(name);
  found_ = whole.path().endsWith(".md") && QFile::exists(':' + whole.path());
  if (!found_) return;
  QTextBrowser::doSetSource(whole, QTextDocument::MarkdownResource);
  found_ = dressManual(*document(), palette()).contains(whole.fragment()) || !whole.hasFragment();
  whole.hasFragment() ? scrollToAnchor(whole.fragment()) : verticalScrollBar()->setValue(0);
}

void openManual(QWidget* parent, const QString& topic) {
  auto* window = parent->findChild<QDialog*>("manual");
  if (!window) {
    window = new QDialog(parent);
    window->setObjectName("manual");
    window->setWindowTitle(tr("Manual"));
    auto* text = new ManualBrowser;
    QPushButton* back = makeButton(
        tr("← Back"), "manualBack", [text] { text->backward(); }, ButtonRole::Quiet);
    QPushButton* contents = makeButton(
        tr("Contents"), "manualContents", [text] { text->setSource(QUrl("qrc:/README.md")); }, ButtonRole::Quiet);
    QLineEdit* search = makeLineEdit("manualSearch", tr("Find in this page"));
    QObject::connect(text, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    QObject::connect(search, &QLineEdit::returnPressed, text, [=] {
      if (text->find(search->text())) return;
      text->moveCursor(QTextCursor::Start);
      text->find(search->text());
    });
    window->setLayout(column({row({back, contents, nullptr, search}, kGap, {kGap, 6, kGap, 0}), {text, 1}}, 6));
    window->resize(kManualWidth, parent->height() - 40);
    text->setFocus();
  }
  window->show();
  window->raise();
  window->activateWindow();
  static_cast<ManualBrowser*>(window->findChild<QTextBrowser*>())->showTopic(topic);
}

}  // namespace lbpw::ui
