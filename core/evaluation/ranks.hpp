#pragma once

#include <optional>
#include <string>
#include <vector>

// Methods compared over several datasets by their ranks (Demšar 2006). docs/statistics.md has the formulas.
namespace lbpw {

struct RankTest {
  int datasets = 0;
  std::vector<double> meanRanks;  ///< For each method. The best has rank 1, and equals share their ranks.
  double statistic = 0;           ///< Friedman's χ², corrected for ties.
  double pValue = 1;
  std::string postHoc;            ///< "Nemenyi" for all pairs, or "Bonferroni–Dunn" against a reference.
  double criticalDifference = 0;  ///< The least gap between two mean ranks that counts, at the 5% level.

  bool significant() const;
  /// Only if Friedman's test finds a difference at all.
  bool differ(int one, int other) const;
};

/// `scores[dataset][method]`, where higher is better. With `oneReference`, the critical difference is corrected for
/// the comparisons with one method alone.
RankTest testRanks(const std::vector<std::vector<double>>& scores, bool oneReference = false);

}  // namespace lbpw
