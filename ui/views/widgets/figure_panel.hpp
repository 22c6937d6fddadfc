#pragma once

#include "ui/figures/draw/figure_widget.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

struct Workbench;

/// A card with one figure and the means to export it; or, until there is one, with what to do next.
/// It follows the styling of the workspace around it, and what it shows is on the Export page.
class FigurePanel : public Card {
  Q_OBJECT

 public:
  /// `name` is the object name. Without a `title`, the figure's own is shown.
  explicit FigurePanel(const char* name, const QString& title = {});

  void showFigure(const figures::Figure& figure);
  void showEmpty(const QString& text, Remedy remedy = {});

  /// For its hover and click signals.
  figures::FigureWidget* view() const { return view_; }
  /// As it was given, without the styling.
  const figures::Figure& figure() const { return figure_; }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void restyle();
  void enlarge();

  bool titled_;
  figures::Figure figure_;
  Workbench* bench_ = nullptr;
  figures::FigureWidget* view_ = new figures::FigureWidget;
  Gate* gate_ = new Gate(view_);
  QPushButton* shaped_;
  QPushButton* export_;
  QPushButton* enlarge_;
};

}  // namespace lbpw::ui
