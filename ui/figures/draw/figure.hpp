#pragma once

#include <QPoint>
#include <QRectF>
#include <QString>
#include <functional>
#include <memory>

#include "core/pattern/neighbourhood.hpp"
#include "core/store/figure_styling.hpp"
#include "ui/figures/export/table.hpp"

namespace lbpw::figures {

class Canvas;

enum class Theme { Light, Dark };

/// Something in a figure that the pointer can be on. Each factory says which kinds its figure has.
struct Part {
  enum class Kind {
    GridCell,  ///< `offset`, in structure number `panel`. The centre is no part.
    Cell,      ///< `row` and `column` of matrix number `panel`; in a confusion matrix, the true and predicted class.
    Point,     ///< Point `index` of series `panel`.
    Bar,       ///< Bar `index` of series `panel`.
    Bin,       ///< `index` is the code.
    Patch,     ///< `index` into `Layout::patches()`.
    Pixel,     ///< `pixel`, in the image that the factory was given.
  };
  Kind kind = Kind::Point;
  int panel = 0;
  int index = 0;
  int row = 0;
  int column = 0;
  Neighbour offset;
  QPoint pixel;
  QString tip;  ///< Plain text.
  QRectF area;  ///< Where it was drawn.
};

/// Says what is at a place in a figure as it was last drawn.
using PartFinder = std::function<std::optional<Part>(QPointF)>;

/// For the titles of a run's methods, the keys in `FigureStyling::names` that name them in that run alone.
using NameKeys = std::map<std::string, std::string>;

/// "MCMI, run 2".
inline std::string nameKey(const std::string& title, int run) { return title + ", run " + std::to_string(run); }

/// A drawing and its numbers. It owns all that it shows, and copies are cheap. Any thread may make one or ask for its
/// table; only the application's thread may draw it.
///
/// Lengths are in units of a screen pixel, in which ordinary text is 12 high.
class Figure {
 public:
  struct Content {
    std::string id;  ///< Safe as a file name.
    QString title;
    double aspect = 1.5;      ///< Preferred width over height.
    double leastHeight = 0;   ///< What its rows of text need, however narrow it is.
    double mostHeight = 1e9;  ///< Beyond this it gains nothing, however wide it is.
    std::function<void(Canvas&, const QRectF&)> draw;
    std::function<Table()> table;
    /// Where it is measured, the height for a width; it then stands in for the three numbers above.
    std::function<double(double width)> height;
    std::string kind;  ///< Figures of a kind share the shape that the user gives them. If empty, the id.
    NameKeys keys;
    bool isTable = false;  ///< The drawing only shows the table.
    /// Where it is a file for other programs, as every prediction is, its CSV. It then has no other format.
    std::function<std::string()> listing;
  };

  Figure() = default;
  explicit Figure(Content content);

  /// An empty figure has nothing else.
  bool empty() const { return !content_; }
  const std::string& id() const { return content_->id; }
  const std::string& kind() const { return content_->kind; }
  const QString& title() const { return content_->title; }
  const NameKeys& keys() const { return content_->keys; }
  bool isTable() const { return content_->isTable; }
  const std::function<std::string()>& listing() const { return content_->listing; }
  double heightFor(double width) const;
  void draw(Canvas& canvas, const QRectF& area) const { content_->draw(canvas, area); }
  Table table() const { return content_->table(); }

  /// The same figure under another name; `id` is made safe.
  Figure named(const std::string& id, const QString& title) const;
  /// The same figure, as one of the runs that `keys` tell of.
  Figure keyed(const NameKeys& keys) const;
  /// The same figure, and its table, as the user wants them.
  Figure styled(FigureStyling styling) const;

 private:
  std::shared_ptr<const Content> content_;
};

std::vector<Figure> withoutEmpty(std::vector<Figure> figures);

/// With the names that hold for these titles: that of their own run, or else that of the method in all runs.
FigureStyling withNamesOf(FigureStyling styling, const NameKeys& keys);
/// Without the rows and columns that `shape` hides, in its order, and renamed. Rows go by their first cell.
Table styledTable(Table table, const FigureStyling& styling, const FigureShape& shape);
/// With methods and classes under the user's names.
Table renamedTable(Table table, const FigureStyling& styling);

/// Lower-case ASCII letters, digits and single hyphens.
std::string safeId(std::string_view text);

}  // namespace lbpw::figures
