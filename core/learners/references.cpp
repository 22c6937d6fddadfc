#include "core/learners/references.hpp"

#include <opencv2/core.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/learners/overlap_kernel.hpp"

namespace lbpw {
namespace {

FeatureVector withoutZeros(FeatureVector features) {
  const std::size_t kept = features.values.size() - std::ranges::count(features.values, 0.0F);
  if (kept == features.indices.size() && kept == features.values.size()) return features;
  FeatureVector sparse{std::vector<float>(kept), std::vector<std::uint32_t>(kept)};
  for (std::size_t entry = 0, at = 0; at < kept; at += features.values[entry++] != 0 ? 1 : 0) {
    sparse.values[at] = features.values[entry];
    sparse.indices[at] = features.index(entry);
  }
  return sparse;
}

void copyToRow(const FeatureVector& features, Eigen::Ref<RowVector> row) {
  if (features.values.size() == std::size_t(row.size())) {
    std::ranges::copy(features.values, row.data());
    return;
  }
  row.setZero();
  for (std::size_t entry = 0; entry < features.values.size(); ++entry)
    row[features.index(entry)] = features.values[entry];
}

}  // namespace

References::References(std::vector<FeatureVector> features, std::size_t dimension, Metric metric)
    : metric_(metric), dimension_(dimension) {
  const bool allDense = std::ranges::all_of(features, [&](const auto& one) { return one.values.size() == dimension; });
  if (metric == Metric::SquaredEuclidean && allDense) {
    dense_.resize(Eigen::Index(features.size()), Eigen::Index(dimension));
    for (Eigen::Index row = 0; row < dense_.rows(); ++row) copyToRow(std::exchange(features[row], {}), dense_.row(row));
  } else {
    for (FeatureVector& one : features) one = withoutZeros(std::move(one));
    sparse_ = std::move(features);
  }
  computeNorms();
}

double References::normOf(std::span<const float> values) const {
  if (values.empty()) return 0;
  const cv::_InputArray row(values.data(), int(values.size()));
  return metric_ == Metric::ChiSquare ? cv::sum(row)[0] : cv::norm(row, cv::NORM_L2SQR);
}

void References::roundCoarsely() {
  if (!isDense()) return;
  steps_ = roundingSteps(dense_);
  roundToSteps(dense_, steps_);
  computeNorms();
}

void References::computeNorms() {
  norms_.clear();
  for (Eigen::Index row = 0; row < dense_.rows(); ++row) norms_.push_back(normOf({dense_.row(row).data(), dimension_}));
  for (const FeatureVector& one : sparse_) norms_.push_back(normOf(one.values));
}

FeatureVector References::features(int index) const {
  if (!isDense()) return sparse_[index];
  return {{dense_.row(index).data(), dense_.row(index).data() + dimension_}};
}

std::vector<FeatureVector> References::features(std::span<const int> indices) const {
  return mapped(indices, [&](int index) { return features(index); });
}

std::size_t References::batchSize() const { return isDense() ? 112 : kQueryLanes; }

std::vector<double> References::sparseOverlaps(std::span<const FeatureVector> queries, int count,
                                               const Job& job) const {
  // The queries are spread into a table one cache-sized tile of bins at a time; only tiles that they touch are visited.
  constexpr std::uint32_t kTileBins = 2048;
  const Overlap overlap = metric_ == Metric::ChiSquare ? Overlap::Harmonic : Overlap::Product;
  std::vector<double> sums(std::size_t(count) * kQueryLanes);
  std::vector<float> table(std::min<std::size_t>(kTileBins, dimension_) * kQueryLanes);
  std::vector<std::size_t> queryAt(queries.size());
  std::vector<std::size_t> referenceAt(count);
  while (true) {
    job.throwIfCancelled();
    auto first = std::uint32_t(dimension_);
    for (std::size_t lane = 0; lane < queries.size(); ++lane) {
      if (queryAt[lane] < queries[lane].values.size()) first = std::min(first, queries[lane].index(queryAt[lane]));
    }
    if (first == dimension_) return sums;
    first -= first % kTileBins;
    const std::vector<std::size_t> tileStart = queryAt;
    for (std::size_t lane = 0; lane < queries.size(); ++lane) {
      const FeatureVector& query = queries[lane];
      for (std::size_t& at = queryAt[lane]; at < query.values.size() && query.index(at) < first + kTileBins; ++at) {
        table[(query.index(at) - first) * kQueryLanes + lane] = query.values[at];
      }
    }
    for (int reference = 0; reference < count; ++reference) {
      const auto& [values, bins] = sparse_[reference];
      std::size_t begin = referenceAt[reference];
      while (begin < bins.size() && bins[begin] < first) ++begin;
      if (begin == bins.size() || bins[begin] >= first + kTileBins) {
        referenceAt[reference] = begin;
        continue;
      }
      const std::span tile = std::span(bins).subspan(begin, std::min<std::size_t>(kTileBins, bins.size() - begin));
      const std::size_t length = std::ranges::lower_bound(tile, first + kTileBins) - tile.begin();
      addOverlaps(overlap, table.data(), first, &bins[begin], &values[begin], length, &sums[reference * kQueryLanes]);
      referenceAt[reference] = begin + length;
    }
    for (std::size_t lane = 0; lane < queries.size(); ++lane) {
      for (std::size_t at = tileStart[lane]; at < queryAt[lane]; ++at) {
        table[(queries[lane].index(at) - first) * kQueryLanes + lane] = 0;
      }
    }
  }
}

Matrix References::distances(std::span<const FeatureVector> queries, int count, const Job& job) const {
  Matrix result(queries.size(), count);
  const double overlapFactor = metric_ == Metric::ChiSquare ? 4 : 2;
  const auto finishRow = [&](std::size_t query, const auto& overlapWith) {
    const double norm = normOf(queries[query].values);
    for (int column = 0; column < count; ++column) {
      result(Eigen::Index(query), column) =
          float(std::max(0.0, norm + norms_[column] - overlapFactor * overlapWith(column)));
    }
  };
  if (isDense()) {
    Matrix rows(queries.size(), dimension_);
    for (Eigen::Index row = 0; row < rows.rows(); ++row) copyToRow(queries[row], rows.row(row));
    constexpr int kColumnsAtOnce = 1024;
    for (int first = 0; first < count; first += kColumnsAtOnce) {
      job.throwIfCancelled();
      const int columns = std::min(kColumnsAtOnce, count - first);
      result.middleCols(first, columns).noalias() = rows * dense_.middleRows(first, columns).transpose();
    }
    for (Eigen::Index row = 0; row < rows.rows(); ++row)
      finishRow(row, [&](int column) { return result(row, column); });
    return result;
  }
  for (std::size_t first = 0; first < queries.size(); first += kQueryLanes) {
    const auto batch = queries.subspan(first, std::min(kQueryLanes, queries.size() - first));
    const std::vector<double> sums = sparseOverlaps(batch, count, job);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
      finishRow(first + lane, [&](int column) { return sums[column * kQueryLanes + lane]; });
    }
  }
  return result;
}

void References::forEachDistanceRow(std::span<const FeatureVector> queries, const Job& job,
                                    const std::function<void(std::size_t, RowVector)>& visit) const {
  parallelInBatches(queries.size(), batchSize(), job, [&](std::size_t first, std::size_t count) {
    const Matrix rows = distances(queries.subspan(first, count), size(), job);
    for (Eigen::Index row = 0; row < rows.rows(); ++row) visit(first + row, rows.row(row));
  });
}

void References::forEachDistanceRow(std::span<const int> indices, const Job& job,
                                    const std::function<void(std::size_t, RowVector)>& visit) const {
  parallelInBatches(indices.size(), batchSize(), job, [&](std::size_t first, std::size_t count) {
    forEachDistanceRow(features(indices.subspan(first, count)), job.quiet(),
                       [&](std::size_t query, RowVector row) { visit(first + query, std::move(row)); });
  });
}

Matrix References::mutualDistances(const Job& job) const {
  Matrix all = isDense() ? productsAmong(dense_, job) : Matrix(size(), size());
  parallelInTriangle(size(), batchSize(), isDense() ? job.quiet() : job, [&](Eigen::Index first, Eigen::Index count) {
    const Eigen::Index end = first + count;
    if (!isDense())
      all.block(first, 0, count, end) = distances(std::span(sparse_).subspan(first, count), int(end), job);
    for (Eigen::Index column = 0; column < end; ++column) {
      for (Eigen::Index row = std::max(first, column + 1); row < end; ++row) {
        if (isDense()) all(row, column) = float(std::max(0.0, norms_[row] + norms_[column] - 2.0 * all(row, column)));
        all(column, row) = all(row, column);
      }
    }
  });
  all.diagonal().setZero();
  return all;
}

nlohmann::json References::save() const {
  nlohmann::json rows = nlohmann::json::array();
  for (const auto& [values, indices] : sparse_)
    rows.push_back({{"values", packArray(values)}, {"indices", packArray(indices)}});
  return {{"dense", isRounded() ? packRounded(dense_, steps_) : packMatrix(dense_)}, {"sparse", std::move(rows)}};
}

References References::restore(const nlohmann::json& saved, std::size_t dimension, Metric metric) {
  References references;
  references.metric_ = metric;
  references.dimension_ = dimension;
  references.dense_ = unpackMatrix(saved.at("dense"));
  if (saved.at("dense").contains("steps")) references.steps_ = unpackRowVector(saved.at("dense").at("steps"));
  for (const nlohmann::json& row : saved.at("sparse")) {
    FeatureVector one{unpackArray<float>(row.at("values")), unpackArray<std::uint32_t>(row.at("indices"))};
    requireConsistent(one.values.size() == one.indices.size() && std::ranges::is_sorted(one.indices) &&
                      (one.indices.empty() || one.indices.back() < dimension));
    references.sparse_.push_back(std::move(one));
  }
  requireConsistent(references.isDense() ? std::size_t(references.dense_.cols()) == dimension
                                         : references.dense_.rows() == 0);
  references.computeNorms();
  return references;
}

}  // namespace lbpw
