#include "ui/views/widgets/figure_board.hpp"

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
  grid_->addWidget(panel, place / 2, place % 2);
  panels_.push_back(panel);
}

void FigureBoard::showFigures(const std::vector<figures::Figure>& figures, const QString& otherwise, Remedy remedy) {
  constexpr int kLeastRowHeight = 280;
  while (panels_.size() < figures.size()) addPanel();
  for (std::size_t place = 0; place < panels_.size(); ++place) {
    FigurePanel& panel = *panels_[place];
    panel.setVisible(place == 0 || place < figures.size());
    panel.setMinimumHeight(figures.size() > 2 ? kLeastRowHeight : 0);
    panel.view()->setClickable(clickable_);
    if (place < figures.size()) panel.showFigure(figures[place]);
  }
  if (!figures.empty()) return;
  panels_.front()->setTitle({});
  panels_.front()->showEmpty(otherwise, std::move(remedy));
}

}  // namespace lbpw::ui
