#include <atomic>

#include "core/base/json_arrays.hpp"
#include "core/base/random.hpp"
#include "core/features/pooled_descriptor.hpp"
#include "core/pattern/code_map.hpp"
#include "core/select/codebook.hpp"
#include "core/select/pixel_pool.hpp"

namespace lbpw {
namespace {

const Neighbourhood kDisc5{2, 0};
constexpr std::array kLqpHalves{BitRule::Above, BitRule::Below};
constexpr int kLqpTrainingCodes = 400'000;
constexpr int kMostLqpCodesPerImage = 10'000;

/// The words of the upper and of the lower code.
using LqpWords = std::array<std::vector<Word>, kLqpHalves.size()>;

/// The word of each of the 2²⁴ codes. An entry is searched for when its code first occurs; few ever do.
class WordTable {
 public:
  explicit WordTable(const std::vector<Word>& words) : codebook_(words), entries_(1U << kWordBits) {}

  void apply(std::span<std::uint32_t> codes) {
    // Reading all entries before acting on any lets their cache misses overlap.
    std::vector<std::uint8_t> found(codes.size());
    std::ranges::transform(codes, found.begin(),
                           [&](std::uint32_t code) { return entries_[code].load(std::memory_order_relaxed); });
    for (std::size_t at = 0; at < codes.size(); ++at) codes[at] = (found[at] != 0 ? found[at] : search(codes[at])) - 1;
  }

 private:
  std::uint8_t search(std::uint32_t code) {
    const std::uint8_t entry = codebook_.nearest(code).word + 1;
    entries_[code].store(entry, std::memory_order_relaxed);
    return entry;
  }

  Codebook codebook_;
  /// The word plus one, or 0. Threads that race for an entry store the same value.
  std::vector<std::atomic<std::uint8_t>> entries_;
};

std::array<BitTests, 2> discTests(const Arguments& arguments) {
  const Ring disc = ringOf(kDisc5.candidates());
  const double threshold = arguments.real("threshold");
  return {testsOn(disc, kLqpHalves[0], threshold), testsOn(disc, kLqpHalves[1], threshold)};
}

DescriptorPtr lqpDescriptor(const Arguments& arguments, const LqpWords& words) {
  const std::uint32_t bins = arguments.integer("words");
  std::vector<std::shared_ptr<WordTable>> tables;
  for (const std::vector<Word>& half : words) {
    requireConsistent(!half.empty() && half.size() <= bins);
    tables.push_back(std::make_shared<WordTable>(half));
  }
  const auto tests = discTests(arguments);
  const auto count = [=](Tile& tile, std::span<CodeTally> histograms) {
    for (std::size_t half = 0; half < kLqpHalves.size(); ++half) {
      std::vector<std::uint32_t> codes = tile.codes(tests[half]);
      tables[half]->apply(codes);
      tile.addTo(histograms[half], std::move(codes));
    }
  };
  return std::make_shared<PooledDescriptor>(arguments, std::vector{tilePass(kDisc5, {bins, bins}, count)},
                                            nlohmann::json::array({packArray(words[0]), packArray(words[1])}));
}

Fitted fitLqp(const Arguments& arguments, const TrainingSet& training, const Job& job) {
  const auto tests = discTests(arguments);
  const std::size_t perImage = std::min(kLqpTrainingCodes / (training.size() + 1) + 1, kMostLqpCodesPerImage);
  std::vector codes(kLqpHalves.size(), std::vector<std::uint32_t>(perImage * training.size()));
  drawCentres(training, layoutOf(arguments), kDisc5.radius, perImage, job.part(0, 0.2, "Drawing codes"),
              [&](std::size_t draw, const Picture& picture, cv::Point centre) {
                for (std::size_t half = 0; half < kLqpHalves.size(); ++half) {
                  codes[half][draw] = codeAt(picture, centre, tests[half]);
                }
              });

  const Job clustering = job.part(0.2, 1, "Learning the codebooks");
  LqpWords words;
  for (std::size_t half = 0; half < words.size(); ++half) {
    words[half] = learnCodebook(codes[half], arguments.integer("words"), deriveSeed(training.seed(), "lqp", half),
                                clustering.step(half, words.size()))
                      .words();
  }
  return {lqpDescriptor(arguments, words)};
}

}  // namespace

Method lqpMethod() {
  return {.name = "lqp",
          .title = "LQP",
          .summary = "Ternary codes of all 24 neighbours in 5×5, quantised by a k-means codebook (Hussain and Triggs).",
          .parameters = withPooling({Parameter::integer("words", "Words", 150, 2, kMostWords,
                                                        "In the codebook of each of the two ternary codes."),
                                     thresholdParameter()}),
          .needs = [](const Arguments& arguments, MediaKind kind) { return pooledNeeds(arguments, kind, kDisc5); },
          .fit = fitLqp,
          .restore =
              [](const Arguments& arguments, const nlohmann::json& saved) {
                return lqpDescriptor(arguments, {unpackArray<Word>(saved.at(0)), unpackArray<Word>(saved.at(1))});
              }};
}

}  // namespace lbpw
