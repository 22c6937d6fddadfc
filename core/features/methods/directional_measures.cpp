#include "core/features/methods/directional_measures.hpp"

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

class DirectionalDescriptor : public Descriptor {
 public:
  DirectionalDescriptor(DirectionalMeasures measures, const Arguments& arguments)
      : measures_(std::move(measures)),
        each_(arguments.text("directions") == "each"),
        standardised_(arguments.isOn("standardise")) {}

  std::vector<FeatureBlock> blocks() const override {
    const FeatureBlock block{.size = std::uint32_t((each_ ? measures_.directions : 2) * measures_.statistics),
                             .kind = standardised_ ? FeatureBlock::Kind::Measures : FeatureBlock::Kind::Plain};
    return {std::size_t(measures_.scales), block};
  }

  FeatureVector describe(const Media& media, const Job& job) const override {
    const cv::Mat all = measures_.measure(media.still(), job);
    FeatureVector features;
    const auto add = [&](const cv::Mat_<double>& rows) {
      for (const double value : rows) features.values.push_back(float(value));
    };
    if (each_) add(all);
    for (int scale = 0; !each_ && scale < measures_.scales; ++scale) {
      const auto reduced = [&](int how) {
        cv::Mat row;
        cv::reduce(all.rowRange(scale * measures_.directions, (scale + 1) * measures_.directions), row, 0, how);
        return row;
      };
      add(reduced(cv::REDUCE_AVG));
      add(cv::Mat(reduced(cv::REDUCE_MAX) - reduced(cv::REDUCE_MIN)));
    }
    return features;
  }

  nlohmann::json save() const override { return nullptr; }
  LearnedSummary learned() const override { return {}; }

 private:
  DirectionalMeasures measures_;
  bool each_;
  bool standardised_;
};

}  // namespace

Method directionalMethod(Method method, const std::function<DirectionalMeasures(const Arguments&)>& measuresOf) {
  method.parameters.push_back(
      Parameter::choice("directions", "Directions", {"pooled", "each"},
                        "Each statistic's mean and range over the directions (pooled), or its value in each."));
  method.parameters.push_back(Parameter::toggle("standardise", "Standardise", true,
                                                "By the training samples. Without it, the features are as measured."));
  method.needs = [measuresOf](const Arguments& arguments, MediaKind /*kind*/) {
    constexpr int kMostScales = 8;
    const DirectionalMeasures measures = measuresOf(arguments);
    if (measures.scales > kMostScales) throw Error("It takes at most {} distances or frequencies.", kMostScales);
    return Needs{{measures.leastSide, measures.leastSide}};
  };
  method.restore = [measuresOf](const Arguments& arguments, const nlohmann::json& /*saved*/) {
    return std::make_shared<DirectionalDescriptor>(measuresOf(arguments), arguments);
  };
  return method;
}

}  // namespace lbpw
