#include "core/select/selection.hpp"

#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

/// What candidate `i` adds to the criterion once `picked` are in the structure.
CandidateScore scoreCandidate(const InformationTable& table, Selector selector, int i, const std::vector<int>& picked) {
  CandidateScore result{table.candidates()[i], table.relevance(i)};
  if (picked.empty()) return result;
  const auto sumOverPicked = [&](auto term) {
    return std::accumulate(picked.begin(), picked.end(), 0.0, [&](double sum, int j) { return sum + term(j); });
  };
  const auto count = double(picked.size());
  switch (selector) {
    case Selector::Mcmi:     // Eq. 18: the largest I(xi; c | xj).
    case Selector::Mmcmi: {  // Eq. 9: the smallest.
      const double sign = selector == Selector::Mcmi ? 1 : -1;
      for (const int j : picked) {
        if (result.condition && sign * (table.conditional(i, j) - result.score) <= kScoreTolerance) continue;
        result.score = table.conditional(i, j);
        result.condition = table.candidates()[j];
      }
      break;
    }
    case Selector::Mrmr:  // Eq. 6 for the structure with this candidate in it.
      result.score -= sumOverPicked([&](int j) { return table.redundancy(i, j); }) / (count + 1);
      break;
    case Selector::Cife:  // Eq. 7.
      result.score += sumOverPicked([&](int j) { return table.interaction(i, j); });
      break;
    case Selector::Mjmi:  // Ranks as the sum of I(xi, xj; c) does, since the I(xj; c) are the same for all i.
      result.score = sumOverPicked([&](int j) { return table.conditional(i, j); }) / count;
      break;
    case Selector::MaxRelevance:  // Eq. 4.
      break;
    case Selector::Joint:
    case Selector::SampleMi:
    case Selector::Random:
      throw Error(infoOf(selector).title + " is not a pairwise criterion.");
  }
  return result;
}

/// Forward selection among `open`. With `order`, the picks are given and only scored.
Selection selectForward(const InformationTable& table, Selector selector, std::vector<int> open, int bits,
                        const Structure& order = {}) {
  Selection selection;
  std::vector<int> picked;
  for (int round = 0; round < bits; ++round) {
    const auto scores = mapped(open, [&](int i) { return scoreCandidate(table, selector, i, picked); });
    const std::size_t winner =
        order.empty() ? bestScore(scores)
                      : std::ranges::find(scores, order[round], &CandidateScore::neighbour) - scores.begin();
    selection.push_back({scores[winner].neighbour, scores[winner].score, scores[winner].condition, scores});
    picked.push_back(open[winner]);
    open.erase(open.begin() + std::ptrdiff_t(winner));
  }
  return selection;
}

}  // namespace

const std::vector<SelectorInfo>& allSelectors() {
  static const std::vector<SelectorInfo> selectors{
      {Selector::Mcmi, "mcmi", "MCMI",
       "Adds the neighbour that says most about the class given its best earlier partner."},
      {Selector::Mmcmi, "mmcmi", "MmCMI",
       "Adds the neighbour that says most about the class given its worst earlier partner."},
      {Selector::MaxRelevance, "max-relevance", "Max-Relevance",
       "Takes the neighbours that say most about the class, each alone."},
      {Selector::Mrmr, "mrmr", "mRMR", "Trades each neighbour's relevance against its redundancy with the others."},
      {Selector::Cife, "cife", "CIFE", "Adds to each neighbour's relevance its interaction with the others."},
      {Selector::Mjmi, "mjmi", "MJMI", "Maximises the summed information of all pairs of neighbours."},
      {Selector::Joint, "joint", "Joint",
       "Maximises the true information of the whole code, by forward selection and swaps.", true},
      {Selector::SampleMi, "sample-mi", "Sample-MI",
       "Adds the neighbour after which a sample's whole histogram says most about its class.", true},
      {Selector::Random, "random", "Random", "Draws neighbours by chance, as a control."},
  };
  return selectors;
}

const SelectorInfo& infoOf(Selector selector) { return allSelectors()[int(selector)]; }

Selector parseSelector(std::string_view name) { return findByName(allSelectors(), name, "selector").selector; }

std::size_t bestScore(const std::vector<CandidateScore>& scores) {
  const double most = std::ranges::max(scores, {}, &CandidateScore::score).score;
  return std::ranges::find_if(scores, [&](const auto& one) { return one.score >= most - kScoreTolerance; }) -
         scores.begin();
}

Structure structureOf(const Selection& selection) { return mapped(selection, &SelectionStep::neighbour); }

double approximateInformation(const Selection& selection) { return totalOf(mapped(selection, &SelectionStep::gain)); }

Selection select(const InformationTable& table, Selector selector, int bits, std::uint64_t seed) {
  validateBits({table.neighbourhood()}, bits);
  const std::vector<int> all = indicesBelow(table.size());
  if (selector != Selector::Random) return selectForward(table, selector, all, bits);
  return selectForward(table, Selector::Mcmi, all, bits, randomStructure(table.neighbourhood(), bits, seed));
}

Selection selectAmong(const InformationTable& table, Selector selector, const Structure& neighbours) {
  std::vector<int> open = indicesOf(neighbours, table.neighbourhood());
  std::ranges::sort(open);
  return selectForward(table, selector, open, int(open.size()));
}

Structure randomStructure(const Neighbourhood& neighbourhood, int bits, std::uint64_t seed) {
  Structure structure = neighbourhood.candidates();
  Random(seed).shuffle(structure);
  structure.resize(bits);
  return structure;
}

}  // namespace lbpw
