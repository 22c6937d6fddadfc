#include "core/evaluation/ranks.hpp"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/quadrature/trapezoidal.hpp>
#include <boost/math/tools/roots.hpp>

#include "core/base/lists.hpp"

namespace lbpw {
namespace {

constexpr double kRankTestLevel = 0.05;

/// The range that `count` standard normal numbers exceed with the chance `kRankTestLevel`.
double studentisedRange(int count) {
  const boost::math::normal normal;
  const auto excess = [&](double range) {
    const auto density = [&](double top) {
      return count * pdf(normal, top) * std::pow(cdf(normal, top) - cdf(normal, top - range), count - 1);
    };
    return boost::math::quadrature::trapezoidal(density, -9.0, 9.0) - (1 - kRankTestLevel);
  };
  return boost::math::tools::bisect(excess, 1.0, 12.0, boost::math::tools::eps_tolerance<double>(36)).first;
}

}  // namespace

bool RankTest::significant() const { return pValue < kRankTestLevel; }

bool RankTest::differ(int one, int other) const {
  return significant() && std::abs(meanRanks[one] - meanRanks[other]) > criticalDifference;
}

RankTest testRanks(const std::vector<std::vector<double>>& scores, bool oneReference) {
  const int methods = int(scores.at(0).size());
  const auto datasets = double(scores.size());
  const double middle = (methods + 1) / 2.0;
  RankTest test{int(scores.size()), std::vector<double>(methods)};
  double spread = 0;
  for (const std::vector<double>& row : scores) {
    for (int method = 0; method < methods; ++method) {
      const auto better = std::ranges::count_if(row, [&](double other) { return other > row[method]; });
      const double rank = double(better) + double(std::ranges::count(row, row[method]) + 1) / 2;
      test.meanRanks[method] += rank;
      spread += std::pow(rank - middle, 2);
    }
  }
  double between = 0;
  for (double& rank : test.meanRanks) {
    between += std::pow(rank - datasets * middle, 2);
    rank /= datasets;
  }
  if (spread > 0) {
    test.statistic = (methods - 1) * between / spread;
    test.pValue = cdf(complement(boost::math::chi_squared(methods - 1), test.statistic));
  }
  test.postHoc = oneReference ? "Bonferroni–Dunn" : "Nemenyi";
  const double critical = oneReference ? quantile(boost::math::normal(), 1 - kRankTestLevel / (2 * (methods - 1)))
                                       : studentisedRange(methods) / std::sqrt(2.0);
  test.criticalDifference = critical * std::sqrt(methods * (methods + 1) / (6 * datasets));
  return test;
}

}  // namespace lbpw
