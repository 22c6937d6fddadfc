#include "ui/views/widgets/figure_board.hpp"

#include <utility>

namespace lbpw::ui {

FigureBoard::FigureBoard(const char* name) {
  setObjectName(name);
  grid_->setContentsMargins({});
  grid_->setSpacing(kGap);
  setLayout(column({scrolling(grid_)}));
  addPanel();
}

void FigureBoard::addPanel() {
  const int place = int(panels_.size());
  auto* panel = new FigurePanel("figure");
  connect(panel->view(), &figures::FigureWidget::partClicked, this, &FigureBoard::partClicked);
  grid_->addWidget(panel, place / columns_, place % columns_);
  panels_.push_back(panel);
}

void FigureBoard::arrange() {
  constexpr int kLeastRowHeight = 280;
  const int columns = width() < 760 && height() > 0.9 * width() ? 1 : 2;
  const bool moved = std::exchange(columns_, columns) != columns;
  for (int place = 0; FigurePanel * panel : panels_) {
    panel->setMinimumHeight(shown_ > 2 ? kLeastRowHeight : 0);
    if (moved) {
      grid_->removeWidget(panel);
      grid_->addWidget(panel, place / columns, place % columns);
    }
    ++place;
  }
}

void FigureBoard::showFigures(std::vector<figures::Figure> figures, const QString& otherwise, Remedy remedy) {
  figures = figures::withoutEmpty(std::move(figures));
  while (panels_.size() < figures.size()) addPanel();
  for (std::size_t place = 0; place < panels_.size(); ++place) {
    FigurePanel& panel = *panels_[place];
    panel.setVisible(place == 0 || place < figures.size());
    panel.view()->setClickable(clickable_);
    if (place < figures.size()) panel.showFigure(figures[place]);
  }
  shown_ = figures.size();
  arrange();
  if (!figures.empty()) return;
  panels_.front()->setTitle({});
  panels_.front()->showEmpty(otherwise, std::move(remedy));
}

}  // namespace lbpw::ui
