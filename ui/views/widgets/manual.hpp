#pragma once

#include <QTextBrowser>

// The manual in docs/, which is built into the program. A topic is a page and perhaps a heading: "window.md#keys".
namespace lbpw::ui {

/// Says what Help shows while `view` is in sight.
void setManualTopic(QWidget* view, const QString& topic);
/// That of the innermost view in sight.
QString manualTopicIn(const QWidget& window);

class ManualBrowser : public QTextBrowser {
 public:
  ManualBrowser();
  /// Returns whether the manual has it.
  bool showTopic(const QString& topic);

 protected:
  QVariant loadResource(int type, const QUrl& name) override;
  void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override;

 private:
  bool found_ = false;
};

/// In a window beside `parent`, which is made once.
void openManual(QWidget* parent, const QString& topic);

}  // namespace lbpw::ui
