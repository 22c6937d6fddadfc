#include "core/features/network/network_descriptor.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/features/auto/kernel_weights.hpp"

namespace lbpw {
namespace {

/// The columns of each block.
std::vector<cv::Range> pooledColumns(const FrozenNetwork& network) {
  int end = 0;
  return mapped(network.pooledBlocks(), [&](const PooledBlock& block) {
    end += block.size;
    return cv::Range(end - block.size, end);
  });
}

RowVector unitBlocksOf(const FrozenNetwork& network, const Picture& picture) {
  const std::vector<float> pooled = network.pooled(picture);
  RowVector row = Eigen::Map<const RowVector>(pooled.data(), std::ssize(pooled));
  for (const cv::Range& block : pooledColumns(network)) {
    if (block.size() > 1) row.segment(block.start, block.size()).normalize();
  }
  return row;
}

/// What most papers take of a frozen network, as it is.
class LastVectorDescriptor : public Descriptor {
 public:
  explicit LastVectorDescriptor(FrozenNetwork network) : network_(std::move(network)) {
    const std::vector<PooledBlock> all = network_.pooledBlocks();
    columns_ = pooledColumns(network_).at(std::ranges::find(all, all.back().layer, &PooledBlock::layer) - all.begin());
  }

  std::vector<FeatureBlock> blocks() const override {
    return {{.size = std::uint32_t(columns_.size()), .kind = FeatureBlock::Kind::Plain}};
  }
  FeatureVector describe(const Media& media, const Job& /*job*/) const override {
    const std::vector<float> pooled = network_.pooled(media.still());
    return {std::vector(pooled.begin() + columns_.start, pooled.begin() + columns_.end)};
  }
  nlohmann::json save() const override { return {{"network", network_.save()}}; }
  LearnedSummary learned() const override { return {}; }

 private:
  FrozenNetwork network_;
  cv::Range columns_;
};

Fitted fitNetworkMethod(const Arguments& arguments, const TrainingSet& training, const Job& job) {
  FrozenNetwork network(arguments, "file");
  if (arguments.text("pooling") == "last") return {std::make_shared<LastVectorDescriptor>(std::move(network))};
  const std::vector<int> samples = training.balancedSubset(kMostChoosingSamples);
  auto [descriptor, rows] = NetworkDescriptor::learn(std::move(network), training, samples, job);
  Fitted fitted{std::make_shared<NetworkDescriptor>(std::move(descriptor)),
                std::vector<FeatureVector>(training.size())};
  for (int row = 0; row < rows.rows(); ++row)
    fitted.trainingFeatures[samples[row]].values.assign(rows.row(row).begin(), rows.row(row).end());
  return fitted;
}

}  // namespace

NetworkDescriptor::NetworkDescriptor(FrozenNetwork network, RowVector mean, RowVector scales)
    : network_(std::move(network)), mean_(std::move(mean)), scales_(std::move(scales)) {
  requireConsistent(mean_.size() == pooledColumns(network_).back().end && scales_.size() == mean_.size());
}

std::pair<NetworkDescriptor, Matrix> NetworkDescriptor::learn(FrozenNetwork network, const TrainingSet& training,
                                                              const std::vector<int>& samples, const Job& job) {
  const std::vector<PooledBlock> blocks = network.pooledBlocks();
  const std::vector<cv::Range> columns = pooledColumns(network);
  Matrix rows(samples.size(), columns.back().end);
  parallelFor(samples.size(), job.part(0, 0.95), [&](std::size_t row) {
    rows.row(Eigen::Index(row)) = unitBlocksOf(network, training.picture(samples[row]));
  });
  const RowVector mean = meanRow(rows);
  rows.rowwise() -= mean;
  const std::vector<double> spreads =
      mapped(columns, [&](const cv::Range& block) { return spreadOf(rows.middleCols(block.start, block.size())); });
  if (std::ranges::max(spreads) <= kLeastSpread)
    throw Error("The training samples all look the same to the network {}.", network.path().string());

  // A layer counts by its place among the outputs, to some power.
  const auto scalesFor = [&](double power) {
    const std::vector<double> weights = mapped(indicesBelow(blocks.size()), [&](int block) {
      return spreads[block] > kLeastSpread ? std::pow(blocks[block].layer + 1, power) : 0;
    });
    RowVector scales(rows.cols());
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      scales.segment(columns[block].start, columns[block].size())
          .setConstant(float(std::sqrt(weights[block] / totalOf(weights) / std::max(spreads[block], kLeastSpread))));
    }
    return scales;
  };
  constexpr double kUsualPower = 2;
  const std::vector<double> powers =
      blocks.back().layer > 0 ? std::vector{0.0, kUsualPower, 4.0} : std::vector<double>();
  const WeightingProblem bare = weightingProblemOf(training, samples, int(samples.size()));
  std::vector<KernelWeights> tried(powers.size());
  parallelFor(powers.size(), job.part(0.95, 1), [&](std::size_t index) {
    WeightingProblem problem = bare;
    problem.distances = {distancesAmong(rows * scalesFor(powers[index]).asDiagonal(), 1, job)};
    tried[index] = validated(problem, {{1}}, false, job.quiet());
  });
  const RowVector scales = scalesFor(powers.empty() ? 0 : likeliestOf(powers, tried, kUsualPower));
  rows.array().rowwise() *= scales.array();
  return {NetworkDescriptor(std::move(network), mean, scales), std::move(rows)};
}

RowVector NetworkDescriptor::featuresOf(const Picture& picture) const {
  return (unitBlocksOf(network_, picture) - mean_).cwiseProduct(scales_);
}

std::vector<FeatureBlock> NetworkDescriptor::blocks() const {
  return {{.size = std::uint32_t(mean_.size()), .kind = FeatureBlock::Kind::Plain}};
}

FeatureVector NetworkDescriptor::describe(const Media& media, const Job& /*job*/) const {
  const RowVector features = featuresOf(media.still());
  return {std::vector<float>(features.begin(), features.end())};
}

nlohmann::json NetworkDescriptor::save() const {
  return {{"network", network_.save()}, {"network_mean", packMatrix(mean_)}, {"network_scales", packMatrix(scales_)}};
}

NetworkDescriptor NetworkDescriptor::restore(const nlohmann::json& saved) {
  return {FrozenNetwork::restore(saved.at("network")), unpackRowVector(saved.at("network_mean")),
          unpackRowVector(saved.at("network_scales"))};
}

Method networkMethod() {
  std::vector<Parameter> parameters = FrozenNetwork::parameters("file", "An image network, as an ONNX file.");
  parameters.push_back(Parameter::choice(
      "pooling", "Pooling", {"layers", "last"},
      "Every output's class token, and its mean and deviation over the image (layers); or only the last output's class "
      "token, vector or mean, as it is (last)."));
  return {.name = "network",
          .title = "Network",
          .summary = "A frozen pretrained network, such as DINOv2. lbpw-get-network fetches one.",
          .family = Method::Family::Pretrained,
          .effort = 25,
          .parameters = std::move(parameters),
          .needs =
              [](const Arguments& arguments, MediaKind) {
                if (arguments.textOrEmpty("file").empty()) {
                  throw Error(
                      "Name its file, as in network:file=dinov2-small.onnx. To get that one, run: lbpw-get-network "
                      "facebook/dinov2-small");
                }
                FrozenNetwork::check(arguments);
                return Needs{{kLeastSide, kLeastSide}, true, true, true};
              },
          .fit = fitNetworkMethod,
          .restore = [](const Arguments& arguments, const nlohmann::json& saved) -> DescriptorPtr {
            if (arguments.text("pooling") == "last")
              return std::make_shared<LastVectorDescriptor>(FrozenNetwork::restore(saved.at("network")));
            return std::make_shared<NetworkDescriptor>(NetworkDescriptor::restore(saved));
          }};
}

}  // namespace lbpw
