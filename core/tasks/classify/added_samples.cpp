#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/name_matching.hpp"
#include "core/learners/hold_out.hpp"
#include "core/learners/landmark_plan.hpp"
#include "core/learners/landmark_ridge.hpp"
#include "core/tasks/classify/model_state.hpp"

namespace lbpw {
namespace {

/// The learnable samples that the model can use and does not have. `dataset` is the corpus's with the model's classes
/// first, and is told why the others are left out.
std::vector<int> samplesNewTo(const Model::State& model, const Corpus& corpus, Dataset& dataset) {
  std::unordered_map<std::uint64_t, int> labelOfKept;
  for (std::size_t kept = 0; kept < model.hashes.size(); ++kept)
    labelOfKept.emplace(model.hashes[kept], model.trainingData.samples[kept].label);
  std::vector<int> fresh;
  std::size_t known = 0;
  for (const int index : corpus.learnableSamples()) {
    const Sample& sample = dataset.samples[index];
    const auto kept = labelOfKept.find(corpus.hash(index));
    try {
      model.input.requireSuitable(corpus.shape(index));
      model.input.requireBands(corpus.bandCount(index));
    } catch (const Error& cause) {
      dataset.skipped.push_back({sample.path, cause.what()});
      continue;
    }
    if (kept == labelOfKept.end()) {
      fresh.push_back(index);
    } else if (kept->second == sample.label) {
      ++known;
    } else {
      dataset.skipped.push_back({sample.path, fmt::format("The model has it as \"{}\". Train again to change a label.",
                                                          dataset.classes[kept->second])});
    }
  }
  const std::string had =
      known > 0 ? fmt::format("Left out, as the model has them already: {}.", countOf(known, "sample")) : "";
  if (fresh.empty())
    throw Error("There is no sample to add." + (known > 0 ? " " + had : "") + skippedNote(dataset.skipped));
  if (known > 0) dataset.warnings.push_back(had);
  return fresh;
}

/// The labels of `samples`, once the new classes that none of them has are dropped from `dataset`.
std::vector<int> labelsOfAdded(Dataset& dataset, const std::vector<int>& samples, int knownClasses) {
  std::vector<int> labels = mapped(samples, [&](int sample) { return dataset.samples[sample].label; });
  const std::set<int> used(labels.begin(), labels.end());
  for (int label = int(dataset.classes.size()) - 1; label >= knownClasses; --label) {
    if (used.contains(label)) continue;
    dataset.classes.erase(dataset.classes.begin() + label);
    for (int& later : labels) later -= later > label ? 1 : 0;
  }
  return labels;
}

std::map<std::string, int> foldsOfGroups(const Model::State& model) {
  std::map<std::string, int> folds;
  for (std::size_t kept = 0; kept < model.trainingData.samples.size(); ++kept)
    folds.emplace(model.trainingData.samples[kept].group, model.pipeline.classifier.rows->folds[kept]);
  folds.erase("");
  return folds;
}

/// New samples become landmarks until their class has its share. None is given up, so a new class adds its share.
LandmarkPlan landmarksAmongAdded(const Model::State& model, const TrainingSet& added, const std::vector<int>& labels,
                                 const std::vector<int>& classSizes, bool sharesGroups) {
  const int classes = int(classSizes.size());
  std::vector<int> quotas = landmarkQuotas(
      classSizes, std::max(model.experiment.classifier.mostLandmarks(classes), kLeastLandmarksOfClass * classes));
  for (const Sample& kept : model.trainingData.samples) --quotas[kept.label];
  LandmarkPlan plan = planLandmarks(labels, added.validationUnits(), quotas, added.seed());
  // The earlier landmarks cannot be held out any more, so their validation stands until the new ones outweigh them.
  if (sharesGroups || plan.landmarks.size() <= model.trainingData.samples.size()) plan.heldOut.clear();
  for (int& place : plan.heldOut) place += int(model.trainingData.samples.size());
  return plan;
}

}  // namespace

Model Model::withSamples(const Corpus& corpus, const Job& job) const {
  const State& before = *state_;
  const Classifier& classifier = before.pipeline.classifier;
  if (before.hashes.empty())
    throw Error("This model is from an earlier version, which kept too little to add samples to it. Train it again.");
  if (corpus.options().preprocessing != before.input.preprocessing)
    throw Error("The corpus was not prepared with the model's preprocessing.");
  Dataset dataset = withClassesFirst(before.trainingData.classes, corpus.dataset());
  const std::vector<int> fresh = samplesNewTo(before, corpus, dataset);
  const std::vector<int> labels = labelsOfAdded(dataset, fresh, int(before.trainingData.classes.size()));
  std::vector<Sample> samples = valuesAt(dataset.samples, fresh);
  const TrainingSet added = TrainingSet(corpus, fresh, before.experiment.seed).onScale(before.input.white);
  const int classCount = int(dataset.classes.size());
  std::vector<int> sizes = classSizes();
  sizes.resize(classCount);
  for (const int label : labels) ++sizes[label];

  const std::map<std::string, int> groups = foldsOfGroups(before);
  const std::size_t total = sampleCount() + fresh.size();
  const bool keepsAll = classifier.settings.kind != ClassifierKind::KernelRidge ||
                        (classifier.classSizes == classifier.rows->classSizes() &&
                         total <= std::size_t(before.experiment.classifier.mostLandmarks(classCount)));
  LandmarkPlan plan{indicesBelow(fresh.size())};
  if (!keepsAll) {
    const bool sharesGroups =
        std::ranges::any_of(samples, [&](const Sample& one) { return groups.contains(one.group); });
    plan = landmarksAmongAdded(before, added, labels, sizes, sharesGroups);
  }

  const auto state = std::make_shared<State>(before);
  dataset.samples = before.trainingData.samples;
  NewSamples kept{std::vector<FeatureVector>(plan.landmarks.size()), valuesAt(labels, plan.landmarks),
                  valuesAt(added.validationFolds(kKeptFolds), plan.landmarks), classCount};
  for (std::size_t place = 0; place < plan.landmarks.size(); ++place) {
    Sample& sample = dataset.samples.emplace_back(std::move(samples[plan.landmarks[place]]));
    sample.label = kept.labels[place];
    sample.pixels.reset();
    state->hashes.push_back(added.hash(plan.landmarks[place]));
    // Folds are dealt from the first on, so small additions would all land there.
    kept.folds[place] =
        groups.contains(sample.group) ? groups.at(sample.group) : int((kept.folds[place] + sampleCount()) % kKeptFolds);
  }
  state->trainingData = std::move(dataset);

  const auto project = [&](int sample) { return before.pipeline.project(added.media(sample, job), job); };
  const double described = 0.7 * double(plan.landmarks.size()) / double(total);
  parallelFor(plan.landmarks.size(), job.part(0, described),
              [&](std::size_t place) { kept.projected[place] = project(plan.landmarks[place]); });
  const Job rest = job.part(described, 0.97);
  state->pipeline.adopt(keepsAll
                            ? trainClassifier(classifier.rows->with(std::move(kept)), classifier.settings, rest)
                            : learnFromOthers(LandmarkRidge(classifier, std::move(kept), sizes, rest.part(0, 0.05)),
                                              plan, labels, project, rest.part(0.05, 1)));

  std::vector<int> labelInModel(corpus.classCount());
  for (int sample = 0; sample < added.size(); ++sample) labelInModel[added.label(sample)] = labels[sample];
  const int share = int(std::max<std::size_t>(kMostImagingSamples * fresh.size() / total, 1));
  for (const auto& [imaging, label] : imagingOfTraining(added, share, job.part(0.97, 1)))
    state->imaging.push_back({imaging, labelInModel[label]});
  return Model(state);
}

}  // namespace lbpw
