// A number for every candidate: how often it was picked, and what it would add.
#include <algorithm>

#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/scores.hpp"
#include "ui/figures/draw/structure_drawing.hpp"
#include "ui/figures/draw/test_tiles.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/structure_figures.hpp"

namespace lbpw::figures {
namespace {

constexpr double kGridTitle = 22;
constexpr double kBarRoom = kColourBarHeight + 4;

QRectF barUnder(const PlacedPanel& last, const QRectF& area) {
  return {area.left(), last.footer.bottom() + 4, area.width(), kColourBarHeight};
}

/// A row for each candidate of any of the pools.
Table frequencyTable(const std::vector<PickFrequencies>& panels) {
  const bool wide = std::ranges::any_of(panels, &Neighbourhood::wide, &PickFrequencies::pool);
  Table table;
  addNeighbourColumns(table, wide);
  const std::size_t first = table.columns.size();
  Structure listed;
  for (std::size_t panel = 0; panel < panels.size(); ++panel) {
    table.columns.push_back(panels[panel].title);
    const Structure candidates = panels[panel].pool.candidates();
    for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate) {
      const auto row = std::ranges::find(listed, candidates[candidate]) - listed.begin();
      if (row == std::ssize(listed)) {
        listed.push_back(candidates[candidate]);
        addNeighbourCells(table.rows.emplace_back(), listed.back(), wide);
        table.rows.back().resize(first + panels.size());
      }
      table.rows[row][first + panel] = panels[panel].shares[candidate];
    }
  }
  return table;
}

/// One method's shares: as heat on a square pool. Of the wide pool's hundreds of tests, only the most picked are drawn.
struct FrequencyPanel : PickFrequencies {
  Structure leading;

  explicit FrequencyPanel(const PickFrequencies& given) : PickFrequencies(given) {
    constexpr std::size_t kMostTests = 8;
    if (!pool.wide) return;
    leading = pool.candidates();
    std::erase_if(leading, [&](const Neighbour& test) { return shareOf(test) == 0; });
    std::ranges::stable_sort(leading, std::greater{}, [&](const Neighbour& test) { return shareOf(test); });
    leading.resize(std::min(leading.size(), kMostTests));
  }

  double shareOf(const Neighbour& neighbour) const { return shares[pool.indexOf(neighbour)]; }
  QString shareText(const Neighbour& neighbour) const {
    return shareOf(neighbour) < 0.005 ? "<1" : fixed(100 * shareOf(neighbour), 0);
  }

  Slot slot() const {
    Slot own = structureSlot(pool, leading.size(), true);
    own.leastScale = pool.wide ? 28 : 22;
    own.leastWidth = pool.wide ? 200 : 0;
    return own;
  }

  void draw(Canvas& canvas, const PlacedPanel& place, int index) const {
    canvas.fitText(place.header, shownName(textOf(title)) + (pool.wide ? ": its most picked tests" : ""),
                   {.bold = true});
    addStructureParts(canvas, place.box, index, {pool}, leading, [&](const Neighbour& neighbour) {
      return "In " + percent(shareOf(neighbour)) + " of structures";
    });
    if (pool.wide) {
      QStringList tags;
      for (const Neighbour& test : leading) tags << shareText(test) + '%';
      return TestTiles(place.box, int(leading.size()), true).draw(canvas, leading, std::nullopt, tags);
    }
    const Grid grid(pool, place.box);
    grid.drawEmpty(canvas);
    grid.drawLabels(canvas);
    for (const Neighbour& candidate : pool.candidates()) {
      if (shareOf(candidate) > 0)
        grid.drawCell(canvas, candidate, canvas.colours().heat(shareOf(candidate)), shareText(candidate));
    }
  }
};

void drawEditor(Canvas& canvas, const PlacedPanel& place, const QRectF& bar, const EditorState& state) {
  const Colours& colours = canvas.colours();
  const Grid grid(state.space.neighbourhood, place.box);
  canvas.fitText(place.header, textOf(state.title), {.bold = true});
  grid.drawEmpty(canvas);
  grid.drawLabels(canvas);
  drawScores(canvas, grid, state.gains, bar,
             {.label = state.criterion == Criterion::Pixel ? "Would add, a pixel" : "Would add to the sample score",
              .faded = state.gainsAreStale,
              .inBits = state.criterion == Criterion::Pixel});
  for (std::size_t bit = 0; bit < state.structure.size(); ++bit)
    grid.drawCell(canvas, state.structure[bit], colours.orange, QString::number(bit + 1), true);
  if (state.cursor) {
    canvas.outline(grid.cell(*state.cursor), colours.paper, 5);
    canvas.outline(grid.cell(*state.cursor), colours.text, 2.5);
  }
  grid.addParts(canvas, 0, state.space, [&](const Neighbour& neighbour) { return state.describe(neighbour); });
}

}  // namespace

Figure pickFrequencyFigure(const std::vector<PickFrequencies>& panels) {
  if (panels.empty()) return {};
  std::vector<FrequencyPanel> shown;
  PanelFlow flow{.header = kGridTitle};
  Structure tests;
  for (const PickFrequencies& panel : panels) {
    flow.panels.push_back(shown.emplace_back(panel).slot());
    tests.insert(tests.end(), shown.back().leading.begin(), shown.back().leading.end());
  }
  const double bar = std::ranges::all_of(panels, &Neighbourhood::wide, &PickFrequencies::pool) ? 0 : kBarRoom;
  const auto margins = [=](double width) { return bar + legendHeight(testLegend(nullptr, tests), width); };
  const auto draw = [=](Canvas& canvas, QRectF area) {
    takeBottom(area, margins(area.width()));
    const std::vector<PlacedPanel> places = flow.place(area);
    for (int index = 0; index < int(shown.size()); ++index) shown[index].draw(canvas, places[index], index);
    const QRectF strip = barUnder(places.back(), area);
    if (bar > 0) drawColourBar(canvas, strip, {0, 100}, "Structures that have the neighbour (%)");
    drawLegend(canvas, strip.translated(0, bar - 4), testLegend(&canvas, tests));
  };
  return Figure({.id = "pick-frequency",
                 .title = "How often each neighbour is picked",
                 .draw = draw,
                 .table = [=] { return frequencyTable(panels); },
                 .height = [=](double width) { return flow.heightFor(width) + margins(width); }});
}

QString EditorState::describe(const Neighbour& neighbour) const {
  if (const auto bit = std::ranges::find(structure, neighbour); bit != structure.end())
    return QString("Bit %1").arg(bit - structure.begin() + 1);
  const auto gain = std::ranges::find(gains, neighbour, &CandidateScore::neighbour);
  if (gainsAreStale || gain == gains.end()) return "Not in the structure";
  return "Would add " + significant(gain->score) +
         (criterion == Criterion::Pixel ? " bits a pixel" : " to the sample score");
}

Figure editorFigure(EditorState state) {
  const PanelFlow flow{{Grid::slotOf(state.space.neighbourhood)}, kGridTitle};
  const auto shared = std::make_shared<const EditorState>(std::move(state));
  const auto draw = [=](Canvas& canvas, QRectF area) {
    takeBottom(area, kBarRoom);
    const PlacedPanel place = flow.place(area).front();
    drawEditor(canvas, place, barUnder(place, area), *shared);
  };
  const auto table = [shared] {
    const bool wide = shared->space.neighbourhood.wide;
    Table numbers{{"Structure", "Pick", shared->criterion == Criterion::Pixel ? "Would add (bits)" : "Would add"}};
    addNeighbourColumns(numbers, wide);
    const auto add = [&](Cell pick, Cell gain, const Neighbour& neighbour) {
      numbers.rows.push_back({shared->title, std::move(pick), std::move(gain)});
      addNeighbourCells(numbers.rows.back(), neighbour, wide);
    };
    for (int bit = 0; bit < int(shared->structure.size()); ++bit) add(bit + 1, {}, shared->structure[bit]);
    for (const CandidateScore& gain : shared->gains) {
      if (!shared->gainsAreStale) add({}, gain.score, gain.neighbour);
    }
    return numbers;
  };
  return Figure({.id = "editor",
                 .title = "What each candidate would add",
                 .draw = draw,
                 .table = table,
                 .height = [flow](double width) { return flow.heightFor(width) + kBarRoom; }});
}

}  // namespace lbpw::figures
