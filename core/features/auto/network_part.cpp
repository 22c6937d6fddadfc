#include "core/features/auto/network_part.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/parallel.hpp"
#include "core/features/auto/bank.hpp"
#include "core/features/auto/kernel_weights.hpp"
#include "core/features/network/network_descriptor.hpp"
#include "core/image/bands.hpp"

namespace lbpw {
namespace {

/// More samples show their own variety, and a second pass through the network would not repay its time.
constexpr int kMostTurnedForNetwork = 400;

class BankWithNetwork : public Descriptor {
 public:
  BankWithNetwork(DescriptorPtr bank, NetworkDescriptor network, double share, LearnedSummary learned)
      : bank_(std::move(bank)), network_(std::move(network)), share_(share), learned_(std::move(learned)) {
    requireConsistent(share >= 0 && share <= 1);
  }

  FeatureVector joined(FeatureVector ofBank, const RowVector& ofNetwork) const {
    for (float& value : ofBank.values) value *= float(std::sqrt(1 - share_));
    for (const float value : ofNetwork) ofBank.values.push_back(value * float(std::sqrt(share_)));
    return ofBank;
  }

  std::vector<FeatureBlock> blocks() const override {
    std::vector<FeatureBlock> all = bank_->blocks();
    all.push_back(network_.blocks().front());
    return all;
  }
  FeatureVector describe(const Media& media, const Job& job) const override {
    return joined(bank_->describe(media, job), network_.featuresOf(media.still()));
  }
  nlohmann::json save() const override {
    nlohmann::json saved = network_.save();
    saved.update({{"bank", bank_->save()}, {"network_share", share_}, {"insight", learned_}});
    return saved;
  }
  LearnedSummary learned() const override { return learned_; }
  std::optional<ClassifierSettings> classifier() const override { return bank_->classifier(); }

 private:
  DescriptorPtr bank_;
  NetworkDescriptor network_;
  double share_;
  LearnedSummary learned_;
};

/// The middle of the image, turned by three eighths. It is the same in every fold, and so is described once.
Picture turnedForNetwork(const Picture& image) {
  constexpr int kLongestTurnedSide = 32000;  // OpenCV warps with 16-bit coordinates.
  const int side = std::min({image.shape().width, image.shape().height, kLongestTurnedSide});
  const cv::Rect square((image.shape().width - side) / 2, (image.shape().height - side) / 2, side, side);
  const cv::Mat turn = cv::getRotationMatrix2D(cv::Point2f(square.size()) / 2, 135, std::numbers::sqrt2);
  const auto warp = [&](const cv::Mat& pixels) {
    cv::Mat turned;
    cv::warpAffine(pixels(square), turned, turn, square.size(), cv::INTER_CUBIC, cv::BORDER_REFLECT);
    return turned;
  };
  Picture view{{warp(image.frames.front())}, {}, image.black, image.step};
  if (!image.bands.empty()) view.bands = filterBands(image.bands, warp);
  if (!image.mask.empty()) view.mask = warp(image.mask) == 255;
  return view.mask.empty() || cv::countNonZero(view.mask) > 0 ? view : image;
}

}  // namespace

Fitted withNetworkPart(Fitted bank, int turned, FrozenNetwork network, const TrainingSet& training, const Job& job) {
  std::vector<FeatureVector>& features = bank.trainingFeatures;
  const std::vector<int> samples =
      indicesWhere(training.size(), [&](int sample) { return !features[sample].values.empty(); });
  const int count = int(samples.size());
  const int views = turned > 0 && count <= kMostTurnedForNetwork ? count : 0;
  const double described = 0.9 * count / (count + views);
  const auto learned = NetworkDescriptor::learn(std::move(network), training, samples, job.part(0, described));
  const NetworkDescriptor& descriptor = learned.first;

  // The rows are the samples and then the augmentations, to which the network gives their samples' features.
  std::vector<int> places = samples;
  std::vector<int> sources = samples;
  for (const int sample : bank.augmentedSamples) {
    places.push_back(training.size() + int(places.size()) - count);
    sources.push_back(sample);
  }
  const auto rowOf = [&](int sample) { return int(std::ranges::lower_bound(samples, sample) - samples.begin()); };
  Matrix ofNetwork = learned.second(mapped(sources, rowOf), Eigen::all);

  const int rows = std::ssize(sources) <= kMostChoosingRows ? int(sources.size()) : count + views;
  Matrix ofBank(rows, features[samples.front()].values.size());
  for (int row = 0; row < rows; ++row) std::ranges::copy(features[places[row]].values, ofBank.row(row).data());
  WeightingProblem problem = weightingProblemOf(training, {sources.begin(), sources.begin() + rows}, count);
  problem.distances = {distancesAmong(ofBank, 1, job), distancesAmong(ofNetwork.topRows(rows), 1, job)};
  const ClassifierSettings rule = bank.descriptor->classifier().value_or(ClassifierSettings());
  const auto validatedAt = [&](double share) {
    KernelWeights weighting{{1 - share, share}};
    if (rule.gamma && rule.kind == ClassifierKind::KernelRidge)
      weighting = {weighting.weights, *rule.gamma, 1 / rule.cost};
    return validated(problem, weighting, true, job.quiet());
  };

  // As in the bank, turned views stay unless they do harm: upright samples cannot show all that they are good for.
  if (views > 0) {
    const KernelWeights without = validatedAt(1);
    Matrix withViews = ofNetwork;
    parallelFor(views, job.part(described, 0.9), [&](std::size_t view) {
      withViews.row(count + Eigen::Index(view)) =
          descriptor.featuresOf(turnedForNetwork(training.picture(sources[count + view])));
    });
    Matrix earlier = std::exchange(problem.distances[1], distancesAmong(withViews.topRows(rows), 1, job));
    constexpr double kLeadToDropViews = 0.005;
    if (beats(without.merits, validatedAt(1).merits, 1, kLeadToDropViews)) {
      problem.distances[1] = std::move(earlier);
    } else {
      ofNetwork = std::move(withViews);
    }
  }

  const std::vector<double> shares{0, 0.15, 0.3, 0.5, 0.7, 0.85, 1};
  std::vector<KernelWeights> tried(shares.size());
  parallelFor(shares.size(), job.part(0.9, 1), [&](std::size_t index) { tried[index] = validatedAt(shares[index]); });
  // The bank was learned and tuned on these very samples, so it validates too well where they are few. That is no
  // reason to lean on a network that clearly trails it.
  constexpr double kSamplesOfOptimism = 2;
  if (const double optimism = kSamplesOfOptimism / count;
      meanMerit(tried.back()) + optimism >= meanMerit(tried.front())) {
    for (std::size_t index = 0; index < shares.size(); ++index) {
      for (double& merit : tried[index].merits) merit -= (1 - shares[index]) * optimism;
    }
  }
  const double share = likeliestOf(shares, tried, 0.7);

  BankSummary summary = bank.descriptor->learned().bank.value_or(BankSummary());
  for (BankPart& part : summary.parts) part.weight *= 1 - share;
  summary.parts.push_back({.name = "Network " + descriptor.network().path().filename().string(),
                           .pooling = "layers",
                           .weight = share,
                           .accuracyAlone = tried.back().accuracy.value_or(0)});
  summary.validationAccuracy = validatedAt(share).accuracy.value_or(0);
  const auto both =
      std::make_shared<BankWithNetwork>(bank.descriptor, descriptor, share, LearnedSummary{.bank = summary});
  for (int row = 0; row < std::ssize(places); ++row)
    features[places[row]] = both->joined(std::move(features[places[row]]), ofNetwork.row(row));
  bank.descriptor = both;
  return bank;
}

DescriptorPtr restoreWithNetworkPart(const nlohmann::json& saved) {
  return std::make_shared<BankWithNetwork>(Bank::restore(saved.at("bank")), NetworkDescriptor::restore(saved),
                                           saved.at("network_share"), saved.at("insight").get<LearnedSummary>());
}

}  // namespace lbpw
