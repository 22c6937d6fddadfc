#include <cmath>
#include <nlohmann/json.hpp>

#include "core/learners/rule.hpp"

namespace lbpw {
namespace {

class NearestNeighbourRule : public DecisionRule {
 public:
  NearestNeighbourRule(const TrainingRows& training, int neighbours)
      : labels_(training.labels), classCount_(training.classCount), neighbours_(neighbours), scales_(labels_.size()) {
    std::ranges::transform(training.rowWeights(), scales_.begin(),
                           [](double weight) { return float(std::pow(weight, -0.25)); });
  }

  ClassRatings rate(const RowVector& measured) const override {
    const RowVector distances = measured.cwiseProduct(scales_);
    ClassRatings ratings{std::vector<double>(classCount_, INFINITY), std::vector<int>(classCount_)};
    for (const int index : nearestFirst(distances, neighbours_))
      ratings.votes[labels_[index]] += std::isfinite(distances[index]) ? 1 : 0;
    for (std::size_t index = 0; index < labels_.size(); ++index) {
      ratings.logits[labels_[index]] = std::min<double>(ratings.logits[labels_[index]], distances[Eigen::Index(index)]);
    }
    // Until it is calibrated, a class whose nearest sample is a third farther away than another's is a tenth as likely.
    constexpr double kSharpness = 8;
    for (double& logit : ratings.logits) logit = -kSharpness * std::log(logit + 1e-6);
    return ratings;
  }

  nlohmann::json save() const override { return nullptr; }

 private:
  std::vector<int> labels_;
  int classCount_;
  int neighbours_;
  RowVector scales_;  ///< A heavier sample counts as nearer, since its one vote alone could not show it.
};

}  // namespace

RulePtr nearestNeighbourRule(const TrainingRows& training, int neighbours) {
  return std::make_shared<NearestNeighbourRule>(training, neighbours);
}

TrainedRule trainNearestNeighbourRule(const TrainingRows& training, int neighbours, const HoldOut& holdOut,
                                      const Job& job) {
  TrainedRule trained{nearestNeighbourRule(training, neighbours), std::vector<ClassRatings>(holdOut.samples.size())};
  training.references.forEachDistanceRow(holdOut.samples, job, [&](std::size_t place, RowVector distances) {
    for (int row = 0; row < distances.size(); ++row) {
      if (holdOut.folds[row] == holdOut.folds[holdOut.samples[place]]) distances[row] = INFINITY;
    }
    trained.heldOut[place] = trained.rule->rate(distances);
  });
  return trained;
}

}  // namespace lbpw
