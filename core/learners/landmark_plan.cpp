#include "core/learners/landmark_plan.hpp"

#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/random.hpp"
#include "core/learners/classifier_settings.hpp"

namespace lbpw {
namespace {

/// Takes the units of `drawn` in turn, but leaves each class a third of its landmarks.
std::set<int> unitsToHoldOut(const std::vector<int>& drawn, const std::vector<int>& labels,
                             const std::vector<int>& units) {
  std::map<int, std::map<int, int>> sizesInUnit;
  std::map<int, int> sizes;
  for (const int sample : drawn) {
    ++sizesInUnit[units[sample]][labels[sample]];
    ++sizes[labels[sample]];
  }
  std::map<int, int> left = sizes;
  const auto canSpare = [&](const auto& own) { return 3 * (left[own.first] - own.second) >= sizes[own.first]; };
  std::set<int> chosen;
  std::size_t held = 0;
  for (const int sample : drawn) {
    const auto unit = sizesInUnit.extract(units[sample]);
    if (5 * held >= drawn.size() || unit.empty() || !std::ranges::all_of(unit.mapped(), canSpare)) continue;
    chosen.insert(unit.key());
    for (const auto& [label, size] : unit.mapped()) {
      left[label] -= size;
      held += size;
    }
  }
  return chosen;
}

}  // namespace

void requireLandmarksFit(int count) {
  if (count > kMostLandmarks) throw Error("At most {} landmarks can be kept, not {}.", kMostLandmarks, count);
}

std::vector<int> landmarkQuotas(const std::vector<int>& classSizes, int count) {
  const int classes = int(classSizes.size() - std::ranges::count(classSizes, 0));
  if (count < kLeastLandmarksOfClass * classes) {
    throw Error("{} classes need at least {} landmarks, not {}.", classes, kLeastLandmarksOfClass * classes, count);
  }
  requireLandmarksFit(count);
  std::vector<int> quotas = classSizes;
  for (int& quota : quotas) quota = std::min(quota, count / (2 * classes));
  const std::int64_t given = std::accumulate(quotas.begin(), quotas.end(), std::int64_t{0});
  const std::int64_t rest = std::accumulate(classSizes.begin(), classSizes.end(), -given);
  for (std::size_t label = 0; label < quotas.size() && rest > 0; ++label)
    quotas[label] += int((classSizes[label] - quotas[label]) * std::min(count - given, rest) / rest);
  return quotas;
}

LandmarkPlan planLandmarks(const std::vector<int>& labels, const std::vector<int>& units, std::vector<int> quotas,
                           std::uint64_t seed) {
  std::vector<int> order = indicesBelow(labels.size());
  Random random(deriveSeed(seed, "landmarks"));
  random.shuffle(order);
  std::vector<int> drawn;
  std::vector<bool> isLandmark(labels.size());
  for (const int sample : order) {
    isLandmark[sample] = quotas[labels[sample]]-- > 0;
    if (isLandmark[sample]) drawn.push_back(sample);
  }
  // Large classes come first in the draw.
  random.shuffle(drawn);
  const std::set<int> held = unitsToHoldOut(drawn, labels, units);

  LandmarkPlan plan;
  for (int sample = 0; sample < int(labels.size()); ++sample) {
    const bool waits = held.contains(units[sample]);
    if (isLandmark[sample] && waits) plan.heldOut.push_back(int(plan.landmarks.size()));
    (isLandmark[sample] ? plan.landmarks : waits ? plan.waiting : plan.others).push_back(sample);
  }
  return plan;
}

}  // namespace lbpw
