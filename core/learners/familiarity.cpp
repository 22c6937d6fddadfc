#include "core/learners/familiarity.hpp"

#include <set>

#include "core/base/json_arrays.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kMostFamiliarRows = 3200;
constexpr int kStrangenessNeighbours = 5;
constexpr int kSpacingNeighbours = 3;
constexpr double kFamiliarShare = 0.96;

std::vector<int> familiarRows(const TrainingRows& training) {
  const std::vector<std::vector<int>> members = membersOfClasses(training.labels, training.classCount);
  const std::size_t quota = training.labels.size() <= kMostFamiliarRows
                                ? kMostFamiliarRows
                                : std::max<std::size_t>(4, kMostFamiliarRows / members.size());
  std::vector<int> rows;
  for (const std::vector<int>& ofClass : members)
    std::ranges::copy(evenlySpaced(ofClass, quota), std::back_inserter(rows));
  std::ranges::sort(rows);
  return rows;
}

/// The places of the `count` least distances that are finite.
std::vector<int> nearestFinite(const RowVector& distances, int count) {
  return filtered(nearestFirst(distances, count), [&](int index) { return std::isfinite(distances[index]); });
}

/// Whether each row is a sample that lies as a new one would. `auto` shrinks its features along the ways in which
/// augmentations differ, which draws their samples together, so only the samples with the fewest augmentations do.
std::vector<bool> liesLikeNewSamples(const TrainingRows& training) {
  const std::vector<int> rowsOfSample = sizesOfClasses(training.sampleOfRows(), training.samples);
  std::vector<int> sorted = rowsOfSample;
  std::ranges::sort(sorted);
  std::vector<bool> typical = mapped(rowsOfSample, [&](int rows) { return rows <= sorted[sorted.size() / 8]; });
  typical.resize(training.labels.size());
  return typical;
}

}  // namespace

Familiarity::Familiarity(const TrainingRows& training, const Job& job) : rows_(familiarRows(training)) {
  const std::vector<int> sampleOf = training.sampleOfRows();
  const std::vector<int> folds = valuesAt(training.folds, sampleOf);
  const int count = int(rows_.size());
  Matrix distances = count == training.references.size() ? training.references.mutualDistances(job)
                                                         : training.references.subset(rows_).mutualDistances(job);
  std::vector<std::set<int>> foldsOfClass(training.classCount);
  for (const int row : rows_) foldsOfClass[training.labels[row]].insert(folds[row]);
  spacing_.reserve(count);
  for (int place = 0; place < count; ++place) {
    // A class that is all one fold has only that to say how far apart its samples lie.
    const std::vector<int>& unit = foldsOfClass[training.labels[rows_[place]]].size() > 1 ? folds : sampleOf;
    for (int other = 0; other < count; ++other) {
      if (unit[rows_[other]] == unit[rows_[place]]) distances(place, other) = INFINITY;
    }
    const std::vector<int> nearest = nearestFinite(distances.row(place), kSpacingNeighbours);
    spacing_.push_back(nearest.empty() ? 0 : distances.row(place)(nearest).mean());
  }

  const std::vector<bool> typical = liesLikeNewSamples(training);
  const bool anyTypical = std::ranges::any_of(rows_, [&](int row) { return typical[row]; });
  std::vector<double> heldOut;
  for (int place = 0; place < count; ++place) {
    if (anyTypical ? typical[rows_[place]] : sampleOf[rows_[place]] == rows_[place])
      heldOut.push_back(strangeness(distances.row(place)));
  }
  std::ranges::sort(heldOut);
  // A new sample is as likely to fall in one gap between the held-out ones as in another. Few of them leave more than
  // 4% beyond the last.
  constexpr double kBeyondTheLast = 1.25;
  const auto rank = std::size_t(std::ceil(kFamiliarShare * double(heldOut.size() + 1)));
  limit_ = std::max(1.0, rank <= heldOut.size() ? heldOut[rank - 1] : kBeyondTheLast * heldOut.back());
}

Familiarity::Familiarity(const nlohmann::json& saved, int trainingRows)
    : rows_(unpackArray<int>(saved.at("rows"))),
      spacing_(unpackArray<float>(saved.at("spacing"))),
      limit_(saved.at("limit")) {
  requireConsistent(rows_.size() == spacing_.size() && areIndices(rows_, trainingRows));
}

double Familiarity::strangeness(const RowVector& distances) const {
  constexpr double kRounding = 1e-5;
  double own = kRounding;
  double theirs = kRounding;
  for (const int place : nearestFinite(distances, kStrangenessNeighbours)) {
    own += distances[place];
    theirs += spacing_[place];
  }
  return own / theirs;
}

nlohmann::json Familiarity::save() const {
  return {{"rows", packArray(rows_)}, {"spacing", packArray(spacing_)}, {"limit", limit_}};
}

}  // namespace lbpw
