#include "ui/views/widgets/tabbed_page.hpp"

#include <QPainter>
#include <QVariant>
#include <algorithm>
#include "core/base/lists.hpp"
#include "ui/views/widgets/manual.hpp"

namespace lbpw::ui {

namespace {

class QuestionTabs : public QTabBar {
 protected:
  QSize tabSizeHint(int tab) const override {
    const QSize plain = QTabBar::tabSizeHint(tab);
    if (!asks()) return plain;
    const QSize question = QFontMetrics(small()).size(0, tabToolTip(tab));
    return {std::max(plain.width(), question.width() + 26), plain.height() + question.height() - 6};
  }

  void paintEvent(QPaintEvent* event) override {
    if (!asks()) return QTabBar::paintEvent(event);
    QPainter painter(this);
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    for (int tab = 0; tab < count(); ++tab) {
      const QRect box = tabRect(tab).adjusted(2, 4, -18, 0);
      const bool chosen = tab == currentIndex();
      painter.setPen(palette().color(QPalette::Dark));
      painter.setFont(small());
      painter.drawText(box.adjusted(0, 0, 18, -7), Qt::AlignBottom, tabToolTip(tab));
      if (chosen) painter.setPen(palette().color(hasFocus() ? QPalette::Link : QPalette::Text));
      painter.setFont(bold);
      painter.drawText(box, Qt::AlignTop, tabText(tab));
      if (chosen) painter.fillRect(box.adjusted(0, box.height() - 2, 0, 0), palette().color(QPalette::Highlight));
    }
  }

 private:
  bool asks() const {
    return std::ranges::all_of(indicesBelow(count()), [this](int tab) { return tabToolTip(tab).endsWith('?'); });
  }
  QFont small() const {
    QFont smaller = font();
    smaller.setPixelSize(qRound(0.88 * fontInfo().pixelSize()));
    return smaller;
  }
};

}  // namespace

TabbedPage::TabbedPage(const char* name, Level level) : tabs_(level == Level::Pages ? new QuestionTabs : new QTabBar) {
  tabs_->setObjectName(name);
  views_->setObjectName(kViewsName);
  views_->setProperty("page", QVariant::fromValue<QWidget*>(this));
  tabs_->setProperty("role", level == Level::Pages ? "pages" : "views");
  tabs_->setDrawBase(false);
  tabs_->setFocusPolicy(Qt::StrongFocus);  // Else the focus leaps to some button of the next view.
  tabs_->setExpanding(false);
  connect(tabs_, &QTabBar::currentChanged, views_, &QStackedWidget::setCurrentIndex);
  setLayout(body_);
}

void TabbedPage::reveal(QWidget* view) {
  for (QWidget* above = view->parentWidget(); above; above = (view = above)->parentWidget()) {
    if (above->objectName() != kViewsName) continue;
    const auto* page = static_cast<TabbedPage*>(above->property("page").value<QWidget*>());
    page->tabs_->setCurrentIndex(page->views_->indexOf(view));
  }
}

void TabbedPage::addView(const QString& title, QWidget* view, const QString& tip, const QString& manual) {
  if (!manual.isEmpty()) setManualTopic(view, manual);
  views_->addWidget(view);
  tabs_->setTabToolTip(tabs_->addTab(title), tip);
  tabs_->setTabText(tabs_->count() - 1, title);  // Has it measured again, with its question.
}

}  // namespace lbpw::ui
