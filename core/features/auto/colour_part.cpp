
#include "core/base/lists.hpp"
#include "core/features/auto/part.hpp"

namespace lbpw {
namespace {

class ColourPart : public Part {
 public:
  ColourPart(std::vector<Layer> layers, std::vector<LayerScale> scales)
      : layers_(std::move(layers)), scales_(std::move(scales)) {
    requireConsistent(layers_.size() == 3 && scales_.size() == 3 &&
                      std::ranges::count(layers_, layers_[0].shrink, &Layer::shrink) == 3);
  }

  int dimension(Invariance /*invariance*/) const override { return kValueBins * kValueBins * kValueBins; }

  void add(Layers& layers, std::vector<double>& sums, const Job& /*job*/) const override {
    sums.resize(dimension(Invariance::Rotation));
    const cv::Mat first = layers.levelBins(layers_[0], 0, scales_[0]);
    const cv::Mat second = layers.levelBins(layers_[1], 0, scales_[1]);
    const cv::Mat third = layers.levelBins(layers_[2], 0, scales_[2]);
    const cv::Mat& mask = layers.picture(layers_[0]).mask;
    for (int y = 0; y < first.rows; ++y) {
      for (int x = 0; x < first.cols; ++x) {
        if (!mask.empty() && mask.ptr(y)[x] == 0) continue;
        ++sums[(first.ptr(y)[x] * kValueBins + second.ptr(y)[x]) * kValueBins + third.ptr(y)[x]];
      }
    }
  }

  std::vector<RowVector> finish(const std::vector<double>& sums,
                                const std::vector<Invariance>& invariances) const override {
    const Eigen::Map<const Eigen::RowVectorXd> counts(sums.data(), Eigen::Index(sums.size()));
    return {invariances.size(), RowVector((counts / std::max(1.0, counts.sum())).cwiseSqrt().cast<float>())};
  }

  BankPart summary(Invariance /*invariance*/) const override { return {"Mix of colours", "anywhere"}; }
  nlohmann::json save() const override { return {{"kind", "colours"}, {"layers", layers_}, {"scales", scales_}}; }

 private:
  std::vector<Layer> layers_;
  std::vector<LayerScale> scales_;
};

}  // namespace

PartPtr makeColourPart(const std::vector<const LayerCrops*>& channels) {
  return std::make_shared<ColourPart>(mapped(channels, &LayerCrops::layer), mapped(channels, &LayerCrops::scale));
}

PartPtr restoreColourPart(const nlohmann::json& saved) {
  return std::make_shared<ColourPart>(saved.at("layers"), saved.at("scales"));
}

}  // namespace lbpw
