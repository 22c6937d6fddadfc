
#include "core/base/json_arrays.hpp"
#include "core/base/random.hpp"
#include "core/features/methods/ellipses.hpp"
#include "core/features/pooled_descriptor.hpp"
#include "core/select/pixel_pool.hpp"
#include "core/select/rbm.hpp"

namespace lbpw {
namespace {

constexpr int kMostGibbsSamples = 1000;
constexpr int kMostRbmPatterns = 1 << 25;

/// The noise of one Gibbs sample depends on the model's seed and the pixel's position alone.
std::uint64_t gibbsKey(std::uint64_t seed, int x, int y, int sample) {
  static_assert(kMostGibbsSamples <= 1 << 10);
  return scramble(seed + (std::uint64_t(y) << 37) + (std::uint64_t(x) << 10) + sample);
}

DescriptorPtr rbmLbpDescriptor(const Arguments& arguments, const RbmSummary& rbm, std::uint64_t seed) {
  requireConsistent(int(rbm.hiddenBiases.size()) == arguments.integer("hidden"));
  const EllipseEncoder encoder(rbm.sampling);
  const HiddenLayer layer(rbm.weights, rbm.hiddenBiases, rbm.sampling.points * rbm.sampling.ellipses);
  const bool mostProbable = arguments.isOn("most-probable");
  const int samples = arguments.integer("s");
  const auto count = [=](Tile& tile, std::span<CodeTally> histograms) {
    const std::vector<VisibleState> visible = encoder.visibleIn(tile);
    const cv::Rect centres = tile.centres();
    std::vector<std::uint32_t> states(centres.width * samples);
    auto next = visible.begin();
    for (int y = centres.y; y < centres.br().y; ++y) {
      auto state = states.begin();
      for (int x = centres.x; x < centres.br().x; ++x, ++next) {
        if (!tile.counts(x, y)) continue;
        const HiddenLayer::Inputs inputs = layer.inputs(*next);
        for (int sample = 0; sample < samples; ++sample) {
          *state++ =
              mostProbable ? layer.mostProbableState(inputs) : layer.sampledState(inputs, gibbsKey(seed, x, y, sample));
        }
      }
      histograms[0].add({states.begin(), state});
    }
  };
  const HistogramPass pass = tilePass(marginOf(encoder.rings()), {1U << rbm.hiddenBiases.size()}, count);
  const nlohmann::json saved{{"weights", rbm.weights},
                             {"hidden_biases", rbm.hiddenBiases},
                             {"reconstruction_errors", rbm.reconstructionErrors},
                             {"seed", seed}};
  return std::make_shared<PooledDescriptor>(arguments, std::vector{pass}, saved, LearnedSummary{.rbm = rbm});
}

DescriptorPtr restoreRbmLbp(const Arguments& arguments, const nlohmann::json& saved) {
  return rbmLbpDescriptor(arguments,
                          {ellipseSamplingOf(arguments), saved.at("reconstruction_errors"), arguments.integer("epochs"),
                           saved.at("weights"), saved.at("hidden_biases")},
                          saved.at("seed"));
}

Fitted fitRbmLbp(const Arguments& arguments, const TrainingSet& training, const Job& job) {
  const EllipseSampling sampling = ellipseSamplingOf(arguments);
  const EllipseEncoder encoder(sampling);
  const std::size_t perImage = std::min(arguments.integer("patterns"), kMostRbmPatterns / (training.size() + 1) + 1);
  std::vector<VisibleState> patterns(perImage * training.size());
  drawCentres(training, layoutOf(arguments), marginOf(encoder.rings()).radius, perImage,
              job.part(0, 0.1, "Drawing patterns"), [&](std::size_t draw, const Picture& picture, cv::Point centre) {
                patterns[draw] = encoder.visibleAt(picture, centre);
              });

  const RbmSettings settings{.visible = sampling.points * sampling.ellipses,
                             .hidden = arguments.integer("hidden"),
                             .epochs = arguments.integer("epochs"),
                             .batch = arguments.integer("batch"),
                             .rate = arguments.real("rate"),
                             .momentum = arguments.real("momentum"),
                             .decay = arguments.real("decay")};
  const auto [rbm, errors] =
      trainRbm(std::move(patterns), settings, deriveSeed(training.seed(), "rbm"), job.part(0.1, 1, "Training the RBM"));
  return {rbmLbpDescriptor(arguments, {sampling, errors, settings.epochs, rbm.weights, rbm.hiddenBiases},
                           deriveSeed(training.seed(), "gibbs"))};
}

Needs rbmLbpNeeds(const Arguments& arguments, MediaKind kind) {
  if (arguments.isOn("most-probable") && arguments.integer("s") > 1) {
    throw Error("The most probable state takes no Gibbs samples; leave s at 1.");
  }
  const EllipseEncoder encoder(ellipseSamplingOf(arguments));
  const HistogramPass states{marginOf(encoder.rings()), {1U << arguments.integer("hidden")}};
  return pooledNeeds(arguments, kind, PooledDescriptor(arguments, {states}).margin());
}

std::vector<Parameter> rbmLbpParameters() {
  const RbmSettings paper;
  std::vector<Parameter> parameters = ellipseParameters();
  parameters.insert(
      parameters.end(),
      {Parameter::integer("hidden", "Hidden units", paper.hidden, 1, kMostHiddenUnits,
                          "The histogram has a bin for each of their 2^hidden states."),
       encodingParameter(),
       Parameter::integer("s", "Gibbs samples", 1, 1, kMostGibbsSamples, "Hidden states drawn at each pixel."),
       Parameter::toggle("most-probable", "Most probable state", false,
                         "Counts each pixel's most probable hidden state and draws none."),
       Parameter::integer("patterns", "Patterns per image", 500, 1, 100'000,
                          "Drawn from each training image to train the RBM."),
       Parameter::integer("epochs", "Epochs", paper.epochs, 1, 1000, "Passes over the training patterns."),
       Parameter::integer("batch", "Batch size", paper.batch, 1, 10'000, "Patterns behind each update."),
       Parameter::real("rate", "Learning rate", paper.rate, 1e-6, 10, "The size of a step along the gradient."),
       Parameter::real("momentum", "Momentum", paper.momentum, 0, 0.999, "The share of an update that carries over."),
       Parameter::real("decay", "Weight decay", paper.decay, 0, 0.1, "Pulls the weights towards zero.")});
  return withPooling(parameters);
}

}  // namespace

Method rbmLbpMethod() {
  return {
      .name = "rbm-lbp",
      .title = "RBM-LBP",
      .summary = "The patterns of several ellipses, encoded together by a restricted Boltzmann machine (Liang et al.).",
      .family = Method::Family::RotationInvariant,
      .effort = 10,
      .parameters = rbmLbpParameters(),
      .needs = rbmLbpNeeds,
      .fit = fitRbmLbp,
      .restore = restoreRbmLbp};
}

}  // namespace lbpw
