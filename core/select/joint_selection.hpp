#pragma once

#include "core/select/pixel_pool.hpp"
#include "core/select/selection.hpp"

namespace lbpw {

/// One decision of a search: `step.remaining` has what each candidate would add to `kept`, and the best one wins.
struct SelectionRound {
  Structure kept;
  SelectionStep step;
  std::optional<Neighbour> replaced;  ///< In a swap, the member that was taken out and lost to the winner.
};

/// A selection and the decisions that led to it. After swaps, the selection tells the outcome in order of gain.
struct SelectionHistory {
  Selection selection;
  std::vector<SelectionRound> rounds;
};

/// The history of a plain forward selection.
SelectionHistory historyOf(const Selection& selection);

/// Max-Dependency (Ren, Jiang and Yuan, eq. 3): forward selection on I(code; class) itself, then swaps while they
/// help, for structure number `index`.
///
/// Counted information grows with the number of cells even for noise. So each score has that bias taken off, and no
/// code is judged that is longer than `supportedBits`: a further neighbour is scored by the lesser of what it adds to
/// the first and to the latest neighbours.
SelectionHistory searchJointly(const PixelPool& pool, int index, int bits, const Job& job);

/// What each candidate outside `structure` would add to it, as `searchJointly` scores it.
std::vector<CandidateScore> jointGains(const PixelPool& pool, int index, const Structure& structure, const Job& job);

/// The longest code that leaves 16 centres for each cell of code and class, within 2 to 14 bits.
int supportedBits(const PixelPool& pool, int index);

}  // namespace lbpw
