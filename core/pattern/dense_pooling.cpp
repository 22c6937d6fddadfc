#include "core/pattern/dense_pooling.hpp"

#include <Eigen/Core>
#include <cstdint>

#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

constexpr double kSharePerCount = 1.0 / (CellHistograms::kCell * CellHistograms::kCell);

/// The integral histogram, modulo 2^16: a row for each corner of the grid. The differences that make a window's counts
/// are exact as long as those fit.
cv::Mat cornerSums(const cv::Mat& counts, cv::Size grid) {
  using Sums = Eigen::Array<std::uint16_t, Eigen::Dynamic, 1>;
  using Counts = Eigen::Array<std::uint8_t, Eigen::Dynamic, 1>;
  const int bins = counts.cols;
  const int corners = grid.width + 1;
  cv::Mat sums = cv::Mat::zeros((grid.height + 1) * corners, bins, CV_16U);
  for (int y = 0; y < grid.height; ++y) {
    Sums inRow = Sums::Zero(bins);
    for (int x = 0; x < grid.width; ++x) {
      inRow += Counts::Map(counts.ptr(y * grid.width + x), bins).cast<std::uint16_t>();
      Sums::Map(sums.ptr<std::uint16_t>((y + 1) * corners + x + 1), bins) =
          Sums::Map(sums.ptr<std::uint16_t>(y * corners + x + 1), bins) + inRow;
    }
  }
  return sums;
}

std::vector<cv::Mat> rowsAsPlanes(const cv::Mat& rows, cv::Size grid) {
  std::vector<cv::Mat> planes;
  planes.reserve(rows.rows);
  for (int row = 0; row < rows.rows; ++row) planes.push_back(rows.row(row).reshape(1, grid.height));
  return planes;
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
  const cv::Mat sums = cornerSums(counts_, grid_);
  const auto corner = [&](int x, int y) { return sums.ptr<std::uint16_t>(y * (grid_.width + 1) + x); };
  std::vector<cv::Mat> found(windows.size());
  parallelFor(windows.size(), {}, [&, bins = bins()](std::size_t index) {
    const int side = windows[index];
    CV_Assert(side <= kWidestWindow);
    found[index].create(int(cells.size()), bins, CV_32F);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      const cv::Rect box = cv::Rect(cells[row].x - side / 2, cells[row].y - side / 2, side, side) & cv::Rect({}, grid_);
      const std::uint16_t* topLeft = corner(box.x, box.y);
      const std::uint16_t* topRight = corner(box.br().x, box.y);
      const std::uint16_t* bottomLeft = corner(box.x, box.br().y);
      const std::uint16_t* bottomRight = corner(box.br().x, box.br().y);
      const auto share = float(kSharePerCount / box.area());
      auto* shares = found[index].ptr<float>(int(row));
      for (int bin = 0; bin < bins; ++bin) {
        shares[bin] = share * float(std::uint16_t(bottomRight[bin] - bottomLeft[bin] - topRight[bin] + topLeft[bin]));
      }
    }
  });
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
    const int first = int(row) * grid_.width;
    cv::Mat shares;
    counts_.rowRange(first, first + grid_.width).convertTo(shares, CV_32F, kSharePerCount);
    Rows::Map(products.ptr<float>(), products.rows, products.cols).middleCols(first, grid_.width).noalias() =
        Rows::Map(continuous.ptr<float>(), weights.rows, bins()) *
        Rows::Map(shares.ptr<float>(), grid_.width, bins()).transpose();
  });
  return rowsAsPlanes(products, grid_);
}

}  // namespace lbpw
