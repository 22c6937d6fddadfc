
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/features/auto/cells.hpp"
#include "core/features/auto/part.hpp"

namespace lbpw {
namespace {

/// A clip's cells come from every so many of its frames.
constexpr int kCellFrameStride = 3;

/// A cell is a vector: a constant, whose products are the plain means; each ring field's components; and the
/// square-rooted histograms of its gradient, of its change in a clip and of each channel's level. The features are the
/// entries of the fourth root of the cells' second moment, in which rare kinds of cell count too.
class CellPart : public Part {
 public:
  CellPart(CellBasis basis, std::vector<Layer> layers, std::vector<LayerScale> scales, int quarter,
           std::vector<int> turnedEntries)
      : basis_(std::move(basis)),
        layers_(std::move(layers)),
        scales_(std::move(scales)),
        quarter_(quarter),
        turnedEntries_(std::move(turnedEntries)) {
    requireConsistent(!layers_.empty() && layers_.size() == scales_.size() && quarter_ > 0 &&
                      quarter_ <= kLongestQuarter &&
                      std::ranges::count(layers_, layers_[0].shrink, &Layer::shrink) == std::ssize(layers_));
    for (const RingField& field : basis_.fields) {
      starts_.push_back(size_);
      centres_.emplace_back(field.mean * field.axes);
      axes_.push_back(field.laidOutAxes());
      size_ += int(field.axes.cols());
    }
    valueStart_ = size_;
    size_ += (int(layers_.size()) + (basis_.clip ? 2 : 1)) * kValueBins;
    for (const auto& [eighths, mirrored] : {std::pair(1, false), {2, false}, {4, false}, {0, true}}) {
      std::vector<Action>& actions = symmetries_.emplace_back();
      for (const RingField& field : basis_.fields) {
        const Matrix action = field.axes.transpose() * field.axes(ringPermutation(eighths, mirrored), Eigen::all);
        actions.push_back({starts_[actions.size()], action, action.transpose()});
      }
    }
    if (turnedEntries_.empty()) findTurnedEntries();
    requireConsistent(areIndices(turnedEntries_, dimension(Invariance::None)));
  }

  int dimension(Invariance invariance) const override {
    return invariance == Invariance::Rotation ? int(turnedEntries_.size()) : size_ * (size_ + 1) / 2;
  }

  void add(Layers& layers, std::vector<double>& sums, const Job& job) const override {
    sums.resize(std::size_t(size_) * size_);
    const int frames = int(layers.picture(layers_[0]).frames.size());
    for (int frame = basis_.clip ? 1 : 0; frame < (basis_.clip ? frames - 1 : frames); ++frame) {
      if (!basis_.clip || (layers.firstFrame() + frame) % kCellFrameStride == 1) addFrame(layers, frame, sums, job);
    }
  }

  std::vector<RowVector> finish(const std::vector<double>& sums,
                                const std::vector<Invariance>& invariances) const override {
    const double cells = std::max(1.0, sums[0] / (kConstant * kConstant));
    const Matrix powered =
        fourthRoot((Eigen::Map<const PreciseMatrix>(sums.data(), size_, size_) / cells).cast<float>());
    return mapped(invariances, [&](Invariance invariance) {
      return invariance == Invariance::Rotation ? RowVector(triangleOf(averaged(powered))(turnedEntries_))
                                                : triangleOf(powered);
    });
  }

  BankPart summary(Invariance invariance) const override {
    return summaryOf(basis_, "Patterns together, " + layers_[0].name(), poolingOf(invariance));
  }

  nlohmann::json save() const override {
    return {{"kind", "cells"},     {"basis", saveCellBasis(basis_)},
            {"layers", layers_},   {"scales", scales_},
            {"quarter", quarter_}, {"turned_entries", packArray(turnedEntries_)}};
  }

 private:
  static constexpr float kConstant = 0.1F;

  /// What a symmetry does to one field's components.
  struct Action {
    int start = 0;
    Matrix onRows;
    Matrix onColumns;
  };

  void addFrame(Layers& layers, int frame, std::vector<double>& sums, const Job& job) const {
    const Picture& picture = layers.picture(layers_[0]);
    const CellGrid grid(picture.frames.front().size(), quarter_);
    std::vector<cv::Mat> values{gradientBins(picture, frame, scales_[0], false)};
    if (basis_.clip) values.push_back(gradientBins(picture, frame, scales_[0], true));
    for (std::size_t index = 0; index < layers_.size(); ++index)
      values.push_back(layers.levelBins(layers_[index], frame, scales_[index]));
    std::vector<CellRows> valueRows(values.size(), CellRows(grid, kValueBins));
    const auto nextValues = [&](std::size_t index, int quarterRow) {
      valueRows[index].advance(values[index].ptr(grid.origin.y + quarterRow * grid.quarter, grid.origin.x),
                               values[index].step);
    };
    for (std::size_t index = 0; index < values.size(); ++index) nextValues(index, 0);

    const int rowsAtOnce = std::clamp(128 / grid.columns, 1, grid.rows);
    Matrix cells(rowsAtOnce * grid.columns, size_);
    forEachCellRow(basis_, picture, frame, grid, [&](int row, std::size_t field, const CellRows& histograms) {
      auto inRow = cells.middleRows(row % rowsAtOnce * grid.columns, grid.columns);
      auto components = inRow.middleCols(starts_[field], centres_[field].size());
      histograms.projectInto(components, axes_[field]);
      components.rowwise() -= centres_[field];
      if (field + 1 < starts_.size()) return;

      inRow.col(0).setConstant(kConstant);
      for (std::size_t index = 0; index < values.size(); ++index) {
        nextValues(index, row + 1);
        inRow.middleCols(valueStart_ + int(index) * kValueBins, kValueBins) =
            0.5F * (valueRows[index].roots().array() - 0.25F);
      }
      for (int column = 0; !picture.mask.empty() && column < grid.columns; ++column) {
        if (!grid.counts(picture, frame, row, column)) inRow.row(column).setZero();
      }
      if ((row + 1) % rowsAtOnce != 0 && row + 1 < grid.rows) return;
      job.throwIfCancelled();
      Eigen::Map<PreciseMatrix> total(sums.data(), size_, size_);
      addMoments(total, cells.topRows((row % rowsAtOnce + 1) * grid.columns));
    });
  }

  /// The mean over the ring's 16 symmetries, which are the products of these four.
  Matrix averaged(Matrix moments) const {
    Matrix rowsMoved;
    Matrix moved;
    for (const std::vector<Action>& actions : symmetries_) {
      rowsMoved = moments;
      for (const auto& [start, onRows, onColumns] : actions)
        multiplyInto(rowsMoved.middleRows(start, onRows.rows()), onRows, moments.middleRows(start, onRows.rows()));
      moved = rowsMoved;
      for (const auto& [start, onRows, onColumns] : actions)
        multiplyInto(moved.middleCols(start, onRows.rows()), rowsMoved.middleCols(start, onRows.rows()), onColumns);
      moments = (moments + moved) * 0.5F;
    }
    return moments;
  }

  /// The lower triangle, scaled to keep the matrix's norm.
  RowVector triangleOf(const Matrix& matrix) const {
    RowVector entries(dimension(Invariance::None));
    for (int row = 0; row < size_; ++row) {
      entries.segment(row * (row + 1) / 2, row) = matrix.row(row).head(row) * std::numbers::sqrt2_v<float>;
      entries[row * (row + 1) / 2 + row] = matrix(row, row);
    }
    return entries;
  }

  /// Averaging makes most entries zero for every sample; a few random matrices show which remain.
  void findTurnedEntries() {
    Random random(1);
    RowVector largest = RowVector::Zero(dimension(Invariance::None));
    for (int probe = 0; probe < 4; ++probe) {
      const Matrix noise = Matrix::NullaryExpr(size_, size_, [&] { return float(random.normal()); });
      largest = largest.cwiseMax(triangleOf(averaged(noise + noise.transpose())).cwiseAbs());
    }
    turnedEntries_ = indicesWhere(largest.size(), [&](int entry) { return largest[entry] > 0.05F; });
  }

  CellBasis basis_;
  std::vector<Layer> layers_;  ///< Grey first.
  std::vector<LayerScale> scales_;
  int quarter_;
  std::vector<int> turnedEntries_;

  int size_ = 1;
  int valueStart_ = 0;
  std::vector<int> starts_;
  std::vector<RowVector> centres_;
  std::vector<FieldAxes> axes_;
  std::vector<std::vector<Action>> symmetries_;
};

}  // namespace

PartPtr learnCellPart(const CellBasis& basis, const std::vector<const LayerCrops*>& channels, int typicalSide) {
  // Larger cells have steadier histograms, but a moment needs a few hundred of them.
  return std::make_shared<CellPart>(basis, mapped(channels, &LayerCrops::layer), mapped(channels, &LayerCrops::scale),
                                    std::clamp(typicalSide / 16, 3, 8), std::vector<int>{});
}

PartPtr restoreCellPart(const nlohmann::json& saved) {
  return std::make_shared<CellPart>(restoreCellBasis(saved.at("basis")), saved.at("layers"), saved.at("scales"),
                                    saved.at("quarter"), unpackArray<int>(saved.at("turned_entries")));
}

}  // namespace lbpw
