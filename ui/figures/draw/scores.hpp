#pragma once

#include "core/select/joint_selection.hpp"
#include "ui/figures/draw/grid.hpp"

// Candidates' scores as heat on a Grid.
namespace lbpw::figures {

struct ScoreLook {
  QString label = "Score";  ///< Of the colour bar, without the unit.
  Structure numbered;       ///< A score's condition is named by its place in here.
  bool faded = false;       ///< The scores are out of date: no numbers.
  bool inBits = true;
};

/// The best score is in bold. Draws a colour bar in `barStrip`.
void drawScores(Canvas& canvas, const Grid& grid, const std::vector<CandidateScore>& scores, const QRectF& barStrip,
                const ScoreLook& how);

/// The members of the structure once `rounds[step]` is over. A swap takes the place of the member that it replaces.
Structure membersAfter(const std::vector<SelectionRound>& rounds, int step);

/// The members so far as numbered discs, the scores, a frame about the winner and an arrow to its condition.
void drawRound(Canvas& canvas, const Grid& grid, const Neighbourhood& neighbourhood,
               const std::vector<SelectionRound>& rounds, int step, const QRectF& barStrip, bool inBits);
/// `canvas` may be null for measuring.
std::vector<LegendEntry> roundLegend(Canvas* canvas, bool conditions, bool swaps, bool unscored);

}  // namespace lbpw::figures
