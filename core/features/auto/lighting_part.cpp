
#include "core/features/auto/part.hpp"

namespace lbpw {
namespace {

/// A logarithm spread over Gaussian bins, so that near values are alike and far ones merely different.
struct SoftBins {
  double first;
  double width;
  int count;

  RowVector of(double logarithm) const {
    const auto place = float(std::clamp((logarithm - first) / width, 0.0, count - 1.0));
    const RowVector offsets = RowVector::LinSpaced(count, 0, float(count - 1)).array() - place;
    return (offsets.array().square() / -2).exp().matrix().normalized();
  }
};

// A bin is about as wide as the change that a camera may make: a third in exposure, a fifth between bands.
constexpr SoftBins kExposureBins{-3, 0.35, 27};
constexpr SoftBins kBalanceBins{-2, 0.2, 19};

/// What levelling takes out of the layers: the mean and deviation of the grey, or those of each band beside the grey's.
class LightingPart : public Part {
 public:
  LightingPart(Layer grey, std::vector<Layer> bands) : grey_(grey), bands_(std::move(bands)) {}

  int dimension(Invariance /*invariance*/) const override {
    return 2 * (bands_.empty() ? kExposureBins.count : int(bands_.size()) * kBalanceBins.count);
  }

  void add(Layers& layers, std::vector<double>& sums, const Job& /*job*/) const override {
    const auto logsOf = [&](const Layer& layer) {
      const LayerScale& scale = layers.ownScale(layer);
      return std::pair(std::log(std::max(scale.mean, 0.0) + 1), std::log(scale.deviation + 0.05));
    };
    const auto [mean, deviation] = logsOf(grey_);
    sums = bands_.empty() ? std::vector{mean, deviation} : std::vector<double>{};
    for (const Layer& band : bands_) {
      const auto [bandMean, bandDeviation] = logsOf(band);
      sums.insert(sums.end(), {bandMean - mean, bandDeviation - deviation});
    }
  }

  std::vector<RowVector> finish(const std::vector<double>& sums,
                                const std::vector<Invariance>& invariances) const override {
    const SoftBins& bins = bands_.empty() ? kExposureBins : kBalanceBins;
    RowVector features(dimension(Invariance::Rotation));
    for (int index = 0; index < int(sums.size()); ++index)
      features.segment(Eigen::Index{index} * bins.count, bins.count) = bins.of(sums[index]);
    return {invariances.size(), features.normalized()};
  }

  BankPart summary(Invariance /*invariance*/) const override {
    return {bands_.empty()       ? "Brightness and contrast"
            : bands_.size() == 3 ? "Colour balance"
                                 : "Balance of the bands"};
  }

  nlohmann::json save() const override { return {{"kind", "lighting"}, {"grey", grey_}, {"bands", bands_}}; }

 private:
  Layer grey_;
  std::vector<Layer> bands_;
};

}  // namespace

PartPtr makeLightingPart(Layer grey, std::vector<Layer> bands) {
  return std::make_shared<LightingPart>(grey, std::move(bands));
}

PartPtr restoreLightingPart(const nlohmann::json& saved) {
  return makeLightingPart(saved.at("grey"), saved.at("bands"));
}

}  // namespace lbpw
