#pragma once

#include "core/base/job.hpp"
#include "core/features/auto/cell_kernel.hpp"
#include "core/features/auto/layers.hpp"
#include "core/features/learned_summary.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {

/// Square cells of 2 × 2 quarters, a quarter apart, centred on a frame's centres.
struct CellGrid {
  CellGrid(cv::Size frame, int longestQuarter);

  int quarter;
  int columns;
  int rows;
  cv::Point origin;

  /// Whether the cell's middle lies inside the picture's mask.
  bool counts(const Picture& picture, int frame, int row, int column) const {
    return picture.mask.empty() ||
           picture.maskOf(frame).at<std::uint8_t>(origin + cv::Point(column + 1, row + 1) * quarter) != 0;
  }
};

/// The square-rooted histograms of a row of cells, from one row of quarters after another.
class CellRows {
 public:
  CellRows(const CellGrid& grid, int bins);

  /// Takes the bins of the next row of quarters. From the second on, there is a row of cells.
  void advance(const std::uint8_t* bins, std::size_t stride);
  /// A row per cell.
  Matrix roots() const;
  /// `roots()` times `axes`.
  void projectInto(Eigen::Ref<Matrix> components, const FieldAxes& axes) const;

 private:
  float scale() const { return 0.25F / float(quarter_ * quarter_); }

  int quarter_;
  int cells_;
  int bins_;
  std::vector<std::uint8_t> upper_;
  std::vector<std::uint8_t> lower_;
  RowVector rootOfCount_;
};

/// One code of the 3×3 ring, and the principal components of its cells' square-rooted histograms.
/// They are fitted on all turns and mirror images of the cells, so a turn only rotates them.
struct RingField {
  Coding coding = Coding::Binary;
  int half = 0;
  int dt = 0;  ///< The ring lies this many frames after the centre.
  double threshold = 1;
  RowVector mean;
  Matrix axes;

  Structure structure() const;
  FieldAxes laidOutAxes() const;
  PatternSpace space(bool clip) const { return {{1, clip ? 1 : 0}, {}, coding, threshold, true}; }
};

struct CellBasis {
  std::vector<RingField> fields;
  bool clip = false;

  Neighbourhood margin() const { return {1, clip ? 1 : 0}; }
  /// Of each field.
  std::vector<BitTests> codes() const;
};

CellBasis learnCellBasis(const LayerCrops& crops, const Job& job);

/// Visits each row of cells of one frame with every field's square-rooted histograms.
void forEachCellRow(const CellBasis& basis, const Picture& picture, int frame, const CellGrid& grid,
                    const std::function<void(int row, std::size_t field, const CellRows&)>& visit);

/// What a turn by `eighths` of a circle, after a mirroring if asked, does to the ring's codes.
std::vector<int> ringPermutation(int eighths, bool mirrored);

/// A part that pools these fields, with each different ring once.
BankPart summaryOf(const CellBasis& basis, std::string name, std::string pooling);

nlohmann::json saveCellBasis(const CellBasis& basis);
CellBasis restoreCellBasis(const nlohmann::json& saved);

// Arithmetic on the small matrices of cells and their moments.
using SmallMatrix = Eigen::Ref<const Matrix>;

/// `product`, of the right size, may be a block of a larger matrix, but must not overlap the factors.
void multiplyInto(Eigen::Ref<Matrix> product, const SmallMatrix& left, const SmallMatrix& right);

/// Adds `rows`ᵀ `rows` to the lower triangle of `sums`.
void addMoments(Eigen::Ref<PreciseMatrix> sums, const SmallMatrix& rows);

/// What `symmetricPower(moments, 0.25)` gives, in a fraction of its time.
Matrix fourthRoot(const Matrix& moments);

}  // namespace lbpw
