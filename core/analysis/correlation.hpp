#pragma once

#include <optional>
#include <vector>

#include "core/base/interval.hpp"

namespace lbpw {

struct Correlation {
  std::optional<double> value;  ///< Absent where either side does not vary.
  Interval interval{-1, 1};     ///< From Fisher's transform.
};

/// Pearson's r.
Correlation linearCorrelation(const std::vector<double>& x, const std::vector<double>& y);
/// Spearman's ρ. Equal values share their mean rank.
Correlation rankCorrelation(const std::vector<double>& x, const std::vector<double>& y);

}  // namespace lbpw
