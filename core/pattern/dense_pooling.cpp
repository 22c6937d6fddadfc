#include "core/pattern/dense_pooling.hpp"

#include <Eigen/Core>
#include <cstdint>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

constexpr double kSharePerCount = 1.0 / (CellHistograms::kCell * CellHistograms::kCell);

constexpr std::size_t kCellsPerTask = 256;

void addCellCounts(const std::uint8_t* __restrict counts, int bins, std::uint16_t* __restrict sums) {
  for (int bin = 0; bin < bins; ++bin) sums[bin] += counts[bin];
}

std::vector<cv::Mat> rowsAsPlanes(const cv::Mat& rows, cv::Size grid) {
  return mapped(indicesBelow(rows.rows), [&](int row) { return rows.row(row).reshape(1, grid.height); });
}

}  // namespace

CellHistograms::CellHistograms(std::span<const CodePlane> planes) : grid_(planes.front().codes.size() / kCell) {
  int bins = 0;
  for (const CodePlane& plane : planes) bins += plane.bins;
  counts_.create(grid_.area(), bins, CV_8U);
  parallelFor(grid_.height, {}, [&, bins, width = grid_.width](std::size_t row) {
    std::uint8_t* first = counts_.ptr(int(row) * width);
    std::fill_n(first, std::size_t(width) * bins, 0);
    for (const CodePlane& plane : planes) {
      for (int line = 0; line < kCell; ++line) {
        const std::uint8_t* codes = plane.codes.ptr(int(row) * kCell + line);
        // Cell after cell, so that no count is raised twice in a row.
        for (int column = 0; column < kCell; ++column) {
          for (int x = 0; x < width; ++x) ++first[x * bins + codes[x * kCell + column]];
        }
      }
      first += plane.bins;
    }
  });
}

std::vector<cv::Mat> CellHistograms::around(std::span<const cv::Point> cells, std::span<const int> windows) const {
  std::vector<cv::Mat> found(windows.size());
  for (std::size_t index = 0; index < windows.size(); ++index) {
    const int side = windows[index];
    CV_Assert(side <= kWidestWindow);
    found[index].create(int(cells.size()), bins(), CV_32F);
    parallelInBatches(cells.size(), kCellsPerTask, {}, [&](std::size_t first, std::size_t count) {
      cv::Mat_<std::uint16_t> sums(1, bins());
      for (std::size_t row = first; row < first + count; ++row) {
        const cv::Rect box =
            cv::Rect(cells[row].x - side / 2, cells[row].y - side / 2, side, side) & cv::Rect({}, grid_);
        std::fill_n(sums[0], sums.cols, 0);
        for (int y = box.y; y < box.br().y; ++y) {
          for (int x = box.x; x < box.br().x; ++x) addCellCounts(counts_.ptr(y * grid_.width + x), sums.cols, sums[0]);
        }
        sums.convertTo(found[index].row(int(row)), CV_32F, kSharePerCount / box.area());
      }
    });
  }
  return found;
}

std::vector<cv::Mat> CellHistograms::shares() const {
  cv::Mat rows;
  cv::Mat(counts_.t()).convertTo(rows, CV_32F, kSharePerCount);
  return rowsAsPlanes(rows, grid_);
}

std::vector<cv::Mat> CellHistograms::project(const cv::Mat& weights) const {
  using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const cv::Mat continuous = weights.clone();
  cv::Mat products(weights.rows, grid_.area(), CV_32F);
  parallelFor(grid_.height, {}, [&](std::size_t row) {
    // A block stays in the cache for all its products. For a few of them, a matrix product would mostly repack it.
    constexpr int kBlock = 64;
    constexpr int kFewProducts = 6;
    auto all = Rows::Map(products.ptr<float>(), products.rows, products.cols);
    const auto factors = Rows::Map(continuous.ptr<float>(), weights.rows, bins());
    cv::Mat block;
    for (int first = int(row) * grid_.width, end = first + grid_.width; first < end; first += kBlock) {
      counts_.rowRange(first, std::min(first + kBlock, end)).convertTo(block, CV_32F, kSharePerCount);
      const auto shares = Rows::Map(block.ptr<float>(), block.rows, block.cols);
      if (weights.rows > kFewProducts) {
        all.middleCols(first, block.rows).noalias() = factors * shares.transpose();
        continue;
      }
      for (int product = 0; product < weights.rows; ++product) {
        all.row(product).segment(first, block.rows).noalias() = factors.row(product) * shares.transpose();
      }
    }
  });
  return rowsAsPlanes(products, grid_);
}

}  // namespace lbpw
