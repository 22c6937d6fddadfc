#include <gmock/gmock.h>

#include <set>

#include "ui/figures/draw/grid.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/plots/structure_figures.hpp"

namespace lbpw::figures {
namespace {

using ::testing::HasSubstr;

std::vector<Neighbourhood> everyKindOfPool() {
  const Neighbourhood wide = Neighbourhood::parse("wide");
  return {{}, {1, 1}, wide, {wide.radius, 1, true}, {wide.radius, 0, true, true}};
}

MethodResult methodWithTrials(const Neighbourhood& pool, int bits, const std::vector<int>& seeds) {
  MethodResult method{.title = "Tried"};
  for (const int seed : seeds)
    method.trials.push_back({.learned = {.grid = StructureSet{{pool}, {randomStructure(pool, bits, seed)}}}});
  return method;
}

}  // namespace

TEST(Grid, GivesEveryCandidateACellOfItsOwnThatTheArrowKeysReach) {
  for (const Neighbourhood& pool : everyKindOfPool()) {
    const QRectF box({0, 0}, Grid::slotOf(pool).size * 40);
    const Grid grid(pool, box);
    const Structure candidates = pool.candidates();
    std::set<std::pair<long, long>> corners;
    for (const Neighbour& candidate : candidates) {
      const QRectF cell = grid.cell(candidate);
      EXPECT_TRUE(!cell.isEmpty() && box.adjusted(-1, -1, 1, 1).contains(cell));
      corners.emplace(std::lround(cell.x()), std::lround(cell.y()));
    }
    EXPECT_EQ(corners.size(), candidates.size());

    Structure reached{candidates.front()};
    for (std::size_t visited = 0; visited < reached.size() && reached.size() < candidates.size(); ++visited) {
      for (const QPoint direction : {QPoint(1, 0), QPoint(-1, 0), QPoint(0, 1), QPoint(0, -1)}) {
        const Neighbour next = grid.next(reached[visited], direction);
        if (std::ranges::count(reached, next) == 0) reached.push_back(next);
      }
    }
    EXPECT_EQ(reached.size(), candidates.size());
  }
}

TEST(TrialStructures, ThoseThatAgreeShareAPanelAndNoNumberIsLostAtOneColumn) {
  for (const Neighbourhood& pool : everyKindOfPool()) {
    const Figure figure = trialStructuresFigure(methodWithTrials(pool, pool.wide ? 8 : 16, {1, 1, 2, 1, 3}));
    const ExportOptions column{.widthMm = kOneColumnMm};
    EXPECT_THAT(renderBytes(figure, Format::Svg, column),
                ::testing::AllOf(HasSubstr("Trials 1, 2, 4"), HasSubstr("Trial 5")));
    Inventory inventory;
    renderImage(figure, column, &inventory);
    EXPECT_EQ(inventory.cramped, 0) << pool.name();
    EXPECT_LT(pageSizeMm(figure, column).height(), 130);
  }
}

TEST(PickFrequencies, OfTheWidePoolAreLegibleAtOneColumnAndListEveryCandidate) {
  const Neighbourhood wide = Neighbourhood::parse("wide");
  ExperimentResult result;
  result.methods = {methodWithTrials({}, 8, {1, 1, 1, 2}), methodWithTrials(wide, 8, {1, 1, 1, 2})};
  const Figure figure = pickFrequencyFigure(result);
  Inventory inventory;
  renderImage(figure, {.widthMm = kOneColumnMm}, &inventory);
  EXPECT_EQ(inventory.cramped, 0);
  EXPECT_THAT(renderBytes(figure, Format::Svg), HasSubstr(">75% "));
  EXPECT_EQ(figure.table().rows.size(), wide.candidates().size());
}

TEST(Rounds, PrintTheWinnersScoreAndNameEachConditionByItsPick) {
  const Neighbourhood clips{1, 1};
  const Neighbour first{0, 0, -1};
  const Neighbour second{1, 0, 1};
  const Selection selection{{first, 0.05, {}, {{first, 0.05}}},
                            {second, 0.0437, first, {{second, 0.0437, first}, {{1, 1, 0}, 0.0121, first}}}};
  const std::string svg = renderBytes(structuresFigure(clips, {{"MCMI", {first, second}, selection}}, 1), Format::Svg);
  for (const char* text : {">43.7<", ">12.1<", ">| 1<"}) EXPECT_THAT(svg, HasSubstr(text));
}

TEST(Rounds, ASwapNamesWinnerAndLoserAndKeepsTheNumbering) {
  const Structure tried{{1, 0}, {0, 1}, {2, 2}};
  StructurePanel panel{"Joint", {tried[2], tried[1]}};
  panel.rounds = {{{}, {tried[0], 0.03, {}, {{tried[0], 0.03}}}},
                  {{tried[0]}, {tried[1], 0.02, {}, {{tried[1], 0.02}}}},
                  {{tried[1]}, {tried[2], 0.04, {}, {{tried[0], 0.01}, {tried[2], 0.04}}}, tried[0]}};
  const Figure figure = structuresFigure({}, {panel}, 2);
  EXPECT_THAT(renderBytes(figure, Format::Svg),
              ::testing::AllOf(HasSubstr("Swap: (2, 2)"), HasSubstr("0.0400 against 0.0100 bits")));
  EXPECT_THAT(toCsv(figure.table()), HasSubstr("Joint,1,2,2,0,0.04,,,\nJoint,2,0,1,0,0.02,,,\nJoint,,1,0,0,0.01"));
}

}  // namespace lbpw::figures
