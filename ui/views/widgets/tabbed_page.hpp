#pragma once

#include <QTabBar>

#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// Several views under a row of tabs.
class TabbedPage : public QWidget {
 public:
  enum class Level { Pages, Views };
  /// The object name of the stack that holds the views.
  static constexpr const char* kViewsName = "tabViews";

  explicit TabbedPage(const char* name, Level level = Level::Views);

  void addView(const QString& title, QWidget* view, const QString& tip = {});
  /// Chooses, on every level, the tab that holds `view`.
  static void reveal(QWidget* view);
  QWidget* currentView() const { return views_->currentWidget(); }
  void setTitle(QWidget* view, const QString& title) { tabs_->setTabText(views_->indexOf(view), title); }
  QTabBar* tabs() const { return tabs_; }

  /// At the right end of the row of tabs.
  void addControl(QWidget* control) { header_->addWidget(control); }
  /// Between the tabs and the views.
  void addBanner(QWidget* banner) { body_->insertWidget(body_->count() - 1, banner); }

 private:
  QTabBar* tabs_ = new QTabBar;
  QStackedWidget* views_ = new QStackedWidget;
  QHBoxLayout* header_ = row({tabs_, nullptr});
  QVBoxLayout* body_ = column({header_, {views_, 1}}, 8);
};

}  // namespace lbpw::ui
