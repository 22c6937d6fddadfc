#include "core/features/auto/camera.hpp"

#include <array>
#include <opencv2/imgproc.hpp>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/auto/layers.hpp"
#include "core/image/bands.hpp"

namespace lbpw {
namespace {

struct OtherCamera {
  double blur = 0;   ///< σ in pixels.
  double noise = 0;  ///< σ in levels.
  double gamma = 1;
  double gain = 1;
  std::uint64_t seed = 0;

  /// One band, at its own depth, so that bright pixels clip and dark ones lose levels as they would.
  cv::Mat take(const Picture& picture, const cv::Mat& band, double tint, std::uint64_t number) const {
    cv::Mat levels = toLevels(picture, band);
    if (blur > 0) cv::GaussianBlur(levels, levels, {}, blur);
    cv::pow(cv::max(levels / 255, 1e-6), gamma, levels);
    levels *= 255 * gain * tint;
    if (noise > 0) {
      // Noise stronger than a faint texture would leave nothing of it.
      cv::Scalar mean;
      cv::Scalar deviation;
      cv::meanStdDev(levels, mean, deviation, picture.mask);
      cv::Mat grain(levels.size(), CV_32F);
      cv::RNG(deriveSeed(seed, "noise", number)).fill(grain, cv::RNG::NORMAL, 0, std::min(noise, 1.5 * deviation[0]));
      levels += grain;
    }
    levels.convertTo(levels, band.depth(), picture.step, picture.black);
    return levels;
  }

  Picture take(Picture picture, int firstFrame) const {
    if (picture.bands.empty()) {
      for (cv::Mat& frame : picture.frames) frame = take(picture, frame, 1, firstFrame++);
      return picture;
    }
    const auto greyError = [&](bool colour) {
      return cv::norm(greyPicture(picture.bands, colour).frames.front(), picture.frames.front(), cv::NORM_L1);
    };
    const bool colour = picture.bands.channels() == 3 && greyError(true) <= greyError(false);
    std::vector<cv::Mat> bands;
    cv::split(picture.bands, bands);
    Random random(seed);
    for (std::size_t band = 0; band < bands.size(); ++band)
      bands[band] = take(picture, bands[band], std::exp(0.18 * (2 * random.uniform() - 1)), band);
    cv::Mat merged;
    cv::merge(bands, merged);
    picture.frames = greyPicture(merged, colour).frames;
    picture.bands = merged;
    return picture;
  }
};

constexpr int kNuisanceDirections = 96;
/// A direction is shrunk by 1/√(1 + this · the augmentations' variance along it), where samples lie 1 apart.
constexpr float kNuisanceStrength = 2000;

/// Lighting that is the same in all training samples need not be in new ones, so its distances are measured against
/// those of a varied set, not against its own.
constexpr double kVariedLighting = 0.7;
constexpr double kUsualLightingWeight = 0.06;
/// The bank depends on the camera only where that gains this many standard errors and this much accuracy.
constexpr double kErrorsToDependOnCamera = 2;
constexpr double kLeadToDependOnCamera = 0.04;

/// Nuisance attribute projection (Solomonoff et al., 2005), softened: the augmentations' differences from their samples
/// are whitened along their principal directions.
Matrix nuisanceOf(const CameraProblem& problem, const Job& job) {
  const auto count = Eigen::Index(problem.sources.size());
  if (count == 0 || problem.textureColumns == 0) return {};
  const auto textures = problem.rows.leftCols(problem.textureColumns);
  Matrix changes = textures.bottomRows(count);
  for (Eigen::Index row = 0; row < count; ++row) changes.row(row) -= textures.row(problem.sources[row]);
  const Eigenpairs pairs =
      leadingEigenpairs(productsAmong(changes, job.quiet()), std::min(kNuisanceDirections, int(count)));
  const Eigen::ArrayXf sums = pairs.values.transpose().cwiseMax(1e-6F);
  const Eigen::ArrayXf removed = 1 - (1 + kNuisanceStrength / float(count) * sums).rsqrt();
  const Matrix directions = pairs.vectors.transpose() * changes;
  return (removed / sums).sqrt().matrix().asDiagonal() * directions;
}

/// The textures and each kind of lighting as the parts of one kernel, with how that does on validation.
struct CameraOption {
  WeightingProblem weighting;
  std::vector<double> units;  ///< What each part's squared distances were divided by.
  std::vector<bool> exact;    ///< Of each part.
  KernelWeights weights;
};

struct CameraOptions {
  const CameraProblem& problem;
  Job job;

  /// Not yet validated. Without `augment` it has no rows for them.
  CameraOption start(const Matrix& nuisance, bool augment) const {
    const std::size_t parts = 1 + problem.lightingColumns.size();
    CameraOption option{{.distances = std::vector<Matrix>(parts),
                         .labels = problem.labels,
                         .folds = problem.folds,
                         .samples = int(problem.labels.size()),
                         .classCount = problem.classCount,
                         .values = problem.values},
                        std::vector(parts, kVariedLighting),
                        std::vector<bool>(parts),
                        {std::vector(parts, kUsualLightingWeight), problem.gamma, problem.ridge}};
    if (augment) option.weighting.ratedSources = problem.sources;
    for (const int sample : option.weighting.ratedSources) {
      option.weighting.labels.push_back(problem.labels[sample]);
      option.weighting.folds.push_back(problem.folds[sample]);
      if (!problem.values.empty()) option.weighting.values.push_back(problem.values[sample]);
    }
    Matrix textures = problem.rows.topLeftCorner(option.weighting.labels.size(), problem.textureColumns);
    removeNuisance(nuisance, textures);
    option.units[0] = std::max(kLeastSpread, spreadOf(textures));
    option.weighting.distances[0] = distancesAmong(textures, option.units[0], job);
    option.weights.weights[0] = problem.textureColumns > 0 ? 1 : 0;
    for (std::size_t part = 1; part < parts; ++part)
      option.weighting.distances[part] = distancesAmong(lightingRows(option, part), kVariedLighting, job);
    return option;
  }

  /// Lets the augmentations keep their samples' lighting, measured against its own spread; false if it has none.
  bool makeExact(CameraOption& option, std::size_t part) const {
    option.exact[part] = true;
    const Matrix rows = lightingRows(option, part);
    option.units[part] = spreadOf(rows);
    if (option.units[part] <= kLeastSpread) return false;
    option.weighting.distances[part] = distancesAmong(rows, option.units[part], job);
    return true;
  }

  /// Keeps the best of these weights for the part, if it clearly beats the present one.
  void tune(CameraOption& option, std::size_t part, const std::vector<double>& values) const {
    std::vector<KernelWeights> candidates(values.size(), option.weights);
    for (std::size_t index = 0; index < values.size(); ++index) candidates[index].weights[part] = values[index];
    option.weights = bestOf(option.weighting, option.weights, std::move(candidates), true, job);
  }

  Matrix lightingRows(const CameraOption& option, std::size_t part) const {
    const std::vector<int>& columns = problem.lightingColumns;
    const int first =
        std::accumulate(columns.begin(), columns.begin() + std::ptrdiff_t(part - 1), problem.textureColumns);
    std::vector<int> rows = indicesBelow(option.weighting.labels.size());
    if (option.exact[part]) std::ranges::copy(option.weighting.ratedSources, rows.begin() + option.weighting.samples);
    return problem.rows(rows, Eigen::seqN(first, columns[part - 1]));
  }
};

bool couldBeBeaten(const KernelWeights& holder) {
  return holder.accuracy && meanMerit(holder) < 1 - kLeadToDependOnCamera;
}

bool isWorthDependingOn(const KernelWeights& challenger, const KernelWeights& holder) {
  return beats(challenger.merits, holder.merits, kErrorsToDependOnCamera, kLeadToDependOnCamera);
}

}  // namespace

Media throughAnotherCamera(const Media& media, int number, std::uint64_t seed) {
  Random random(seed);
  const auto between = [&](double least, double most) { return least + (most - least) * random.uniform(); };
  OtherCamera camera{
      .gamma = std::exp(between(-0.3, 0.3)), .gain = std::exp(between(-0.36, 0.36)), .seed = random.next()};
  if (number % 2 == 0) {
    camera.blur = between(0.6, 1.3);
  } else {
    camera.noise = between(2, 7);
  }
  if (!media.still().frames.empty()) return Media(camera.take(media.still(), 0));
  return {media.shape(), [media, camera](int overlap, const Media::RunVisitor& visit) {
            media.forEachRun(overlap, [&](const Picture& run, int first) { visit(camera.take(run, first), first); });
          }};
}

Picture augmented(const Picture& image, int number, std::uint64_t seed) {
  constexpr std::array<std::pair<double, double>, 3> kScales{{{1, 1}, {0.7, 0.9}, {1.1, 1.4}}};
  constexpr int kLongestWarpedSide = 32000;  // OpenCV warps with 16-bit coordinates.
  Random random(seed);
  const auto [least, most] = kScales[number % kScales.size()];
  const double scale = least + (most - least) * random.uniform();
  const double degrees = 90 * random.uniform();
  const auto warp = [&](const cv::Mat& pixels) {
    cv::Mat source =
        pixels(cv::Rect(0, 0, std::min(pixels.cols, kLongestWarpedSide), std::min(pixels.rows, kLongestWarpedSide)));
    const cv::Size size(std::max(kLeastLayerSide, int(source.cols * std::min(scale, 1.0))),
                        std::max(kLeastLayerSide, int(source.rows * std::min(scale, 1.0))));
    if (size != source.size()) cv::resize(source, source, size, 0, 0, cv::INTER_AREA);
    cv::Mat turned;
    cv::warpAffine(source, turned, cv::getRotationMatrix2D(cv::Point2f(size / 2), degrees, std::max(scale, 1.0)), size,
                   cv::INTER_LINEAR, cv::BORDER_REFLECT);
    return turned;
  };
  Picture view{{warp(image.frames.front())}, {}, image.black, image.step};
  if (!image.bands.empty()) view.bands = filterBands(image.bands, warp);
  if (!image.mask.empty()) view.mask = warp(image.mask) == 255;
  return view;
}

void removeNuisance(const Matrix& nuisance, Eigen::Ref<Matrix> rows) {
  if (nuisance.size() == 0) return;
  constexpr std::size_t kRowsAtOnce = 128;
  parallelInBatches(rows.rows(), kRowsAtOnce, {}, [&](std::size_t first, std::size_t count) {
    auto textures = rows.block(Eigen::Index(first), 0, Eigen::Index(count), nuisance.cols());
    const Matrix along = textures * nuisance.transpose();
    textures.noalias() -= along * nuisance;
  });
}

CameraChoice chooseCamera(const CameraProblem& problem, bool mayDepend, const Job& job) {
  const CameraOptions options{problem, job.quiet()};
  CameraChoice choice{!problem.sources.empty(), nuisanceOf(problem, job)};
  CameraOption held = options.start(choice.nuisance, choice.augment);
  const std::size_t parts = held.units.size();
  held.weights = validated(held.weighting, held.weights, true, job.quiet());
  for (std::size_t part = 1; part < parts; ++part) options.tune(held, part, {0.25, 1});
  job.report(0.5);

  for (std::size_t part = 1; part < parts && mayDepend && couldBeBeaten(held.weights); ++part) {
    CameraOption exact = held;
    if (!options.makeExact(exact, part)) continue;
    exact.weights.weights[part] = 0.15;
    exact.weights = validated(exact.weighting, exact.weights, true, job.quiet());
    options.tune(exact, part, {3});
    if (choice.augment ? isWorthDependingOn(exact.weights, held.weights)
                       : beats(exact.weights.merits, held.weights.merits, 0))
      held = std::move(exact);
  }
  if (choice.augment && mayDepend && couldBeBeaten(held.weights)) {
    CameraOption plain = options.start({}, false);
    for (std::size_t part = 1; part < parts; ++part) {
      if (held.exact[part]) options.makeExact(plain, part);
    }
    plain.weights = validated(plain.weighting, held.weights, true, job.quiet());
    if (isWorthDependingOn(plain.weights, held.weights)) {
      held = std::move(plain);
      choice = {.augment = false};
    }
  }

  const std::vector<double>& weights = held.weights.weights;
  const double total = totalOf(weights);
  const auto scaleOf = [&](std::size_t part) { return float(std::sqrt(weights[part] / total / held.units[part])); };
  choice.textureScale = scaleOf(0);
  for (std::size_t part = 1; part < parts; ++part) {
    choice.lighting.push_back({weights[part] / total, scaleOf(part), held.exact[part],
                               validatedAlone(held.weighting, part, job.quiet()).accuracy.value_or(0)});
  }
  choice.accuracy = held.weights.accuracy;
  return choice;
}

}  // namespace lbpw
