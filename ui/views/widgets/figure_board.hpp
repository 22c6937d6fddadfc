#pragma once

#include <QGridLayout>

#include "ui/views/widgets/figure_panel.hpp"

namespace lbpw::ui {

/// Any number of figures, two to a row, or one on an upright page. It scrolls where they would get too small.
class FigureBoard : public QWidget {
  Q_OBJECT

 public:
  /// A board on a sheet leaves the scrolling to that.
  struct OnSheet {
    int rowHeight = 320;
    int columns = 2;
    bool grows = false;  ///< Its figures have rows of text, and get the height that they ask for. Tables always do.
  };

  explicit FigureBoard(const char* name, std::optional<OnSheet> sheet = {});

  /// Empty figures are left out. With none it says `otherwise`.
  void showFigures(std::vector<figures::Figure> figures, const QString& otherwise = {}, Remedy remedy = {});
  void showEmpty(const QString& text, Remedy remedy = {}) { showFigures({}, text, std::move(remedy)); }
  void setClickable(bool clickable) { clickable_ = clickable; }

 signals:
  void partClicked(const lbpw::figures::Part& part);

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

 private:
  void arrange();
  void addPanel();

  std::optional<OnSheet> sheet_;
  QGridLayout* grid_ = new QGridLayout;
  std::vector<FigurePanel*> panels_;
  int columns_ = 2;
  std::size_t shown_ = 0;
  bool clickable_ = false;
};

}  // namespace lbpw::ui
