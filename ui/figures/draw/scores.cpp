#include "ui/figures/draw/scores.hpp"

#include <algorithm>
#include <cmath>

#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

void frameCell(Canvas& canvas, const QRectF& cell, bool dashed) {
  const double width = std::clamp(0.08 * cell.width(), 1.6, 3.0);
  canvas.painter().setPen(
      QPen(canvas.colours().orange, width, dashed ? Qt::DotLine : Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  canvas.painter().setBrush(Qt::NoBrush);
  canvas.painter().drawRect(cell.adjusted(width / 4, width / 4, -width / 4, -width / 4));
}

void strikeCell(Canvas& canvas, const QRectF& cell) {
  canvas.line(cell.bottomLeft(), cell.topRight(), canvas.colours().rule, 0.8);
}

/// From the winner's frame to the disc of its condition, in whichever square that lies.
void drawConditionArrow(Canvas& canvas, const Grid& grid, const Neighbour& winner, const Neighbour& condition) {
  const double side = grid.cellSide();
  const QLineF path(grid.cell(winner).center(), grid.cell(condition).center());
  const double toFrame = 0.4 * side / std::max(std::abs(path.dx()), std::abs(path.dy()));
  // It bends towards the centre, to pass between the scores and not through them.
  const QPointF normal(-path.dy(), path.dx());
  const double towards = QPointF::dotProduct(normal, grid.cell({}).center() - path.center()) < 0 ? -1 : 1;
  const double bow = path.length() > 1.5 * side ? 0.5 * towards * side : 0;
  const QPointF lift = normal / path.length() * 0.35 * bow;
  canvas.arrow(path.pointAt(toFrame) + lift, path.pointAt(1 - 0.26 * side / path.length()) + lift,
               canvas.colours().text, std::clamp(0.05 * side, 1.2, 2.4), 0.65 * bow);
}

}  // namespace

void drawScores(Canvas& canvas, const Grid& grid, const std::vector<CandidateScore>& scores, const QRectF& barStrip,
                const ScoreLook& how) {
  if (scores.empty()) return;
  const auto [least, most] = std::ranges::minmax(scores, {}, &CandidateScore::score);
  const double largest = std::max(std::abs(least.score), std::abs(most.score));
  const double factor = largest < 0.2 ? 1000 : 1;
  const HeatScale scale{factor * least.score, factor * most.score};
  const int digits = grid.cellSide() < 22 ? 2 : 3;
  const int decimals = std::max(0, digits - (factor * largest >= 100 ? 3 : factor * largest >= 10 ? 2 : 1));
  const int size = legibleSize(std::clamp(int(0.3 * grid.cellSide()), kLeastTextSize + 1, kTextSize));
  const bool printed = !how.faded && grid.cellSide() >= 1.7 * size;
  const bool twoLines = printed && grid.cellSide() >= 2.4 * size;
  const Neighbour best = scores[bestScore(scores)].neighbour;
  for (const CandidateScore& candidate : scores) {
    const QColor fill = scale.colourAt(canvas.colours(), scale.place(factor * candidate.score) * (how.faded ? 0.4 : 1));
    grid.drawCell(canvas, candidate.neighbour, fill, {});
    if (!printed) continue;
    const QRectF cell = grid.cell(candidate.neighbour);
    const double shift = twoLines && candidate.condition ? 0.55 * size : 0;
    canvas.cellText(cell.translated(0, -shift), fixed(factor * candidate.score, decimals),
                    {.size = size, .bold = candidate.neighbour == best, .colour = inkOn(fill)});
    if (!twoLines || !candidate.condition) continue;
    const auto given = std::ranges::find(how.numbered, *candidate.condition) - how.numbered.begin() + 1;
    canvas.cellText(cell.translated(0, shift), QString("| %1").arg(given),
                    {.size = size - 2, .colour = withAlpha(inkOn(fill), 0.75)});
  }
  const char* unit = how.inBits ? (factor == 1 ? " (bits)" : " (bits / 1000)") : (factor == 1 ? "" : " (thousandths)");
  if (!how.faded) drawColourBar(canvas, barStrip, scale, how.label + unit);
}

Structure membersAfter(const std::vector<SelectionRound>& rounds, int step) {
  Structure members;
  for (int past = 0; past <= step; ++past) {
    const SelectionRound& round = rounds.at(past);
    if (round.replaced) {
      std::ranges::replace(members, *round.replaced, round.step.neighbour);
    } else {
      members.push_back(round.step.neighbour);
    }
  }
  return members;
}

void drawRound(Canvas& canvas, const Grid& grid, const Neighbourhood& neighbourhood,
               const std::vector<SelectionRound>& rounds, int step, const QRectF& barStrip, bool inBits) {
  const SelectionRound& round = rounds.at(step);
  const Structure members = membersAfter(rounds, step);
  drawScores(canvas, grid, round.step.remaining, barStrip, {.numbered = members, .inBits = inBits});
  for (const Neighbour& candidate : neighbourhood.candidates()) {
    if (std::ranges::count(round.step.remaining, candidate, &CandidateScore::neighbour) == 0 &&
        std::ranges::count(members, candidate) == 0)
      strikeCell(canvas, grid.cell(candidate));
  }
  const QColor& fill = canvas.colours().faint;
  const double radius = std::clamp(9.0, 0.33 * grid.cellSide(), 0.52 * grid.cellSide());
  for (std::size_t pick = 0; pick < members.size(); ++pick) {
    if (members[pick] == round.step.neighbour) continue;
    const QRectF cell = grid.cell(members[pick]);
    canvas.disc(cell.center(), radius, fill);
    canvas.cellText(cell, QString::number(pick + 1),
                    {.size = std::clamp(int(1.2 * radius), kLeastTextSize, 18), .bold = true, .colour = inkOn(fill)});
  }
  if (round.replaced) frameCell(canvas, grid.cell(*round.replaced), true);
  frameCell(canvas, grid.cell(round.step.neighbour), false);
  if (round.step.condition) drawConditionArrow(canvas, grid, round.step.neighbour, *round.step.condition);
}

std::vector<LegendEntry> roundLegend(Canvas* canvas, bool conditions, bool swaps, bool unscored) {
  const auto cellOf = [](const QRectF& key) { return key.adjusted(10, 2, 0, -2); };
  std::vector<LegendEntry> entries{
      {"Picked now", [=](const QRectF& key) { frameCell(*canvas, cellOf(key), false); }},
      {"Earlier", [=](const QRectF& key) { canvas->disc(cellOf(key).center(), 5.5, canvas->colours().faint); }}};
  if (swaps) entries.push_back({"Swapped out", [=](const QRectF& key) { frameCell(*canvas, cellOf(key), true); }});
  if (conditions) {
    entries.push_back({"or | n: given pick n", [=](const QRectF& key) {
                         canvas->arrow(key.center() - QPointF(9, 0), key.center() + QPointF(10, 0),
                                       canvas->colours().text, 1.5);
                       }});
  }
  if (unscored) {
    entries.push_back({"Not scored", [=](const QRectF& key) {
                         canvas->outline(cellOf(key), canvas->colours().faint, 0.6);
                         strikeCell(*canvas, cellOf(key));
                       }});
  }
  return entries;
}

}  // namespace lbpw::figures
