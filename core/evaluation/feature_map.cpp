#include "core/evaluation/feature_map.hpp"

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/evaluation/runner.hpp"
#include "core/learners/references.hpp"
#include "core/tasks/classify/pipeline.hpp"
#include "core/tasks/sweeps.hpp"
#include "core/tasks/tuning.hpp"

namespace lbpw {
namespace {

/// How likely each pair is to be neighbours, given that each sample has about `perplexity` of them. It sums to 1.
Eigen::ArrayXXf neighbourAffinities(const Matrix& squaredDistances, float perplexity) {
  const Eigen::Index count = squaredDistances.rows();
  Eigen::ArrayXXf affinities(count, count);
  for (Eigen::Index sample = 0; sample < count; ++sample) {
    Eigen::ArrayXf distances = squaredDistances.row(sample).transpose();
    distances[sample] = distances.maxCoeff();
    distances -= distances.minCoeff();
    distances /= distances.mean() + 1e-20F;
    float logSharpness = 0;
    auto shares = affinities.col(sample);
    for (int round = 0; round < 16; ++round) {
      const float sharpness = std::exp(logSharpness);
      shares = (-sharpness * distances).max(-40).exp();
      shares[sample] = 0;
      const float sum = shares.sum();
      shares /= sum;
      const float entropy = std::log(sum) + sharpness * (shares * distances).sum();
      logSharpness += std::ldexp(entropy > std::log(perplexity) ? 8.0F : -8.0F, -round);
    }
  }
  return (affinities + affinities.transpose()) / float(2 * count);
}

/// Exact t-SNE (van der Maaten and Hinton), with early exaggeration and momentum.
std::vector<cv::Point2f> embedded(const Matrix& squaredDistances, Random& random, const Job& job) {
  constexpr int kSteps = 400;
  constexpr int kEarlySteps = 100;
  const Eigen::Index count = squaredDistances.rows();
  const Eigen::ArrayXXf affinities = neighbourAffinities(squaredDistances, std::clamp(float(count) / 4, 1.0F, 30.0F));
  Eigen::ArrayX2f places = Eigen::ArrayX2f::NullaryExpr(count, 2, [&] { return float(1e-3 * random.normal()); });
  Eigen::ArrayX2f velocity = Eigen::ArrayX2f::Zero(count, 2), attraction(count, 2), repulsion(count, 2);
  Eigen::ArrayXf kernel(count);
  for (int step = 0; step < kSteps; ++step) {
    job.report(double(step) / kSteps);
    float kernelSum = 0;
    for (Eigen::Index sample = 0; sample < count; ++sample) {
      const auto away = [&](int axis) { return places(sample, axis) - places.col(axis); };
      kernel = (1 + away(0).square() + away(1).square()).inverse();
      kernel[sample] = 0;
      kernelSum += kernel.sum();
      for (const int axis : {0, 1}) {
        attraction(sample, axis) = (affinities.col(sample) * kernel * away(axis)).sum();
        repulsion(sample, axis) = (kernel.square() * away(axis)).sum();
      }
    }
    const bool early = step < kEarlySteps;
    const float exaggeration = early ? 6 : 1;
    velocity = (early ? 0.5F : 0.8F) * velocity -
               float(count) / exaggeration * (exaggeration * attraction - repulsion / kernelSum);
    places += velocity;
  }
  return mapped(indicesBelow(count), [&](int sample) { return cv::Point2f(places(sample, 0), places(sample, 1)); });
}

}  // namespace

FeatureMap mapFeatures(const Experiment& experiment, int method, const Corpus& corpus, const Job& job) {
  constexpr std::size_t kMostPoints = 1000;
  const ExperimentPlan plan = planExperiment(experiment, corpus);
  const TrainingSet training(plan.corpus, plan.result.splits.front().train, deriveSeed(experiment.seed, "trial", 0));
  Experiment alone = aloneWith(experiment, experiment.methods.at(method));
  alone = aloneWith(alone, alone.methods.front(),
                    chooseTunedValues(alone, plan.corpus, plan.result.splits.front().train, job.quiet()));
  const Pipeline pipeline =
      trainPipeline(resolveAll(alone, corpus.kind()).front(), alone.classifier, training, job.part(0, 0.6));

  std::vector<int> samples = indicesBelow(plan.corpus.size());
  Random random(deriveSeed(experiment.seed, "map"));
  random.shuffle(samples);
  samples.resize(std::min(samples.size(), kMostPoints));
  std::ranges::sort(samples);
  std::vector<FeatureVector> features(samples.size());
  parallelFor(samples.size(), job.part(0.6, 0.8), [&](std::size_t index) {
    features[index] = pipeline.project(plan.corpus.media(samples[index], pipeline.white, job), job);
  });
  const bool chiSquare = pipeline.descriptor->classifier().value_or(alone.classifier).usesChiSquare();
  const References references(std::move(features), pipeline.dimension(),
                              chiSquare ? Metric::ChiSquare : Metric::SquaredEuclidean);

  return {titleOf(experiment.methods[method]),
          {plan.corpus.dataset().classes, valuesAt(plan.corpus.dataset().samples, samples)},
          embedded(references.mutualDistances(job.part(0.8, 0.85)), random, job.part(0.85, 1))};
}

}  // namespace lbpw
