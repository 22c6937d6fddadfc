#pragma once

#include <vector>

namespace lbpw {

/// How a classifier rates each class for one sample.
struct ClassRatings {
  std::vector<double> logits;   ///< Smooth in the features; −∞ for a class with no training sample.
  std::vector<int> votes;       ///< Where the classifier votes. They decide, and logits break ties.
  std::vector<double> margins;  ///< Where logits follow only the closest rival: the mean margin over all classes.
};

}  // namespace lbpw
