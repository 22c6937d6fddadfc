#include "ui/views/widgets/figure_board.hpp"

#include <utility>

namespace lbpw::ui {

FigureBoard::FigureBoard(const char* name, std::optional<OnSheet> sheet) : sheet_(sheet) {
  setObjectName(name);
  grid_->setContentsMargins({});
  grid_->setSpacing(kGap);
  setLayout(sheet ? static_cast<QLayout*>(grid_) : column({scrolling(grid_)}));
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
  constexpr int kEmptyHeight = 130;
  constexpr int kFrameHeight = 50;
  const bool narrow = width() < 760 && (sheet_ || height() > 0.9 * width());
  const int columns = narrow ? 1 : sheet_.value_or(OnSheet()).columns;
  const bool moved = std::exchange(columns_, columns) != columns;
  for (int place = 0; FigurePanel * panel : panels_) {
    const figures::Figure& figure = panel->figure();
    int own = !sheet_ || figure.empty() ? kEmptyHeight : sheet_->rowHeight;
    if (sheet_ && place < int(shown_) && !figure.empty() && (sheet_->grows || figure.isTable())) {
      const int room = width() / std::min(columns, int(shown_)) - 3 * kGap;
      own = std::max(figure.isTable() ? 0 : own, int(figure.heightFor(std::max(room, 200))) + kFrameHeight);
    }
    panel->setMinimumHeight(sheet_ ? own : shown_ > 2 ? kLeastRowHeight : 0);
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
  if (figures.empty()) {
    panels_.front()->setTitle({});
    panels_.front()->showEmpty(otherwise, std::move(remedy));
  }
  arrange();
}

}  // namespace lbpw::ui
