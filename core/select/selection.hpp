#pragma once

#include <optional>

#include "core/select/information_table.hpp"

namespace lbpw {

enum class Selector { Mcmi, Mmcmi, MaxRelevance, Mrmr, Cife, Mjmi, Joint, SampleMi, Random };

struct SelectorInfo {
  Selector selector;
  std::string name;          ///< As typed: "mcmi".
  std::string title;         ///< As shown: "MCMI".
  std::string summary;       ///< One sentence.
  bool needsPixels = false;  ///< It cannot work from an `InformationTable`, and takes seconds.
};

const std::vector<SelectorInfo>& allSelectors();
const SelectorInfo& infoOf(Selector selector);
Selector parseSelector(std::string_view name);

/// How one candidate stood in one round.
struct CandidateScore {
  Neighbour neighbour;
  double score = 0;
  std::optional<Neighbour> condition;
};

/// One round of forward selection.
struct SelectionStep {
  Neighbour neighbour;
  double gain = 0;                        ///< Bits that this neighbour adds under the criterion.
  std::optional<Neighbour> condition;     ///< The earlier neighbour behind that gain (MCMI and MmCMI).
  std::vector<CandidateScore> remaining;  ///< Every candidate still open in this round, the winner too.
};

using Selection = std::vector<SelectionStep>;

/// The place of the highest score; of equal ones, the first.
std::size_t bestScore(const std::vector<CandidateScore>& scores);

Structure structureOf(const Selection& selection);
/// The sum of the gains.
double approximateInformation(const Selection& selection);

/// Picks `bits` neighbours with any selector that does not need pixels. A shorter selection is the start of a
/// longer one. Only Random uses `seed`; its gains are those that MCMI gives to the order drawn.
Selection select(const InformationTable& table, Selector selector, int bits, std::uint64_t seed);

/// Orders the given neighbours greedily under a pairwise selector's criterion.
Selection selectAmong(const InformationTable& table, Selector selector, const Structure& neighbours);

/// `bits` distinct candidates, all equally likely.
Structure randomStructure(const Neighbourhood& neighbourhood, int bits, std::uint64_t seed);

}  // namespace lbpw
