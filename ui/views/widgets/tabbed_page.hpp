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

  /// Where the tips of all pages are questions, they stand under the titles. `manual` is what Help shows for the view,
  /// such as "models.md#confidence".
  void addView(const QString& title, QWidget* view, const QString& tip = {}, const QString& manual = {});
  /// Chooses, on every level, the tab that holds `view`.
  static void reveal(QWidget* view);
  QWidget* currentView() const { return views_->currentWidget(); }
  QTabBar* tabs() const { return tabs_; }
  /// To be put into a banner that shares its room with them.
  QStackedWidget* views() const { return views_; }

  /// At the right end of the row of tabs.
  void addControl(QWidget* control) { header_->addWidget(control); }
  /// Between the tabs and the views.
  void addBanner(QWidget* banner) { body_->insertWidget(1, banner, banner->isAncestorOf(views_) ? 1 : 0); }

 private:
  QTabBar* tabs_;
  QStackedWidget* views_ = new QStackedWidget;
  QHBoxLayout* header_ = row({tabs_, nullptr});
  QVBoxLayout* body_ = column({header_, {views_, 1}}, 8);
};

}  // namespace lbpw::ui
