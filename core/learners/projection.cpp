#include "core/learners/projection.hpp"

#include <unordered_map>

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

/// The entries of `features` that lie in a block.
std::pair<std::size_t, std::size_t> entriesOfBlock(const FeatureVector& features, std::uint32_t start,
                                                   std::uint32_t size) {
  if (features.values.empty()) return {0, 0};
  if (features.indices.empty()) return {start, start + size};
  const auto entryAt = [&](std::uint32_t index) {
    return std::ranges::lower_bound(features.indices, index) - features.indices.begin();
  };
  return {entryAt(start), entryAt(start + size)};
}

std::vector<std::uint32_t> mostFrequentBins(std::span<const FeatureVector> training, std::uint32_t start,
                                            std::uint32_t size, const Job& job) {
  std::unordered_map<std::uint32_t, double> mass;
  for (const FeatureVector& features : training) {
    job.throwIfCancelled();
    const auto [first, end] = entriesOfBlock(features, start, size);
    for (std::size_t entry = first; entry < end; ++entry) mass[features.index(entry) - start] += features.values[entry];
  }
  auto ranked = mapped(mass, [](const auto& bin) { return std::pair(-bin.second, bin.first); });
  std::vector<std::uint32_t> bins(std::min(kMostPcaBins, ranked.size()));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ptrdiff_t(bins.size()));
  for (std::size_t k = 0; k < bins.size(); ++k) bins[k] = ranked[k].second;
  std::ranges::sort(bins);
  return bins;
}

bool isStandardised(const FeatureBlock& block) {
  return block.kind == FeatureBlock::Kind::Statistics || block.kind == FeatureBlock::Kind::Measures;
}

}  // namespace

void Projection::Stage::gather(const FeatureVector& features, float* row) const {
  Eigen::Map<RowVector> out(row, Eigen::Index(bins.empty() ? size : bins.size()));
  const auto [first, end] = entriesOfBlock(features, start, size);
  if (bins.empty() && end - first == size) {
    std::copy_n(&features.values[first], size, row);
  } else {
    out.setZero();
    std::size_t place = 0;
    for (std::size_t entry = first; entry < end; ++entry) {
      const std::uint32_t bin = features.index(entry) - start;
      while (place < bins.size() && bins[place] < bin) ++place;
      if (bins.empty()) row[bin] = features.values[entry];
      if (place < bins.size() && bins[place] == bin) row[place] = features.values[entry];
    }
  }
  if (rooted) out = out.cwiseSqrt();
}

void Projection::layOut(const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings) {
  std::uint32_t start = 0;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const auto& [size, weight, kind, area, cells] = blocks[index];
    if (kind != FeatureBlock::Kind::Statistics || !settings.usesChiSquare()) {
      stages_.push_back({index, start, size, weight, kind == FeatureBlock::Kind::Histogram && !settings.usesChiSquare(),
                         kind != FeatureBlock::Kind::Histogram && settings.usesChiSquare()});
    }
    start += size;
  }
}

Projection::Projection(const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings,
                       std::span<const FeatureVector> training, const Job& job) {
  const SerialBlas serial;
  layOut(blocks, settings);
  parallelFor(stages_.size(), job, [&](std::size_t index) {
    Stage& stage = stages_[index];
    const bool reduced = stage.rooted && settings.pca && std::uint32_t(*settings.pca) < stage.size;
    if (!reduced && !isStandardised(blocks[stage.block])) return;
    if (stage.size > kMostPcaBins) stage.bins = mostFrequentBins(training, stage.start, stage.size, job);
    Matrix samples(training.size(), stage.bins.empty() ? stage.size : stage.bins.size());
    for (Eigen::Index row = 0; row < samples.rows(); ++row) stage.gather(training[row], samples.row(row).data());
    stage.mean = meanRow(samples);
    samples.rowwise() -= stage.mean;
    if (reduced) {
      // n samples span at most n − 1 directions; further axes would be arbitrary.
      const auto components =
          std::min({Eigen::Index{*settings.pca}, samples.cols(), std::max<Eigen::Index>(1, samples.rows() - 1)});
      stage.axes = leadingEigenpairs(scatterOf(samples, 1.0F / float(samples.rows())), int(components)).vectors;
    } else {
      constexpr float kLeastDeviation = 0.25F;  // Of a grey level: a constant statistic must not blow up noise.
      RowVector deviation = samples.cwiseAbs2().colwise().mean().cwiseSqrt();
      if (blocks[stage.block].kind == FeatureBlock::Kind::Measures)
        deviation = deviation.cwiseMax(1e-3F * stage.mean.cwiseAbs()).cwiseMax(1e-6F);
      else
        deviation = deviation.cwiseMax(kLeastDeviation);
      stage.axes = deviation.cwiseInverse().asDiagonal();
      if (stage.clipped) stage.mean -= 4 * deviation;
    }
  });
}

bool Projection::learns(const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings) {
  return settings.pca || std::ranges::any_of(blocks, isStandardised);
}

std::size_t Projection::dimension() const {
  std::size_t total = 0;
  for (const Stage& stage : stages_) total += stage.outputs();
  return total;
}

std::vector<std::pair<std::size_t, std::size_t>> Projection::outputBlocks() const {
  return mapped(stages_, [](const Stage& stage) { return std::pair(stage.block, stage.outputs()); });
}

std::vector<FeatureVector> Projection::applyToAll(std::span<const FeatureVector> samples) const {
  const SerialBlas serial;
  const bool keepsBins = std::ranges::any_of(stages_, [](const Stage& stage) { return stage.axes.size() == 0; });
  const auto staysSparse = [&](const FeatureVector& one) {
    return keepsBins && (!one.indices.empty() || one.values.empty());
  };
  std::vector<FeatureVector> results = mapped(samples, [&](const FeatureVector& one) {
    FeatureVector result;
    result.values.reserve(staysSparse(one) ? one.values.size() : dimension());
    result.indices.reserve(staysSparse(one) ? one.values.size() : 0);
    return result;
  });
  Matrix inputs;
  Matrix outputs;
  std::uint32_t start = 0;
  for (const Stage& stage : stages_) {
    const bool projected = stage.axes.size() > 0;
    if (projected) {
      inputs.resize(std::ssize(samples), stage.mean.size());
      for (Eigen::Index row = 0; row < inputs.rows(); ++row) stage.gather(samples[row], inputs.row(row).data());
      inputs.rowwise() -= stage.mean;
      outputs.noalias() = inputs * stage.axes;
    }
    for (Eigen::Index row = 0; row < std::ssize(samples); ++row) {
      const FeatureVector& features = samples[row];
      auto& [values, indices] = results[row];
      const auto [first, end] = entriesOfBlock(features, stage.start, stage.size);
      const std::size_t count = projected ? stage.outputs() : end - first;
      const float* own = projected ? outputs.row(row).data() : features.values.data() + first;
      values.insert(values.end(), own, own + count);
      Eigen::Map<RowVector> out(values.data() + values.size() - count, Eigen::Index(count));
      if (stage.rooted && !projected) out = out.cwiseSqrt();
      if (stage.clipped) out = out.cwiseMax(0);
      out *= stage.weight;
      for (std::size_t k = 0; staysSparse(features) && k < count; ++k)
        indices.push_back(start + (projected ? std::uint32_t(k) : features.index(first + k) - stage.start));
    }
    start += stage.outputs();
  }
  return results;
}

nlohmann::json Projection::save() const {
  return mapped(stages_, [](const Stage& stage) {
    return nlohmann::json{
        {"bins", packArray(stage.bins)}, {"mean", packMatrix(stage.mean)}, {"axes", packMatrix(stage.axes)}};
  });
}

Projection Projection::restore(const std::vector<FeatureBlock>& blocks, const ClassifierSettings& settings,
                               const nlohmann::json& saved) {
  Projection projection;
  projection.layOut(blocks, settings);
  requireConsistent(saved.size() == projection.stages_.size());
  for (std::size_t index = 0; index < saved.size(); ++index) {
    Stage& stage = projection.stages_[index];
    stage.bins = unpackArray<std::uint32_t>(saved.at(index).at("bins"));
    stage.mean = unpackRowVector(saved.at(index).at("mean"));
    stage.axes = unpackMatrix(saved.at(index).at("axes"));
    const auto inputs = Eigen::Index(stage.bins.empty() ? stage.size : stage.bins.size());
    requireConsistent(stage.axes.size() == 0 || (stage.axes.rows() == inputs && stage.mean.size() == inputs));
  }
  return projection;
}

}  // namespace lbpw
