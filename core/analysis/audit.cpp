#include "core/analysis/audit.hpp"

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "core/learners/rule.hpp"
#include "core/tasks/classify/model_state.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kSuspectsWithNeighbours = 1000;
constexpr int kMostSuggested = 1000;

/// From 0 to 1: how close the runner-up is, or how little its class means.
double doubtAbout(const Prediction& prediction) {
  std::vector<double> rivals = prediction.scores;
  rivals[prediction.label] = 0;
  const double closeness = 1 - prediction.confidence + std::ranges::max(rivals);
  return prediction.familiar == false ? (1 + closeness) / 2 : closeness;
}

/// Takes the most doubtful candidate again and again, each time discounting those near it.
std::vector<int> doubtfulAndDiverse(std::vector<double> doubts, const Matrix& distances, int count) {
  const double gamma = 2 * usualGamma(distances);
  std::vector<int> chosen(std::min<std::size_t>(count, doubts.size()));
  for (int& next : chosen) {
    next = int(std::ranges::max_element(doubts) - doubts.begin());
    for (int other = 0; other < int(doubts.size()); ++other) {
      if (doubts[other] > 0) doubts[other] *= -std::expm1(-gamma * distances(next, other));
    }
    doubts[next] = -1;
  }
  return chosen;
}

}  // namespace

std::size_t LabelAudit::doubtful() const { return std::ranges::count_if(suspects, &Suspect::doubtful); }

LabelAudit auditLabels(const Experiment& experiment, const Corpus& corpus, const Job& job) {
  TrainingPlan plan = planTraining(experiment, corpus, Samples::All);
  const Pipeline pipeline = trainPipeline(plan.method, experiment.classifier, plan.training,
                                          job.part(0, 0.95, "Checking labels"), nullptr, ValidationLevel::EverySample);
  const Classifier& classifier = pipeline.classifier;
  std::vector<HeldOutAnswer> answers = pipeline.validation.answers;
  if (answers.empty()) {
    throw Error(
        "No label can be checked: each class is a single sample, one group, or duplicates of one picture, so nothing "
        "is left to compare it with.");
  }
  std::ranges::stable_sort(answers, {},
                           [](const HeldOutAnswer& answer) { return std::pair(answer.right(), answer.ownScore); });

  LabelAudit audit{std::move(plan.dataset)};
  audit.suspects.reserve(answers.size());
  for (const HeldOutAnswer& answer : answers)
    audit.suspects.push_back({audit.dataset.samples[answer.sample], answer.predicted, 1.0 - answer.ownScore});
  if (const std::size_t unchecked = audit.dataset.samples.size() - answers.size(); unchecked > 0) {
    audit.dataset.warnings.push_back(fmt::format(
        "{} cannot be checked, as no other group or picture has the same label.", countOf(unchecked, "sample")));
  }
  const std::vector<int>& landmarks = pipeline.landmarks;
  const auto features = [&](std::size_t place) {
    const int sample = answers[place].sample;
    return landmarks.empty() ? classifier.rows->references.features(sample)
                             : pipeline.project(plan.training.media(sample, job), job);
  };
  const auto noteNearest = [&](std::size_t place, Decision decision) {
    for (auto& [near, distance] : decision.nearest) near = landmarks.empty() ? near : landmarks[near];
    std::erase_if(decision.nearest, [&](const auto& near) { return near.first == answers[place].sample; });
    audit.suspects[place].nearest = nearSamplesOf(decision, audit.dataset);
  };
  inBatches(std::min(answers.size(), kSuspectsWithNeighbours), features, deciding(classifier, noteNearest),
            job.part(0.95, 1));
  return audit;
}

Predictions suggestForLabelling(const Model& model, const Dataset& files, int count, const Job& job) {
  if (count < 1 || count > kMostSuggested)
    throw Error("From 1 to {} files can be suggested at a time, not {}.", kMostSuggested, count);
  Predictions found = model.predict(files, job.part(0, 0.8));
  std::vector<Prediction> candidates = std::exchange(found.predictions, {});
  std::ranges::stable_sort(candidates, std::greater{}, doubtAbout);
  candidates.resize(std::min<std::size_t>(candidates.size(), std::clamp(10 * count, 200, 3 * kMostSuggested)));

  // Only these few are described again, so that no more features are held than theirs.
  std::map<std::filesystem::path, std::size_t> places;
  for (std::size_t place = 0; place < candidates.size(); ++place) places.emplace(candidates[place].path, place);
  Dataset shortlist;
  std::ranges::copy_if(files.samples, std::back_inserter(shortlist.samples),
                       [&](const Sample& sample) { return places.contains(sample.path); });
  std::vector<FeatureVector> features;
  std::vector<std::size_t> described;
  std::vector<double> doubts;
  const auto keep = [&](const Sample& sample, const FeatureVector& values) {
    features.push_back(values);
    doubts.push_back(doubtAbout(candidates[described.emplace_back(places.at(sample.path))]));
  };
  model.features(shortlist, keep, job.part(0.8, 0.95));
  if (features.empty()) return found;
  const Matrix distances =
      References(std::move(features), model.dimension(), Metric::SquaredEuclidean).mutualDistances(job.part(0.95, 1));
  for (const int chosen : doubtfulAndDiverse(std::move(doubts), distances, count))
    found.predictions.push_back(candidates[described[chosen]]);
  return found;
}

}  // namespace lbpw
