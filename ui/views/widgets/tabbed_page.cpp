#include "ui/views/widgets/tabbed_page.hpp"

#include <QVariant>

namespace lbpw::ui {

TabbedPage::TabbedPage(const char* name, Level level) {
  tabs_->setObjectName(name);
  views_->setObjectName(kViewsName);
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
    const auto* page = static_cast<TabbedPage*>(above->parentWidget());
    page->tabs_->setCurrentIndex(page->views_->indexOf(view));
  }
}

void TabbedPage::addView(const QString& title, QWidget* view, const QString& tip) {
  views_->addWidget(view);
  tabs_->setTabToolTip(tabs_->addTab(title), tip);
}

}  // namespace lbpw::ui
