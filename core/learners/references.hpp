#pragma once

#include <span>

#include "core/learners/features.hpp"
#include "core/learners/matrix.hpp"

namespace lbpw {

enum class Metric { SquaredEuclidean, ChiSquare };

/// The training samples' features, held as suits their metric, and the distances to them.
class References {
 public:
  References() = default;
  References(std::vector<FeatureVector> features, std::size_t dimension, Metric metric);

  int size() const { return int(norms_.size()); }
  Metric metric() const { return metric_; }
  std::size_t dimension() const { return dimension_; }
  FeatureVector features(int index) const;
  std::vector<FeatureVector> features(std::span<const int> indices) const;
  References subset(std::span<const int> indices) const { return {features(indices), dimension_, metric_}; }
  /// Rounds each dense feature to 63 levels over its range, which `save` then keeps in about four bits.
  void roundCoarsely();
  bool isRounded() const { return steps_.size() > 0; }

  /// A row per query and a column for each of the first `count` references, on the calling thread.
  Matrix distances(std::span<const FeatureVector> queries, int count, const Job& job) const;
  /// Visits each query's distances to all references, on the worker pool.
  void forEachDistanceRow(std::span<const FeatureVector> queries, const Job& job,
                          const std::function<void(std::size_t query, RowVector distances)>& visit) const;
  /// The same for some of the references themselves; `visit` is given their place in `indices`.
  void forEachDistanceRow(std::span<const int> indices, const Job& job,
                          const std::function<void(std::size_t place, RowVector distances)>& visit) const;
  /// All distances among the references, on the worker pool.
  Matrix mutualDistances(const Job& job) const;

  nlohmann::json save() const;
  static References restore(const nlohmann::json& saved, std::size_t dimension, Metric metric);

 private:
  bool isDense() const { return sparse_.empty(); }
  /// How many queries `distances` is best given at once.
  std::size_t batchSize() const;
  void computeNorms();
  double normOf(std::span<const float> values) const;
  std::vector<double> sparseOverlaps(std::span<const FeatureVector> queries, int count, const Job& job) const;

  Metric metric_ = Metric::SquaredEuclidean;
  std::size_t dimension_ = 0;
  Matrix dense_;                       ///< For dense features under the Euclidean metric: one matrix product.
  RowVector steps_;                    ///< Of each column, once they are rounded.
  std::vector<FeatureVector> sparse_;  ///< Otherwise, without their zeros.
  std::vector<double> norms_;          ///< Σ x² or, for χ², Σ x.
};

}  // namespace lbpw
