
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/name_matching.hpp"
#include "core/learners/ridge.hpp"
#include "core/tasks/classify/large_set.hpp"
#include "core/tasks/classify/model_state.hpp"

namespace lbpw {
namespace {

/// The learnable samples that the model can use and does not have. `dataset` is the corpus's with the model's classes
/// first, and is told why the others are left out.
std::vector<int> samplesNewTo(const Model::State& model, const Corpus& corpus, Dataset& dataset) {
  std::unordered_map<std::uint64_t, int> labelOfKnown;
  for (std::size_t kept = 0; kept < model.hashes.size(); ++kept)
    labelOfKnown.emplace(model.hashes[kept], model.trainingData.samples[kept].label);
  std::size_t forgotten = std::size_t(totalOf(model.pipeline.classifier.classSizes)) - model.hashes.size();
  for (int label = 0; const std::vector<std::uint64_t>& hashes : model.pipeline.unkeptHashes) {
    for (const std::uint64_t hash : hashes) labelOfKnown.emplace(hash, label);
    forgotten -= hashes.size();
    ++label;
  }
  std::vector<int> fresh;
  std::size_t known = 0;
  for (const int index : corpus.learnableSamples()) {
    const Sample& sample = dataset.samples[index];
    const auto kept = labelOfKnown.find(corpus.hash(index));
    try {
      model.input.requireSuitable(corpus.shape(index));
      model.input.requireBands(corpus.bandCount(index));
    } catch (const Error& cause) {
      dataset.skipped.push_back({sample.path, cause.what()});
      continue;
    }
    if (kept == labelOfKnown.end()) {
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
  if (known > 0 && forgotten > 0) {
    throw Error(
        "The model has {} of these samples already, and kept too little to tell which others it has learned from. Add "
        "only new samples, or train it again.",
        known);
  }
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

/// A sample of each group, among those that the model keeps.
std::map<std::string, int> keptOfGroups(const Dataset& kept) {
  std::map<std::string, int> samples;
  for (int sample = 0; sample < int(kept.samples.size()); ++sample) samples.emplace(kept.samples[sample].group, sample);
  samples.erase("");
  return samples;
}

bool isHeldOutFold(int fold) { return fold % 5 == 0; }

/// Whether the model has, or can make, a fit that has not seen this kept sample.
bool canHoldOut(const Classifier& classifier, int kept) {
  const Matrix& trial = dynamic_cast<const RidgeRule&>(*classifier.rule).trialWeights();
  return trial.size() > 0 ? trial.row(kept).isZero(0) : isHeldOutFold(classifier.rows->folds[kept]);
}

/// New samples become landmarks until their class has its share. None is given up, so a new class adds its share.
std::vector<int> landmarksAmongAdded(const Model::State& model, const TrainingSet& added,
                                     const std::vector<int>& labels, const std::vector<int>& classSizes) {
  const int classes = int(classSizes.size());
  std::vector<int> quotas = landmarkQuotas(
      classSizes, std::max(model.experiment.classifier.mostLandmarks(classes), kLeastLandmarksOfClass * classes));
  for (const Sample& kept : model.trainingData.samples) --quotas[kept.label];
  return planLandmarks(labels, added.validationUnits(), quotas, added.seed()).landmarks;
}

/// Thins the rated samples until each class's earlier and added ones have their share of all samples.
void keepProportions(std::vector<RatedSample>& rated, const Classifier& earlier, const std::vector<int>& addedLabels,
                     int classCount) {
  std::vector<int> sizes = sizesOfClasses(addedLabels, classCount);
  sizes.insert(sizes.end(), earlier.classSizes.begin(), earlier.classSizes.end());
  const std::vector<int> strata = mapped(rated, [&](const RatedSample& one) {
    return one.label + (one.sample >= 0 && one.sample < earlier.rows->samples ? classCount : 0);
  });
  const auto added = double(std::ranges::count_if(strata, [&](int stratum) { return stratum < classCount; }));
  const auto shareOf = [](double some, double all) { return some > 0 ? some / all : 1; };
  const double share =
      std::min(shareOf(added, double(addedLabels.size())),
               shareOf(double(rated.size()) - added, std::reduce(sizes.begin() + classCount, sizes.end(), 0.0)));
  std::vector<int> chosen;
  for (int stratum = 0; const std::vector<int>& members : membersOfClasses(strata, int(sizes.size())))
    std::ranges::copy(evenlySpaced(members, std::size_t(std::ceil(share * sizes[stratum++]))),
                      std::back_inserter(chosen));
  std::ranges::sort(chosen);
  rated = valuesAt(rated, chosen);
}

/// Learns from `added`, and validates anew on earlier landmarks and on the added samples that are `held` out.
ValidatedClassifier learnPastLandmarks(const Classifier& earlier, const LargeSet& added,
                                       const std::vector<int>& landmarks, const std::vector<bool>& held, int classCount,
                                       const Job& job) {
  constexpr std::size_t kMostRated = 4000;
  LandmarkPlan plan{.heldOut =
                        indicesWhere(earlier.rows->samples, [&](int kept) { return canHoldOut(earlier, kept); })};
  for (int sample = 0, kept = earlier.rows->samples; sample < int(held.size()); ++sample) {
    if (!std::ranges::binary_search(landmarks, sample)) {
      (held[sample] ? plan.waiting : plan.others).push_back(sample);
      continue;
    }
    if (held[sample]) plan.heldOut.push_back(kept);
    ++kept;
  }
  const std::vector<int> rated = evenlySpaced(plan.waiting, kMostRated);
  std::erase_if(plan.waiting, [&](int sample) { return std::ranges::binary_search(rated, sample); });
  return added.learn(plan, job, rated,
                     [&](LandmarkTrial& trial) { keepProportions(trial.heldOut, earlier, added.labels, classCount); });
}

}  // namespace

Model Model::withSamples(const Corpus& corpus, const Job& job) const {
  const State& before = *state_;
  const Classifier& classifier = before.pipeline.classifier;
  if (classifier.scale) throw Error("Samples cannot be added to a regressor. Train it again on all of them.");
  if (before.hashes.empty())
    throw Error("This model is from an earlier version, which kept too little to add samples to it. Train it again.");
  if (LoadOptions asTrained = corpus.options();
      before.input.preprocessing.earlierReading && !std::exchange(asTrained.preprocessing.earlierReading, true))
    return withSamples(Corpus::fromSamples(corpus.dataset(), asTrained, job.quiet()), job);
  // Stacks are read as the model's own were: as clips, or as volumes on its grid.
  const auto isReadOtherwise = [&](const Sample& sample) {
    return before.input.stackOptions(sample.region.stack) != sample.region.stack;
  };
  if ((before.input.grid || corpus.holdsVolumes()) && std::ranges::any_of(corpus.dataset().samples, isReadOtherwise)) {
    Dataset again = corpus.dataset();
    for (Sample& sample : again.samples) sample.region.stack = before.input.stackOptions(sample.region.stack);
    return withSamples(Corpus::fromSamples(std::move(again), corpus.options(), job.quiet()), job);
  }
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

  const std::size_t total = sampleCount() + fresh.size();
  const bool keepsAll = classifier.settings.kind != ClassifierKind::KernelRidge ||
                        (classifier.classSizes == classifier.rows->classSizes() &&
                         total <= std::size_t(before.experiment.classifier.mostLandmarks(classCount)));
  const std::vector<int> landmarks =
      keepsAll ? indicesBelow(fresh.size()) : landmarksAmongAdded(before, added, labels, sizes);

  // A sample follows its group. Folds are dealt from the first on, so small additions would all land there.
  const std::map<std::string, int> groups = keptOfGroups(before.trainingData);
  std::vector<int> folds = added.validationFolds(kKeptFolds);
  std::vector<bool> held(fresh.size());
  for (std::size_t sample = 0; sample < fresh.size(); ++sample) {
    const auto group = groups.find(samples[sample].group);
    folds[sample] = group != groups.end() ? classifier.rows->folds[group->second]
                                          : int((folds[sample] + sampleCount()) % kKeptFolds);
    held[sample] =
        group != groups.end() && !keepsAll ? canHoldOut(classifier, group->second) : isHeldOutFold(folds[sample]);
  }

  const auto state = std::make_shared<State>(before);
  dataset.samples = before.trainingData.samples;
  for (const int landmark : landmarks) {
    Sample& sample = dataset.samples.emplace_back(std::move(samples[landmark]));
    sample.label = labels[landmark];
    sample.pixels.reset();
    state->hashes.push_back(added.hash(landmark));
  }
  state->trainingData = std::move(dataset);

  const auto project = [&](int sample) { return before.pipeline.project(added.media(sample, job), job); };
  const std::vector<double> weights = weightsOf(added);
  NewSamples kept{std::vector<FeatureVector>(landmarks.size()), valuesAt(labels, landmarks), valuesAt(folds, landmarks),
                  classCount, valuesAt(weights, landmarks)};
  const double described = 0.7 * double(landmarks.size()) / double(total);
  parallelFor(landmarks.size(), job.part(0, described),
              [&](std::size_t place) { kept.projected[place] = project(landmarks[place]); });
  const Job rest = job.part(described, 0.97);
  Pipeline& pipeline = state->pipeline;
  std::tie(pipeline.classifier, pipeline.validation) =
      keepsAll ? trainClassifier(classifier.rows->with(std::move(kept)), classifier.settings, rest)
               : learnPastLandmarks(
                     classifier, {{classifier, std::move(kept), sizes, rest.part(0, 0.05)}, labels, weights, project},
                     landmarks, held, classCount, rest.part(0.05, 1));
  pipeline.noteUnkept(added, labels, landmarks);

  std::vector<int> labelInModel(corpus.classCount());
  for (int sample = 0; sample < added.size(); ++sample) labelInModel[added.label(sample)] = labels[sample];
  const int share = int(std::max<std::size_t>(kMostImagingSamples * fresh.size() / total, 1));
  for (const auto& [imaging, label] : imagingOfTraining(added, share, job.part(0.97, 1)))
    state->imaging.push_back({imaging, labelInModel[label]});
  return Model(state);
}

}  // namespace lbpw
