#include <gtest/gtest.h>
#include <svm.h>

#include <array>
#include <cfloat>
#include <cmath>

#include "core/learners/boosted_trees.hpp"
#include "core/learners/svm_pair.hpp"

namespace lbpw {
namespace {

TEST(Libsvm, KeepsTheHostsPrintFunction) {
  static int heard = 0;
  svm_set_print_string_function([](const char*) { ++heard; });
  trainPair(Matrix::Identity(4, 4), 2, std::vector(4, 1.0), {});
  EXPECT_EQ(heard, 0);

  std::array<svm_node, 2> point{{{1, 1}, {-1, 0}}};
  std::array rows{point.data(), point.data()};
  std::array signs{1.0, -1.0};
  const svm_problem problem{2, signs.data(), rows.data()};
  const svm_parameter parameter{.cache_size = 1, .eps = 0.1, .C = 1};
  svm_model* model = svm_train(&problem, &parameter);
  svm_free_and_destroy_model(&model);
  EXPECT_GT(heard, 0);
}

TEST(Xgboost, LearnsFromFeaturesThatAreHugeOrNotFinite) {
  const std::array<float, 6> values{-INFINITY, -FLT_MAX, NAN, 1, FLT_MAX, INFINITY};
  Examples examples;
  for (int row = 0; row < 120; ++row) {
    examples.rows.push_back(values[row % 6]);
    examples.labels.push_back(row % 6 / 3);
  }
  const cv::Mat second = BoostedTrees::fit(examples, 2, {}, {}).probabilities({examples.rows}).at(1);
  for (int row = 0; row < 6; ++row) EXPECT_NEAR(second.at<float>(row), examples.labels[row], 0.1) << row;
}

}  // namespace
}  // namespace lbpw
