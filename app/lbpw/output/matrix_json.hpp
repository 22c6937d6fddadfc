#pragma once

#include <opencv2/core/mat.hpp>

#include "app/lbpw/commands/subcommand.hpp"

namespace lbpw::cli {

/// As a list of rows.
template <class Value>
Json matrixJson(const cv::Mat& matrix) {
  Json rows = Json::array();
  for (int row = 0; row < matrix.rows; ++row) {
    rows.push_back(std::vector(matrix.ptr<Value>(row), matrix.ptr<Value>(row) + matrix.cols));
  }
  return rows;
}

}  // namespace lbpw::cli
