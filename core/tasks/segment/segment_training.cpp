#include <fmt/format.h>

#include <algorithm>

#include <map>
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/tasks/segment/segmenter.hpp"
#include "core/tasks/segment/texture_learning.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

/// Many features part a few strokes perfectly by chance, and a tree takes any of them. Under noise it takes those with
/// a wide margin, and cuts in the middle of it. The first `local` columns, a place's own levels and colours, get less.
void addMarginNoise(cv::Mat& rows, int local, std::uint64_t seed) {
  cv::RNG random(seed);
  cv::Mat noise(rows.rows, 1, CV_32F);
  for (int column = 0; column < rows.cols; ++column) {
    cv::Scalar spread;
    cv::meanStdDev(rows.col(column), cv::noArray(), spread);
    random.fill(noise, cv::RNG::NORMAL, 0, spread[0] * (column < local ? 0.2 : 0.5));
    rows.col(column) += noise;
  }
}

/// How many pixels long the strokes of a typical class are.
int strokeLength(const LabelledPatches& labelled) {
  std::map<std::pair<int, int>, cv::Rect> bounds;
  for (const LabelledPixel& pixel : labelled.pixels)
    bounds[{pixel.label, pixel.patch}] |= {pixel.place, cv::Size(1, 1)};
  std::vector<int> lengths(labelled.areas.size());
  for (const auto& [owner, box] : bounds) lengths[owner.first] += std::max(box.width, box.height);
  std::erase(lengths, 0);
  std::ranges::sort(lengths);
  return lengths[(lengths.size() - 1) / 2];
}

/// A filter as wide as the strokes are long has one value for each, so it parts them whatever it measures.
void blankWideFilters(cv::Mat& rows, const LabelledPatches& labelled) {
  constexpr int kAlwaysKept = 12;
  const int widest = std::max(kAlwaysKept, strokeLength(labelled) / 4);
  for (int column = 0; const int width : shapeFilterWidths(labelled.bandCount)) {
    if (width > widest) rows.col(column) = 0;
    ++column;
  }
}

/// The steps of a segmenter, learned one after the other without the pixels of one fold.
class StageChain {
 public:
  /// `textures` is null for filters alone. All must outlive it.
  StageChain(const LabelledPatches& labelled, PatchFeatures& features, const TextureExamples* textures, int leftOut,
             std::uint64_t seed)
      : labelled_(labelled), features_(features), leftOut_(leftOut), seed_(seed) {
    if (textures != nullptr) discriminants = textures->discriminants(leftOut);
  }

  FeatureMaps texture(int patch) const {
    return discriminants.empty() ? FeatureMaps()
                                 : textureProbabilities(features_.cells(patch), discriminants, kTextureWindows);
  }

  FeatureMaps probabilities(int patch) const {
    return throughTrees(trees, treeFeatures(features_.filters(patch), texture(patch)));
  }

  /// Gathers what the next stage of trees sees of each pixel that it learns from.
  void gatherStage(const Job& job) {
    const int classCount = int(labelled_.areas.size());
    const int added =
        trees.empty() ? shapeFilterCount(labelled_.bandCount) + discriminants.rows : kContextPlanes * classCount;
    cv::Mat rows = cv::Mat::zeros(int(labelled_.pixels.size()), added, CV_32F);
    features_.forEachPatch(job, [&](int patch) {
      const std::vector<int> own =
          features_.pixelsOf(patch, [&](const LabelledPixel& pixel) { return pixel.fold != leftOut_; });
      if (own.empty()) return;
      const FeatureMaps maps =
          trees.empty() ? treeFeatures(features_.filters(patch), texture(patch)) : contextOf(probabilities(patch));
      scatterRows(features_.rowsOf(maps, own), own, rows);
    });
    // Validation only ranks plans, which takes fewer pixels.
    constexpr int kValidationPixels = 20'000;
    const int used = leftOut_ == kNoFold ? rows.rows : std::min(rows.rows, kValidationPixels);
    Examples fresh = examplesOutside(leftOut_, labelled_.pixels, rows.rowRange(0, used));
    if (labelled_.sparse && trees.empty()) blankWideFilters(fresh.rows, labelled_);
    if (labelled_.sparse) addMarginNoise(fresh.rows, levelFilterCount(labelled_.bandCount), deriveSeed(seed_, "noise"));
    if (!trees.empty()) cv::hconcat(examples_.rows, fresh.rows, fresh.rows);
    examples_ = std::move(fresh);
  }

  void fitStage(const Job& job) {
    const bool few = labelled_.sparse;
    const BoostingSettings boosting{.rounds = few ? 12 : 20,
                                    .rate = few ? 0.4 : 0.35,
                                    .featureShare = 0.4,
                                    .leastLeafWeight = few ? 1.0 : 10,
                                    .seed = deriveSeed(seed_, "trees", trees.size())};
    trees.push_back(BoostedTrees::fit(examples_, int(labelled_.areas.size()), boosting, job));
  }

  cv::Mat discriminants;
  std::vector<BoostedTrees> trees;

 private:
  const LabelledPatches& labelled_;
  PatchFeatures& features_;
  int leftOut_;
  std::uint64_t seed_;
  Examples examples_;
};

}  // namespace

/// Learns each plan from one fold and scores it on the other, both ways round; then learns the best from all labels.
class SegmentTrainer {
 public:
  SegmentTrainer(const Experiment& experiment, const TrainingSet& training, const Job& job)
      : settings_(model_.noteTraining(experiment, training)),
        seed_(training.seed()),
        labelled_(gatherPatches(training, job.part(0, 0.05))),
        codes_(settings_.choice == CodeChoice::None ? TextureCodes()
                                                    : learnCodes(labelled_, settings_, seed_, job.part(0.05, 0.1))),
        features_(labelled_, codes_) {
    model_.legend_ = training.legend();
    model_.bandCount_ = labelled_.bandCount;
    model_.codes_ = codes_;
    for (int label = 0; label < model_.legend_.size(); ++label) {
      if (labelled_.areas[label] > 0) continue;
      model_.warnings_.push_back(
          fmt::format("The class '{}' has no labelled pixel to learn from, so it is never found.",
                      model_.legend_.classes[label].name));
    }
  }

  Segmenter train(const std::optional<SegmentPlan>& given, const Job& job) {
    if (given && (!given->isValid() || (given->texture && codes_.bins() == 0)))
      throw Error("The segmenter's plan does not fit its settings.");
    const SegmentPlan widest = given.value_or(SegmentPlan{codes_.bins() > 0, 1});
    if (widest.texture) textures_.emplace(labelled_, features_, widest.windows(), job.part(0, 0.1));
    const SegmentPlan plan = model_.plan_ = given ? widest : choosePlan(job.part(0.1, 0.6));
    const Job fitting = job.part(given ? 0.1 : 0.6, 1);
    if (plan.treeStages == 0) {
      model_.discriminants_ = textures_.value().grownDiscriminant(plan.window, fitting);
      return std::move(model_);
    }
    StageChain chain = chainWithout(kNoFold, plan.texture);
    for (int stage = 0; stage < plan.treeStages; ++stage) addStage({&chain, 1}, fitting.step(stage, plan.treeStages));
    model_.discriminants_ = chain.discriminants;
    model_.trees_ = chain.trees;
    return std::move(model_);
  }

 private:
  using FoldChains = std::array<StageChain, 2>;

  /// Strokes avoid the boundaries, where a blunter plan errs, so it must beat a sharper one clearly.
  double tolerance() const { return labelled_.sparse ? 0.03 : 0.005; }

  StageChain chainWithout(int fold, bool texture) {
    return {labelled_, features_, texture ? &textures_.value() : nullptr, fold, seed_};
  }

  static void addStage(std::span<StageChain> chains, const Job& job) {
    for (StageChain& chain : chains) chain.gatherStage(job.part(0, 0.3));
    parallelFor(chains.size(), job.part(0.3, 1), [&](std::size_t index) { chains[index].fitStage(job.quiet()); });
  }

  /// Tries the plans from the sharpest and simplest on, and takes the first that is about as good as the best.
  SegmentPlan choosePlan(const Job& job) {
    std::vector<PlanScore>& scores = model_.validation_;
    const auto best = [&] { return std::ranges::max(scores, {}, &PlanScore::meanIou).meanIou; };
    const auto open = [&] { return scores.empty() || best() < 1 - tolerance(); };
    FoldChains plain{chainWithout(0, false), chainWithout(1, false)};
    const double plainScore = scoreNextStage(plain, job.part(0, 0.25));
    std::optional<FoldChains> textured;
    double texturedScore = 0;
    if (textures_ && open()) {
      textured.emplace(FoldChains{chainWithout(0, true), chainWithout(1, true)});
      scoreTextures(*textured, job.part(0.25, 0.35));
      if (open()) texturedScore = scoreNextStage(*textured, job.part(0.35, 0.6));
    }
    // A stroke has the same class all around it, so it cannot teach context.
    // Texture fits the training pixels so well that it can leave context little to learn from, so filters alone go on
    // unless they are clearly behind.
    if (open() && !labelled_.sparse) {
      constexpr double kClearLead = 0.03;
      scoreNextStage(textured && texturedScore > plainScore + kClearLead ? *textured : plain, job.part(0.6, 1));
    }
    const double enough = best() - tolerance();
    return std::ranges::find_if(scores, [&](const PlanScore& tried) { return tried.meanIou >= enough; })->plan;
  }

  void scoreTextures(const FoldChains& chains, const Job& job) {
    std::vector<SegmentPlan> plans;
    for (const int window : kTextureWindows) {
      plans.push_back({true, 0, window, windowSigma(kTextureWindows.front())});
      if (!labelled_.sparse) plans.push_back({true, 0, window, growthSmoothing(window)});
    }
    const auto ofPlan = [&](const SegmentPlan& plan, const FeatureMaps& all, cv::Size size) {
      const int classCount = model_.legend_.size();
      const auto first =
          all.begin() + (std::ranges::find(kTextureWindows, plan.window) - kTextureWindows.begin()) * classCount;
      // From strokes, this map is only the start from which regions grow.
      return smoothedBy({first, first + classCount}, labelled_.sparse ? growthSmoothing(plan.window) : plan.smoothing,
                        size);
    };
    score(
        plans, job, [&](int patch, int fold) { return chains[fold].texture(patch); }, ofPlan);
  }

  /// Returns the best score with it.
  double scoreNextStage(FoldChains& chains, const Job& job) {
    addStage(chains, job.part(0, 0.8));
    std::vector<SegmentPlan> plans;
    for (const double smoothing : labelled_.sparse ? std::vector{1.5} : std::vector{1.5, 0.0, 3.0, 8.0}) {
      plans.push_back({.texture = !chains[0].discriminants.empty(),
                       .treeStages = int(chains[0].trees.size()),
                       .smoothing = smoothing});
    }
    const auto ofPlan = [](const SegmentPlan& plan, const FeatureMaps& all, cv::Size size) {
      return smoothedBy(all, plan.smoothing, size);
    };
    return score(
        plans, job.part(0.8, 1), [&](int patch, int fold) { return chains[fold].probabilities(patch); }, ofPlan);
  }

  /// `heldOut` gives a patch's maps without a fold, and `ofPlan` makes a plan's probabilities of them.
  /// Returns the best of their scores.
  double score(const std::vector<SegmentPlan>& plans, const Job& job,
               const std::function<FeatureMaps(int, int)>& heldOut,
               const std::function<FeatureMaps(const SegmentPlan&, const FeatureMaps&, cv::Size)>& ofPlan) {
    cv::Mat_<int> found(int(labelled_.pixels.size()), int(plans.size()));
    features_.forEachPatch(job, [&](int patch) {
      for (const int fold : {0, 1}) {
        job.throwIfCancelled();
        const std::vector<int> own =
            features_.pixelsOf(patch, [&](const LabelledPixel& pixel) { return pixel.fold == fold; });
        const FeatureMaps maps = own.empty() ? FeatureMaps() : heldOut(patch, fold);
        for (int plan = 0; plan < found.cols && !own.empty(); ++plan) {
          const cv::Mat rows = features_.rowsOf(ofPlan(plans[plan], maps, labelled_.patches[patch].labels.size()), own);
          for (int row = 0; row < rows.rows; ++row) {
            const std::span values(rows.ptr<float>(row), rows.cols);
            found(own[row], plan) = int(std::ranges::max_element(values) - values.begin());
          }
        }
      }
    });
    double best = 0;
    for (int plan = 0; plan < found.cols; ++plan) {
      Tally tally;
      for (int index = 0; index < found.rows; ++index) {
        const LabelledPixel& pixel = labelled_.pixels[index];
        if (pixel.scored) tally.push_back({pixel.label, float(found(index, plan)), pixel.weight});
      }
      model_.validation_.push_back({plans[plan], meanIouOf(tally).value_or(0)});
      best = std::max(best, model_.validation_.back().meanIou);
    }
    return best;
  }

  Segmenter model_;
  CodeSettings settings_;
  std::uint64_t seed_;
  LabelledPatches labelled_;
  TextureCodes codes_;
  PatchFeatures features_;
  std::optional<TextureExamples> textures_;
};

Segmenter Segmenter::train(const Experiment& experiment, const Corpus& corpus, const Job& job,
                           const std::optional<SegmentPlan>& plan) {
  const SerialBlas serial;
  requireTrainable(experiment, corpus, TaskKind::Segment);
  const TrainingSet training(corpus, corpus.learnableSamples(), experiment.seed);
  return SegmentTrainer(experiment, training, job).train(plan, job.part(0.1, 1));
}

}  // namespace lbpw
