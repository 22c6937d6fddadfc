#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QTableWidget>
#include <array>

#include "ui/figures/draw/figure.hpp"
#include "ui/figures/draw/look.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// Hides, reorders and renames what a figure shows, and sets its axes and the font.
class ShapeEditor : public QWidget {
  Q_OBJECT

 public:
  explicit ShapeEditor(FigureStyling styling);

  const FigureStyling& styling() const { return styling_; }
  /// For a change that was made elsewhere.
  void setStyling(const FigureStyling& styling);
  /// Offers what the figure was found to have.
  void showFigure(const figures::Figure& figure, const figures::Inventory& inventory);

 signals:
  void edited();

 private:
  /// Only series and rows can be hidden, and each moves among its own.
  enum class Group { Series, Rows, Names };
  struct Entry {
    QString name;
    Group group = Group::Names;
    bool operator==(const Entry&) const = default;
  };
  struct RangeInputs {
    AxisRange FigureShape::*range;
    QLabel* label = makeElidedLabel(TextRole::Muted);
    QLineEdit* low = new QLineEdit;
    QLineEdit* high = new QLineEdit;
    QWidget* line = nullptr;
  };

  void makeRange(RangeInputs& inputs, const QString& name);
  FigureShape shape() const;
  void setShape(const FigureShape& shape);
  void load();
  void readEntry(int row, int column);
  void setName(const std::string& name, const std::string& called);
  void readRange(const RangeInputs& inputs);
  bool canMove(int step) const;
  void offerMoves();
  void moveEntry(int step);
  void reset();

  FigureStyling styling_;
  std::string kind_;
  figures::NameKeys keys_;
  std::vector<Entry> entries_;
  QTableWidget* table_ = new QTableWidget(0, 2);
  QPushButton* up_ = makeButton(tr("Move up"), "shapeUp", ButtonRole::Quiet);
  QPushButton* down_ = makeButton(tr("Move down"), "shapeDown", ButtonRole::Quiet);
  std::array<RangeInputs, 2> ranges_;
  QComboBox* font_;
};

}  // namespace lbpw::ui
