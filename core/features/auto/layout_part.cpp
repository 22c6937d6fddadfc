

#include "core/base/lists.hpp"
#include "core/features/auto/cells.hpp"
#include "core/features/auto/part.hpp"
#include "core/pattern/tile.hpp"

namespace lbpw {
namespace {

/// The sample is cut into `quarters` × `quarters`, and a cell is two by two of those.
class LayoutPart : public Part {
 public:
  LayoutPart(CellBasis basis, Layer layer, int quarters)
      : basis_(std::move(basis)), layer_(layer), quarters_(quarters), codes_(basis_.codes()) {
    requireConsistent(quarters >= 2 && quarters <= 16);
  }

  int dimension(Invariance invariance) const override {
    int perCell = 0;
    for (const RingField& field : basis_.fields) perCell += int(field.axes.cols());
    return invariance == Invariance::None ? cellCount() * perCell : 0;
  }

  void add(Layers& layers, std::vector<double>& sums, const Job& job) const override {
    sums.resize(basis_.fields.size() * quarters_ * quarters_ * kRingBins);
    const auto countAll = [&](int quarter, Tile& tile) {
      for (std::size_t field = 0; field < codes_.size(); ++field) {
        CodeTally tally(int(codes_[field].size()));
        tile.addCodesTo(tally, codes_[field]);
        double* sum = &sums[(field * quarters_ * quarters_ + quarter) * kRingBins];
        for (const std::uint64_t count : tally.take().counts) *sum++ += int(count);
      }
    };
    forEachPatchTile(layers.media(layer_), {.rows = quarters_, .columns = quarters_}, basis_.margin(), everyPatch, job,
                     countAll);
  }

  std::vector<RowVector> finish(const std::vector<double>& sums,
                                const std::vector<Invariance>& invariances) const override {
    RowVector upright(dimension(Invariance::None));
    Matrix roots(cellCount(), kRingBins);
    Eigen::Index filled = 0;
    for (std::size_t index = 0; index < basis_.fields.size(); ++index) {
      const RingField& field = basis_.fields[index];
      const auto quarter = [&](int row, int column) {
        return Eigen::Map<const Eigen::RowVectorXd>(&sums[((index * quarters_ + row) * quarters_ + column) * kRingBins],
                                                    kRingBins);
      };
      for (int cell = 0; cell < cellCount(); ++cell) {
        const int row = cell / (quarters_ - 1);
        const int column = cell % (quarters_ - 1);
        const RowVector counts =
            (quarter(row, column) + quarter(row, column + 1) + quarter(row + 1, column) + quarter(row + 1, column + 1))
                .cast<float>();
        const float total = counts.sum();
        roots.row(cell) = total > 0 ? RowVector((counts / total).cwiseSqrt()) : field.mean;
      }
      const Matrix components = (roots.rowwise() - field.mean) * field.axes;
      upright.segment(std::exchange(filled, filled + components.size()), components.size()) =
          components.reshaped().transpose();
    }
    return mapped(invariances,
                  [&](Invariance invariance) { return invariance == Invariance::None ? upright : RowVector(); });
  }

  std::vector<cv::Rect2f> cells() const override {
    const float quarter = 1 / float(quarters_);
    std::vector<cv::Rect2f> areas;
    for (int row = 0; row + 1 < quarters_; ++row) {
      for (int column = 0; column + 1 < quarters_; ++column)
        areas.emplace_back(float(column) * quarter, float(row) * quarter, 2 * quarter, 2 * quarter);
    }
    return areas;
  }

  BankPart summary(Invariance /*invariance*/) const override {
    return summaryOf(basis_, "Where patterns lie, " + layer_.name(),
                     fmt::format("{0}×{0} cells in their places", quarters_ - 1));
  }

  nlohmann::json save() const override {
    return {{"kind", "layout"}, {"basis", saveCellBasis(basis_)}, {"layer", layer_}, {"quarters", quarters_}};
  }

 private:
  int cellCount() const { return (quarters_ - 1) * (quarters_ - 1); }

  CellBasis basis_;
  Layer layer_;
  int quarters_;
  std::vector<BitTests> codes_;
};

}  // namespace

PartPtr makeLayoutPart(const CellBasis& basis, Layer layer, int typicalSide) {
  // At full size only the binary code, which lighting changes least, on a fine grid; else all codes on a coarse one.
  if (layer.shrink > 1) return std::make_shared<LayoutPart>(basis, layer, std::clamp(typicalSide / 6, 2, 5));
  return std::make_shared<LayoutPart>(CellBasis{{basis.fields.front()}, basis.clip}, layer,
                                      std::clamp(typicalSide / 4, 2, 10));
}

PartPtr restoreLayoutPart(const nlohmann::json& saved) {
  return std::make_shared<LayoutPart>(restoreCellBasis(saved.at("basis")), saved.at("layer"), saved.at("quarters"));
}

}  // namespace lbpw
