#include "ui/figures/plots/structure_figures.hpp"

#include <algorithm>

#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/scores.hpp"
#include "ui/figures/draw/structure_drawing.hpp"
#include "ui/figures/draw/test_tiles.hpp"
#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

constexpr double kPanelTitle = 22;
constexpr double kWidestPanelText = 175;
constexpr double kLegendGap = 6;
constexpr double kCellOfTwoLines = 30;

std::optional<int> orderIn(const Structure& structure, const Neighbour& neighbour) {
  const auto found = std::ranges::find(structure, neighbour);
  return found == structure.end() ? std::nullopt : std::optional(int(found - structure.begin()));
}

/// One panel of the side-by-side figure, finished or at a round.
struct ComparedPanel {
  StructurePanel given;
  PatternSpace space;
  std::optional<int> step;  ///< Only if it has such a round.

  const Neighbourhood& pool() const { return space.neighbourhood; }
  const SelectionRound* round() const { return step ? &given.rounds[*step] : nullptr; }

  /// Sample-MI's score is no information about the class, and can exceed the entropy of the classes.
  bool inBits() const { return !given.title.starts_with(infoOf(Selector::SampleMi).title); }
  const char* unit() const { return inBits() ? " bits" : ""; }

  QString scoreText(double score, const std::optional<Neighbour>& condition) const {
    return significant(score) + unit() + (condition ? ", given " + neighbourText(*condition, pool()) : QString());
  }

  QStringList notes() const {
    QStringList lines;
    if (step) {
      const auto& [kept, winner, replaced] = given.rounds[*step];
      lines << (replaced ? QString("Swap: ") : QString("Pick %1: ").arg(kept.size() + 1)) +
                   neighbourText(winner.neighbour, pool());
      const auto loser = std::ranges::find(winner.remaining, replaced, &CandidateScore::neighbour);
      const bool drawn =
          winner.remaining.empty() || winner.remaining[bestScore(winner.remaining)].neighbour != winner.neighbour;
      const bool forced = winner.remaining.size() == 1 && kept.size() + 1 < pool().candidates().size();
      const char* adds = forced ? "a given start, adds " : drawn ? "drawn, adds " : "adds ";
      lines << (loser != winner.remaining.end()
                    ? significant(winner.gain) + " against " + significant(loser->score) + unit()
                    : adds + significant(winner.gain) + unit());
    }
    for (const QString& line : QString::fromStdString(given.note).split('\n', Qt::SkipEmptyParts))
      lines << textOf(line.toStdString());
    return lines;
  }

  QString describe(const Neighbour& neighbour) const {
    if (step) {
      const auto& [kept, winner, replaced] = given.rounds[*step];
      const auto candidate = std::ranges::find(winner.remaining, neighbour, &CandidateScore::neighbour);
      const std::optional<int> order = orderIn(membersAfter(given.rounds, *step), neighbour);
      const QString pick = order ? QString("Pick %1").arg(*order + 1) : QString();
      if (candidate == winner.remaining.end()) return order ? pick : "Not scored in this round";
      return (order                   ? pick + ": adds "
              : replaced == neighbour ? "Swapped out: it added "
                                      : "Would add ") +
             scoreText(candidate->score, candidate->condition);
    }
    const std::optional<int> order = orderIn(given.structure, neighbour);
    if (!order) return "Not selected";
    QString pick = QString("Pick %1").arg(*order + 1);
    if (*order >= int(given.selection.size())) return pick;
    return pick + ": adds " + scoreText(given.selection[*order].gain, given.selection[*order].condition);
  }

  void addRows(Table& table, bool wide) const {
    const auto add = [&](Cell pick, const Neighbour& at, Cell score, const std::optional<Neighbour>& condition) {
      std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{given.title, std::move(pick)});
      addNeighbourCells(row, at, wide);
      row.push_back(std::move(score));
      addNeighbourCells(row, condition, wide);
    };
    const Structure members = step ? membersAfter(given.rounds, *step) : given.structure;
    Selection steps = step ? Selection() : given.selection;
    for (int past = step.value_or(-1); past >= 0; --past) steps.push_back(given.rounds[past].step);
    for (int bit = 0; bit < int(members.size()); ++bit) {
      const auto picked = std::ranges::find(steps, members[bit], &SelectionStep::neighbour);
      picked == steps.end() ? add(bit + 1, members[bit], {}, {})
                            : add(bit + 1, members[bit], picked->gain, picked->condition);
    }
    if (!step) return;
    for (const CandidateScore& open : round()->step.remaining) {
      if (open.neighbour != round()->step.neighbour) add({}, open.neighbour, open.score, open.condition);
    }
  }
};

struct StructureComparison {
  std::vector<ComparedPanel> panels;

  bool anyRound(const std::function<bool(const ComparedPanel&)>& holds) const {
    return std::ranges::any_of(panels, [&](const ComparedPanel& panel) { return panel.step && holds(panel); });
  }
  bool showsRounds() const {
    return anyRound([](const ComparedPanel&) { return true; });
  }
  /// Those whose neighbours are coloured by whether all of them have it.
  static bool isMatched(const ComparedPanel& panel) { return !panel.pool().wide && !panel.given.structure.empty(); }
  bool isShared(const Neighbour& neighbour) const {
    return std::ranges::all_of(panels, [&](const ComparedPanel& panel) {
      return !isMatched(panel) || orderIn(panel.given.structure, neighbour).has_value();
    });
  }

  PanelFlow flow() const {
    PanelFlow flow{.header = kPanelTitle};
    for (const ComparedPanel& panel : panels) {
      Slot& slot = flow.panels.emplace_back(
          panel.step ? Grid::slotOf(panel.pool()) : structureSlot(panel.pool(), panel.given.structure.size(), true));
      const QStringList notes = panel.notes();
      const double title = textWidth(shownName(textOf(panel.given.title)), kTextSize, true) + 1;
      const double widest = widestText({notes.begin(), notes.end()}, kSmallTextSize) + 1;
      slot.leastWidth = std::min(std::max(title, widest), panel.step && panel.pool().wide ? 260 : kWidestPanelText);
      if (panel.step) slot.leastScale = std::max(slot.leastScale, kCellOfTwoLines);
      if (title > kWidestPanelText) flow.header = 2 * kLine;
      const double lines = notes.size() == 1 && widest > kWidestPanelText ? 3 : double(notes.size());
      flow.footer = std::max(flow.footer, lines * kLine + (panel.step ? kColourBarHeight : 0) + (lines > 0 ? 4 : 0));
    }
    return flow;
  }

  std::vector<LegendEntry> legend(Canvas* canvas) const {
    std::vector<LegendEntry> entries;
    if (showsRounds()) {
      entries = roundLegend(
          canvas, anyRound([](const ComparedPanel& panel) { return panel.round()->step.condition.has_value(); }),
          anyRound([](const ComparedPanel& panel) { return panel.round()->replaced.has_value(); }),
          anyRound([](const ComparedPanel& panel) {
            return panel.round()->kept.size() + panel.round()->step.remaining.size() < panel.pool().candidates().size();
          }));
    } else if (const auto matched = std::ranges::count_if(panels, isMatched); matched > 1) {
      const auto swatch = [&](const QString& name, QColor Colours::*colour) {
        entries.push_back(
            {name, [=](const QRectF& key) { swatchEntry(*canvas, name, canvas->colours().*colour).drawKey(key); }});
      };
      const bool mixed = matched < std::ssize(panels);
      swatch(matched == 2 ? (mixed ? "In both grids" : "In both") : (mixed ? "In all grids" : "In all"),
             &Colours::blue);
      swatch(matched == 2 ? "In one only" : "Not in all", &Colours::orange);
    }
    Structure wideTests;
    for (const ComparedPanel& panel : panels) {
      if (panel.pool().wide && !panel.step) std::ranges::copy(panel.given.structure, std::back_inserter(wideTests));
    }
    std::ranges::move(testLegend(canvas, wideTests), std::back_inserter(entries));
    return entries;
  }

  double legendRoom(double width) const {
    const double height = legendHeight(legend(nullptr), width);
    return height > 0 ? height + kLegendGap : 0;
  }

  void drawPanel(Canvas& canvas, int index, PlacedPanel place) const {
    const ComparedPanel& panel = panels[index];
    const auto describe = [&](const Neighbour& neighbour) { return panel.describe(neighbour); };
    canvas.fitText(place.header, shownName(textOf(panel.given.title)), {.bold = true});
    if (panel.step) {
      const Grid grid(panel.pool(), place.box);
      grid.drawEmpty(canvas);
      grid.drawLabels(canvas);
      drawRound(canvas, grid, panel.pool(), panel.given.rounds, *panel.step, takeTop(place.footer, kColourBarHeight),
                panel.inBits());
      grid.addParts(canvas, index, panel.space, describe);
    } else {
      const auto fill = [&, plain = showsRounds()](const Neighbour& neighbour) {
        return plain || isShared(neighbour) ? canvas.colours().blue : canvas.colours().orange;
      };
      drawStructure(canvas, place.box, panel.pool(), panel.given.structure, {.labels = true, .fill = fill});
      addStructureParts(canvas, place.box, index, panel.space, panel.given.structure, describe);
    }
    takeTop(place.footer, 4);
    const QStringList notes = panel.notes();
    for (const QString& note : notes) {
      const bool wraps = notes.size() == 1 && textWidth(note, kSmallTextSize) > place.footer.width();
      canvas.fitText(wraps ? place.footer : takeTop(place.footer, kLine), note, {.size = kSmallTextSize});
    }
  }

  void draw(Canvas& canvas, QRectF area) const {
    // On a small card the structures matter more.
    const double room = legendRoom(area.width());
    const bool explained = room < 0.25 * area.height() || area.height() + 1 >= flow().heightFor(area.width()) + room;
    if (explained) takeBottom(area, room);
    const std::vector<PlacedPanel> places = flow().place(area);
    for (int index = 0; index < int(panels.size()); ++index) drawPanel(canvas, index, places[index]);
    if (explained)
      drawLegend(canvas, {area.left(), places.back().footer.bottom() + kLegendGap, area.width(), 0}, legend(&canvas));
  }

  Table table() const {
    const bool wide = std::ranges::any_of(panels, [](const ComparedPanel& panel) { return panel.pool().wide; });
    Table numbers{{"Structure", "Pick"}};
    addNeighbourColumns(numbers, wide);
    numbers.columns.emplace_back(std::ranges::all_of(panels, &ComparedPanel::inBits) ? "Score (bits)" : "Score");
    addNeighbourColumns(numbers, wide, "Given ");
    for (const ComparedPanel& panel : panels) panel.addRows(numbers, wide);
    return numbers;
  }
};

}  // namespace

std::string numberedTitle(const std::string& title, int k, int count) {
  return count == 1 ? title : title + ", no. " + std::to_string(k + 1);
}

std::vector<StructurePanel> panelsOfPatch(const std::string& title, const StructureSet& set, int first) {
  const int count = set.space.perPatch;
  std::vector<StructurePanel> panels(count);
  for (int k = 0; k < count; ++k)
    panels[k] = {
        .title = numberedTitle(title, k, count), .structure = set.structures.at(first + k), .space = set.space};
  return panels;
}

Figure structuresFigure(const Neighbourhood& neighbourhood, std::vector<StructurePanel> panels,
                        std::optional<int> step) {
  if (panels.empty()) return {};
  const auto comparison = std::make_shared<StructureComparison>();
  for (StructurePanel& panel : panels) {
    if (step && panel.rounds.empty()) panel.rounds = historyOf(panel.selection).rounds;
    const bool hasRound = step && *step >= 0 && *step < int(panel.rounds.size());
    PatternSpace space = panel.space.value_or(PatternSpace{neighbourhood});
    comparison->panels.push_back({std::move(panel), std::move(space), hasRound ? step : std::nullopt});
  }
  return Figure(
      {.id = "structures",
       .title = comparison->showsRounds() ? QString("Round %1 of the selection").arg(step.value_or(0) + 1)
                                          : "Structures, numbered in order of selection",
       .draw = [comparison](Canvas& canvas, const QRectF& area) { comparison->draw(canvas, area); },
       .table = [comparison] { return comparison->table(); },
       .height =
           [comparison](double width) { return comparison->flow().heightFor(width) + comparison->legendRoom(width); }});
}

}  // namespace lbpw::figures
