#include "ui/figures/plots/structure_figures.hpp"

#include <algorithm>
#include <cmath>

#include "ui/figures/draw/grid.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr double kPanelTitle = 25;
constexpr double kMillibits = 1000;

Tiling gridTiling(const Neighbourhood& neighbourhood, std::size_t count, double footer) {
  return {.count = int(count),
          .aspect = Grid::aspectOf(neighbourhood),
          .header = kPanelTitle,
          .footer = Grid::footerOf(neighbourhood) + footer,
          .gap = neighbourhood.timeRadius > 0 ? 44.0 : 20.0,
          .mostHeight = 64.0 * (2 * neighbourhood.radius + 1)};
}

/// A figure of grids, with a size that suits up to four in a row (fewer of clips), and `extra` height for the rest.
Figure::Content gridsContent(const Neighbourhood& neighbourhood, const Tiling& tiling, double extra) {
  const bool clips = neighbourhood.timeRadius > 0;
  const int mostColumns = clips ? (tiling.count > 3 ? 2 : 1) : 4;
  const int rows = (tiling.count + mostColumns - 1) / mostColumns;
  const int columns = (tiling.count + rows - 1) / rows;
  const double captions = rows * (tiling.header + tiling.footer + kRowGap) + extra;
  const auto heightAt = [=](double width) {
    return rows * std::min((width / columns - tiling.gap) / tiling.aspect, clips ? 150.0 : 220.0) + captions;
  };
  return {.aspect = 760 / heightAt(760), .height = heightAt};
}

std::optional<int> orderIn(const Structure& structure, const Neighbour& offset) {
  const auto found = std::ranges::find(structure, offset);
  return found == structure.end() ? std::nullopt : std::optional(int(found - structure.begin()));
}

/// The side-by-side figure.
struct StructureComparison {
  Neighbourhood neighbourhood;
  std::vector<StructurePanel> panels;
  std::optional<int> step;

  bool showsRound(const StructurePanel& panel) const {
    return step && *step >= 0 && *step < int(panel.selection.size());
  }
  bool showsRounds() const {
    return std::ranges::any_of(panels, [&](const auto& panel) { return showsRound(panel); });
  }
  bool isShared(const Neighbour& offset) const {
    return std::ranges::all_of(panels, [&](const auto& panel) { return orderIn(panel.structure, offset).has_value(); });
  }

  Tiling tiling() const {
    const bool notes = std::ranges::any_of(panels, [](const auto& panel) { return !panel.note.empty(); });
    return gridTiling(neighbourhood, panels.size(), (notes ? 2 * kLine : 0) + (showsRounds() ? kColourBarHeight : 0));
  }

  QString scoreText(double score, const std::optional<Neighbour>& condition) const {
    return significant(score) + " bits" + (condition ? ", given " + offsetText(*condition, neighbourhood) : QString());
  }

  QString describe(const StructurePanel& panel, const Neighbour& offset) const {
    const std::optional<int> order = orderIn(panel.structure, offset);
    if (showsRound(panel)) {
      const auto& open = panel.selection[*step].remaining;
      const auto candidate = std::ranges::find(open, offset, &CandidateScore::neighbour);
      if (candidate != open.end() && order != step) {
        return "Would add " + scoreText(candidate->score, candidate->condition);
      }
    }
    if (!order) return "Not selected";
    QString pick = QString("Pick %1").arg(*order + 1);
    if (*order >= int(panel.selection.size())) return pick;
    return pick + ": adds " + scoreText(panel.selection[*order].gain, panel.selection[*order].condition);
  }

  void drawRound(Canvas& canvas, const Grid& grid, const Selection& selection, const QRectF& barStrip) const {
    const Colours& colours = canvas.colours();
    const SelectionStep& round = selection[*step];
    HeatScale scale{kMillibits * round.gain, kMillibits * round.gain};
    for (const CandidateScore& candidate : round.remaining) {
      scale.low = std::min(scale.low, kMillibits * candidate.score);
      scale.high = std::max(scale.high, kMillibits * candidate.score);
    }
    const double largest = std::max(std::abs(scale.low), std::abs(scale.high));
    for (const CandidateScore& candidate : round.remaining) {
      const double score = kMillibits * candidate.score;
      const bool printed = grid.cellSide() >= 26 && candidate.neighbour != round.neighbour;
      grid.drawCell(canvas, candidate.neighbour, scale.colour(colours, score),
                    printed ? fixed(score, largest >= 100  ? 0
                                           : largest >= 10 ? 1
                                                           : 2)
                            : QString());
      if (candidate.condition && candidate.neighbour != round.neighbour) {
        grid.drawPointer(canvas, candidate.neighbour, *candidate.condition,
                         withAlpha(inkOn(scale.colour(colours, score)), 0.75));
      }
    }
    const double radius = 0.33 * grid.cellSide();
    for (int pick = 0; pick <= *step; ++pick) {
      const QRectF cell = grid.cell(selection[pick].neighbour);
      const QColor fill = pick == *step ? colours.orange : colours.faint;
      canvas.disc(cell.center(), radius, fill);
      canvas.cellText(
          cell, QString::number(pick + 1),
          {.size = std::clamp(int(1.15 * radius), kLeastTextSize, 18), .bold = true, .colour = inkOn(fill)});
    }
    if (round.condition) {
      const QLineF path(grid.cell(round.neighbour).center(), grid.cell(*round.condition).center());
      const double clearance = 0.8 * radius / path.length();
      // It bends towards the centre, to pass between the scores and not through them.
      const QPointF normal(-path.dy(), path.dx());
      const double side = QPointF::dotProduct(normal, grid.cell({}).center() - path.center()) < 0 ? -1 : 1;
      const double bow = path.length() > 1.5 * grid.cellSide() ? 0.5 * side * grid.cellSide() : 0;
      const QPointF lift = normal / path.length() * 0.35 * bow;
      canvas.arrow(path.pointAt(clearance) + lift, path.pointAt(1 - clearance) + lift, colours.text,
                   std::clamp(0.05 * grid.cellSide(), 1.2, 2.4), 0.65 * bow);
    }
    drawColourBar(canvas, barStrip, scale, "Score (bits / 1000)");
  }

  std::vector<LegendEntry> legend(Canvas& canvas) const {
    const Colours& colours = canvas.colours();
    if (showsRounds()) {
      const auto discEntry = [&](const QString& name, const QColor& fill) {
        return LegendEntry{
            name, [&canvas, fill](const QRectF& key) { canvas.disc(key.center() + QPointF(5, 0), 5.5, fill); }};
      };
      return {discEntry(QString("Pick %1").arg(*step + 1), colours.orange),
              discEntry("Earlier", colours.faint),
              {"Conditioned on", [&canvas](const QRectF& key) {
                 canvas.arrow(key.center() - QPointF(9, 0), key.center() + QPointF(10, 0), canvas.colours().text, 1.5);
               }}};
    }
    if (panels.size() < 2) return {};
    const bool pair = panels.size() == 2;
    return {swatchEntry(canvas, pair ? "In both" : "In all", colours.blue),
            swatchEntry(canvas, pair ? "In one only" : "Not in all", colours.orange)};
  }

  void draw(Canvas& canvas, QRectF area) const {
    const std::vector<LegendEntry> entries = legend(canvas);
    takeBottom(area, entries.empty() ? 0 : legendHeight(entries, area.width()) + 6);
    const std::vector<QRectF> boxes = tile(area, tiling());
    for (int index = 0; index < int(panels.size()); ++index) {
      const StructurePanel& panel = panels[index];
      const Grid grid(neighbourhood, boxes[index]);
      const double spare = std::min({8.0, boxes[index].left() - area.left(), area.right() - boxes[index].right()});
      canvas.fitText(above(boxes[index], kPanelTitle, spare), shownName(textOf(panel.title)), {.bold = true});
      grid.drawEmpty(canvas);
      grid.drawSliceNames(canvas);
      QRectF footer = below(boxes[index], tiling().footer, spare);
      takeTop(footer, Grid::footerOf(neighbourhood));
      if (showsRound(panel)) {
        drawRound(canvas, grid, panel.selection, takeTop(footer, kColourBarHeight));
      } else {
        for (std::size_t bit = 0; bit < panel.structure.size(); ++bit) {
          const QColor& fill = isShared(panel.structure[bit]) ? canvas.colours().blue : canvas.colours().orange;
          grid.drawCell(canvas, panel.structure[bit], fill, QString::number(bit + 1), true);
        }
      }
      canvas.fitText(takeTop(footer, 2 * kLine), textOf(panel.note), {.size = kSmallTextSize});
      grid.addParts(canvas, index, [&](const Neighbour& offset) { return describe(panel, offset); });
    }
    drawLegend(canvas, below(extentOf(boxes, area, tiling()), 0).translated(0, 6), entries);
  }

  Table table() const {
    Table numbers{{"Structure", "Pick", "dx", "dy", "dt", "Score (bits)", "Given dx", "Given dy", "Given dt"}};
    for (const StructurePanel& panel : panels) {
      const auto add = [&](Cell pick, const Neighbour& at, Cell score, const std::optional<Neighbour>& given) {
        numbers.rows.push_back({panel.title, std::move(pick), at.dx, at.dy, at.dt, std::move(score),
                                given ? Cell(given->dx) : Cell(), given ? Cell(given->dy) : Cell(),
                                given ? Cell(given->dt) : Cell()});
      };
      for (int bit = 0; bit < (showsRound(panel) ? *step + 1 : int(panel.structure.size())); ++bit) {
        if (bit < int(panel.selection.size())) {
          add(bit + 1, panel.selection[bit].neighbour, panel.selection[bit].gain, panel.selection[bit].condition);
        } else {
          add(bit + 1, panel.structure[bit], {}, {});
        }
      }
      if (!showsRound(panel)) continue;
      for (const CandidateScore& open : panel.selection[*step].remaining) {
        if (open.neighbour != panel.selection[*step].neighbour) add({}, open.neighbour, open.score, open.condition);
      }
    }
    return numbers;
  }
};

}  // namespace

Figure structuresFigure(const Neighbourhood& neighbourhood, std::vector<StructurePanel> panels,
                        std::optional<int> step) {
  if (panels.empty()) return {};
  const auto comparison =
      std::make_shared<const StructureComparison>(StructureComparison{neighbourhood, std::move(panels), step});
  Figure::Content content = gridsContent(neighbourhood, comparison->tiling(), 2 * kLine);
  content.id = "structures";
  content.title = comparison->showsRounds() ? QString("Round %1 of the selection").arg(step.value_or(0) + 1)
                                            : "Structures, numbered in order of selection";
  content.draw = [comparison](Canvas& canvas, const QRectF& area) { comparison->draw(canvas, area); };
  content.table = [comparison] { return comparison->table(); };
  return Figure(std::move(content));
}

Figure pickFrequencyFigure(const Neighbourhood& neighbourhood, std::vector<PickFrequencies> panels) {
  std::erase_if(panels, [&](const auto& panel) { return panel.shares.size() != neighbourhood.candidates().size(); });
  if (panels.empty()) return {};
  const Tiling tiling = gridTiling(neighbourhood, panels.size(), 0);
  Figure::Content content = gridsContent(neighbourhood, tiling, kColourBarHeight + 8);
  content.id = "pick-frequency";
  content.title = "How often each neighbour is picked";
  content.draw = [=](Canvas& canvas, QRectF area) {
    const HeatScale scale{0, 100};
    takeBottom(area, kColourBarHeight + 4);
    const std::vector<QRectF> boxes = tile(area, tiling);
    for (int index = 0; index < tiling.count; ++index) {
      const auto shareOf = [&](const Neighbour& offset) { return panels[index].shares[neighbourhood.indexOf(offset)]; };
      const Grid grid(neighbourhood, boxes[index]);
      canvas.fitText(above(boxes[index], kPanelTitle), textOf(panels[index].title), {.bold = true});
      grid.drawEmpty(canvas);
      grid.drawSliceNames(canvas);
      for (const Neighbour& offset : neighbourhood.candidates()) {
        const double picked = 100 * shareOf(offset);
        if (picked > 0) grid.drawCell(canvas, offset, scale.colour(canvas.colours(), picked), fixed(picked, 0));
      }
      grid.addParts(canvas, index,
                    [&](const Neighbour& offset) { return "In " + percent(shareOf(offset)) + " of structures"; });
    }
    drawColourBar(canvas, below(extentOf(boxes, area, tiling), kColourBarHeight).translated(0, 4), scale,
                  "Structures that have the neighbour (%)");
  };
  content.table = [=] {
    Table table{{"dx", "dy", "dt"}};
    for (const Neighbour& offset : neighbourhood.candidates()) table.rows.push_back({offset.dx, offset.dy, offset.dt});
    for (const PickFrequencies& panel : panels) {
      table.columns.push_back(panel.title);
      for (std::size_t row = 0; row < table.rows.size(); ++row) table.rows[row].emplace_back(panel.shares[row]);
    }
    return table;
  };
  return Figure(std::move(content));
}

}  // namespace lbpw::figures
