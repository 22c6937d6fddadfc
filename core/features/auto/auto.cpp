
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/auto/bank.hpp"
#include "core/features/auto/camera.hpp"
#include "core/features/auto/candidates.hpp"
#include "core/features/auto/network_part.hpp"
#include "core/learners/ridge.hpp"

namespace lbpw {
namespace {

constexpr int kMostAugmentations = 840;
/// So many are made even of the largest samples.
constexpr int kLeastAugmentations = 40;

/// The bank's members before the camera is considered: the textures that were kept, then the lighting.
struct Draft {
  std::vector<Bank::Member> members;
  std::vector<std::size_t> candidates;  ///< Behind each member.
  std::size_t textures = 0;
  Matrix rows;  ///< Their features of the samples that chose them, then of any turned augmentations.
};

Draft draftOf(const std::vector<Candidate>& candidates, const TextureChoice& choice) {
  const CandidateFeatures& chosen = *choice.described;
  Draft draft;
  Eigen::Index columns = 0;
  for (std::size_t part = 0; part < candidates.size(); ++part) {
    const double share = choice.parts[part].weight;
    if (share == 0 && candidates[part].lighting.empty()) continue;
    draft.members.push_back(
        {candidates[part].part, chosen.means[part], share > 0 ? float(std::sqrt(share / chosen.spreads[part])) : 1});
    draft.candidates.push_back(part);
    draft.textures += share > 0 ? 1 : 0;
    columns += chosen.means[part].size();
  }
  draft.rows.resize(choice.augment ? Eigen::Index(chosen.problem.labels.size()) : chosen.problem.samples, columns);
  for (std::size_t member = 0, first = 0; member < draft.members.size(); ++member) {
    const Matrix& features = chosen.features[draft.candidates[member]];
    draft.rows.middleCols(Eigen::Index(first), features.cols()) =
        features.topRows(draft.rows.rows()) * draft.members[member].scale;
    first += features.cols();
  }
  return draft;
}

/// The places in `samples` of those to augment: each twice if there is room, once blurred and once noisy. Every fifth
/// is spared, to show `Familiarity` how far new samples will lie.
std::vector<int> rowsToAugment(const TrainingSet& training, std::span<const int> samples) {
  std::vector<int> byClass = indicesBelow(samples.size());
  std::ranges::stable_sort(byClass, {}, [&](int place) { return training.label(samples[place]); });
  const std::vector<int> sources =
      valuesAt(byClass, indicesWhere(byClass.size(), [](int turn) { return turn % 5 != 4; }));
  const double pixelsEach = pixelsOf(training) / training.size();
  const int affordable =
      int(std::clamp<double>(kMostAugmentedPixels / pixelsEach, kLeastAugmentations, kMostAugmentations));
  const int count = std::min(2 * int(sources.size()), affordable);
  return mapped(indicesBelow(count), [&](std::size_t view) { return sources[view * sources.size() / count]; });
}

CameraProblem cameraProblemOf(const Draft& draft, const TextureChoice& choice, const TrainingSet& training,
                              std::span<const int> samples, bool augment, const Job& job) {
  const WeightingProblem& chosen = choice.described->problem;
  CameraProblem problem{.sources = augment ? rowsToAugment(training, samples) : std::vector<int>{},
                        .labels = {chosen.labels.begin(), chosen.labels.begin() + chosen.samples},
                        .folds = {chosen.folds.begin(), chosen.folds.begin() + chosen.samples},
                        .classCount = chosen.classCount,
                        .gamma = choice.weighting.gamma,
                        .ridge = choice.weighting.ridge,
                        .values = chosen.values};
  for (std::size_t member = 0; member < draft.members.size(); ++member) {
    const int columns = int(draft.members[member].mean.size());
    if (member < draft.textures) {
      problem.textureColumns += columns;
    } else {
      problem.lightingColumns.push_back(columns);
    }
  }
  problem.rows.resize(chosen.samples + std::ssize(problem.sources), draft.rows.cols());
  problem.rows.topRows(chosen.samples) = draft.rows.topRows(chosen.samples);
  const Bank bank({.members = draft.members, .invariance = choice.described->invariance});
  parallelFor(problem.sources.size(), job, [&](std::size_t view) {
    const Media media = throughAnotherCamera(training.media(samples[problem.sources[view]], job), int(view),
                                             deriveSeed(training.seed(), "camera", view));
    std::ranges::copy(bank.describe(media, job).values, problem.rows.row(chosen.samples + Eigen::Index(view)).data());
  });
  return problem;
}

/// Turns features of the draft into those of the finished bank.
Matrix finishedRows(Matrix rows, const CameraProblem& problem, const CameraChoice& camera, const Matrix& nuisance) {
  rows.leftCols(problem.textureColumns) *= camera.textureScale;
  for (int part = 0, first = problem.textureColumns; part < int(camera.lighting.size());
       first += problem.lightingColumns[part++])
    rows.middleCols(first, problem.lightingColumns[part]) *= camera.lighting[part].scale;
  removeNuisance(nuisance, rows);
  return rows;
}

/// The rows of the other camera's augmentations, with their samples' lighting where the classes depend on it.
Matrix augmentedRows(const CameraProblem& problem, const CameraChoice& camera) {
  Matrix rows = problem.rows.bottomRows(std::ssize(problem.sources));
  for (int part = 0, first = problem.textureColumns; part < int(camera.lighting.size());
       first += problem.lightingColumns[part++]) {
    const auto columns = Eigen::seqN(first, problem.lightingColumns[part]);
    if (camera.lighting[part].exact) rows(Eigen::all, columns) = problem.rows(problem.sources, columns);
  }
  return rows;
}

Bank::Contents bankContentsOf(const std::vector<Candidate>& candidates, const Draft& draft, const TextureChoice& choice,
                              const CameraChoice& camera) {
  Bank::Contents bank{
      .members = draft.members, .invariance = choice.described->invariance, .nuisance = camera.nuisance};
  bank.learned = {choice.parts, camera.accuracy.value_or(0), camera.accuracy.has_value()};
  std::vector<std::string>& dependsOn = bank.learned.dependsOn.emplace();
  if (bank.invariance == Invariance::None) dependsOn.emplace_back("orientation");
  double textureShare = 1;
  for (std::size_t member = draft.textures; member < draft.members.size(); ++member) {
    const auto& [share, scale, exact, accuracyAlone] = camera.lighting[member - draft.textures];
    bank.members[member].scale = scale;
    BankPart& part = bank.learned.parts[draft.candidates[member]];
    part = {
        .name = part.name, .pooling = exact ? "exactly" : "roughly", .weight = share, .accuracyAlone = accuracyAlone};
    textureShare -= share;
    // With a large share even the rough measure decides.
    if (exact || share > 1.0 / 3) dependsOn.push_back(candidates[draft.candidates[member]].lighting);
  }
  if (!camera.augment) dependsOn.insert(dependsOn.end(), {"sharpness", "noise"});
  for (std::size_t member = 0; member < draft.textures; ++member) {
    bank.members[member].scale *= camera.textureScale;
    bank.learned.parts[draft.candidates[member]].weight *= textureShare;
  }
  return bank;
}

/// Notes what a step is in each part. A layer is shrunk within its sections only.
void noteVoxels(std::vector<BankPart>& parts, const VoxelGrid& grid) {
  for (BankPart& part : parts) {
    for (const int shrink : {1, 2, 4, 8, 16}) {
      const Spacing steps = spacingIn(grid.spacing.sides().mul(cv::Vec3d(shrink, shrink, 1)), grid.spacing.unit);
      if (part.name.ends_with(Layer{.shrink = shrink}.name())) part.neighbourhood.voxels = {steps, grid.axes};
    }
  }
}

Fitted fitBank(const Arguments& arguments, const TrainingSet& training, const Job& whole) {
  const SerialBlas serial;
  std::optional<FrozenNetwork> network;
  if (!arguments.textOrEmpty("network").empty()) network.emplace(arguments, "network");
  const Job job = whole.part(0, network ? 0.3 : 1);
  const std::string orientation = arguments.text("orientation");
  const PartKinds kinds{arguments.isOn("histograms"), arguments.isOn("cells"), orientation != "any",
                        arguments.isOn("colour")};
  const std::vector<Candidate> candidates = learnCandidates(training, kinds, job.part(0, 0.06));
  // A number may well be a size, a sharpness or an exposure, so an augmentation would not keep it.
  const bool numeric = !training.values().empty();
  const bool turn = !numeric && arguments.isOn("copies") && orientation != "upright";
  const CandidateSets sets = describeCandidates(candidates, training, turn, job.part(0.06, 0.55));
  if (std::ranges::max(sets.upright.spreads) <= kLeastSpread)
    throw Error("The training samples all look the same to auto, so it has nothing to learn.");
  const TextureChoice choice = chooseTextures(candidates, sets, orientation, job.part(0.55, 0.67));

  const Draft draft = draftOf(candidates, choice);
  const std::span samples = std::span(sets.samples).first(choice.described->problem.samples);
  const std::string cameraIs = arguments.text("camera");
  const CameraProblem problem = cameraProblemOf(
      draft, choice, training, samples, numeric ? cameraIs == "any" : cameraIs != "fixed", job.part(0.67, 0.92));
  const CameraChoice camera = chooseCamera(problem, cameraIs != "any", job.part(0.92, 1));
  Bank::Contents bank = bankContentsOf(candidates, draft, choice, camera);
  if (const auto grid = training.grid()) noteVoxels(bank.learned.parts, *grid);
  if (bank.nuisance.size() > 0) roundToSteps(bank.nuisance, bank.nuisanceSteps = roundingSteps(bank.nuisance));

  Fitted fitted{.trainingFeatures = std::vector<FeatureVector>(training.size())};
  const auto handOver = [&](const Matrix& rows, const std::vector<int>& ofSamples, std::size_t originals) {
    const Matrix finished = finishedRows(rows, problem, camera, bank.nuisance);
    for (std::size_t row = 0; row < std::size_t(finished.rows()); ++row) {
      if (row >= originals) fitted.augmentedSamples.push_back(ofSamples[row]);
      FeatureVector& features =
          row < originals ? fitted.trainingFeatures[ofSamples[row]] : fitted.trainingFeatures.emplace_back();
      const float* values = finished.row(Eigen::Index(row)).data();
      features.values.assign(values, values + finished.cols());
    }
  };
  handOver(draft.rows, sets.samples, samples.size());
  if (camera.augment) handOver(augmentedRows(problem, camera), valuesAt(sets.samples, problem.sources), 0);

  bank.classifier = {.kind = ClassifierKind::RbfSvm, .gamma = problem.gamma};
  if (int(fitted.trainingFeatures.size()) <= kMostRidgeSamples)
    bank.classifier = {.kind = ClassifierKind::KernelRidge, .cost = 1 / problem.ridge, .gamma = problem.gamma};
  bank.learned.numeric = numeric;
  if (numeric) bank.classifier = {.kind = ClassifierKind::KernelRidge, .cost = kRegressionCost};
  fitted.descriptor = std::make_shared<Bank>(std::move(bank));
  if (!network) return fitted;
  const int turned = int(draft.rows.rows()) - int(samples.size());
  return withNetworkPart(std::move(fitted), turned, std::move(*network), training, whole.part(0.3, 1));
}

}  // namespace

Method autoMethod() {
  Method method{
      .name = "auto",
      .title = "Auto",
      .summary =
          "A bank of learned structures at several sizes, with its own classifier, made up by validation inside the "
          "training set.",
      .family = Method::Family::Learned,
      .forClips = true,
      .choosesClassifier = true,
      .effort = 25,
      .parameters = {Parameter::choice(
                         "orientation", "Orientation", {"learn", "any", "upright"},
                         "Whether a turned or mirrored sample is of the same class (any) or not (upright)."),
                     Parameter::choice("camera", "Camera", {"learn", "any", "fixed"},
                                       "Whether a sample is of the same class under another exposure, colour cast, "
                                       "focus or noise (any) or need not be (fixed)."),
                     Parameter::toggle("colour", "Use colour", true, "Colour, or each band of images with several."),
                     Parameter::toggle("copies", "Augmentations", true,
                                       "A small training set is enlarged with turned and rescaled images."),
                     Parameter::toggle("histograms", "Learned histograms", true,
                                       "Whole-sample histograms of learned structures."),
                     Parameter::toggle("cells", "Pooled cells", true, "Second moments of small cells' histograms.")},
      .needs =
          [](const Arguments& arguments, MediaKind kind) {
            if (!arguments.isOn("histograms") && !arguments.isOn("cells"))
              throw Error("It needs histograms, cells or both.");
            FrozenNetwork::check(arguments);
            if (kind == MediaKind::Clip && !arguments.textOrEmpty("network").empty())
              throw Error("A network describes images, and these samples are clips or volumes.");
            return Needs{{kLeastLayerSide, kLeastLayerSide, kind == MediaKind::Clip ? 3 : 1},
                         arguments.isOn("colour") && kind == MediaKind::Image,
                         true};
          },
      .fit = fitBank,
      .restore =
          [](const Arguments&, const nlohmann::json& saved) {
            return saved.contains("network") ? restoreWithNetworkPart(saved) : Bank::restore(saved);
          }};
  std::ranges::copy(FrozenNetwork::parameters("network", "A pretrained network, as an ONNX file, to be one more part."),
                    std::back_inserter(method.parameters));
  return method;
}

}  // namespace lbpw
