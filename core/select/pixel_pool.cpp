#include "core/select/pixel_pool.hpp"

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/select/true_information.hpp"

namespace lbpw {
namespace {

std::vector<std::vector<int>> membersByLabel(const std::vector<int>& labels) {
  const int count = labels.empty() ? 0 : std::ranges::max(labels) + 1;
  return filtered(membersOfClasses(labels, count), std::not_fn(&std::vector<int>::empty));
}

PatternSpace asWholeSample(PatternSpace space) {
  space.layout = {};
  return space;
}

}  // namespace

PixelPool::PixelPool(const TrainingSet& training, const PatternSpace& space, const Job& job, std::size_t mostWords)
    : space_(space),
      classes_(membersByLabel(training.labels())),
      draws_(training.size()),
      allCentres_(space.withOneStructure().histogramCount()) {
  const std::size_t quota =
      std::max<std::size_t>(16, mostWords / (wordsPerCentre() * allCentres_.size() * training.size()));
  for (int sample = 0; sample < training.size(); ++sample) {
    for (std::size_t k = 0; k < allCentres_.size(); ++k) {
      allCentres_[k] += double(centresOf(space.layout.patches()[k / space.halves()], training.shape(sample),
                                         space.neighbourhood.radius, space.neighbourhood.timeRadius)
                                   .volume());
    }
  }
  parallelFor(training.size(), job, [&](std::size_t sample) {
    draws_[sample] = drawEvenly(training.media(int(sample), job), space, everyPatch, quota, training.seed(),
                                sample * allCentres_.size(), job);
  });
}

PixelPool::PixelPool(const TrainingSet& training, const PatternSpace& space, std::span<const int> patches,
                     std::size_t mostCentres, const Job& job)
    : space_(asWholeSample(space)), classes_(membersByLabel(training.labels())), draws_(training.size()) {
  parallelFor(training.size(), job, [&](std::size_t sample) {
    std::vector<Draw> all = drawEvenly(
        training.media(int(sample), job), space, [&](int patch) { return patch == patches[sample]; }, mostCentres,
        training.seed(), sample * space.histogramCount(), job);
    for (int half = 0; half < space.halves(); ++half)
      draws_[sample].push_back(std::move(all[patches[sample] * space.halves() + half]));
  });
  for (int half = 0; half < space.halves(); ++half) allCentres_.push_back(centreCount(half));
}

PixelPool::PixelPool(const PatternSpace& space, const std::vector<int>& labels, std::vector<Draw> draws)
    : space_(asWholeSample(space)), classes_(membersByLabel(labels)) {
  for (Draw& draw : draws) draws_.emplace_back().push_back(std::move(draw));
  allCentres_.push_back(centreCount(0));
}

int PixelPool::wordsPerCentre() const { return wordsFor(space_.neighbourhood.candidates().size()); }

double PixelPool::centreCount(int histogram) const {
  double count = 0;
  for (const std::vector<Draw>& sample : draws_) count += double(sample[drawOf(histogram)].count);
  return count;
}

void PixelPool::encode(const Draw& draw, const std::vector<int>& bits, std::vector<std::uint32_t>& codes) {
  codes.assign(draw.count + kKernelSlack / sizeof(std::uint32_t), 0);
  for (int k = 0; k < int(bits.size()); ++k) {
    moveBit(&draw.words[bits[k] / kCandidatesPerWord * draw.count], draw.count, bits[k] % kCandidatesPerWord, k,
            codes.data());
  }
}

double PixelPool::estimate(const Structure& structure, int index) const {
  if (structure.empty()) return 0;
  const std::vector<int> bits = indicesOf(structure, space_.neighbourhood);
  const std::vector<int> histograms = space_.histogramsOf(index);
  double sum = 0;
  for (const int histogram : histograms) {
    CodeDistribution distribution(int(classes_.size()));
    parallelFor(classes_.size(), {}, [&](std::size_t label) {
      std::vector<std::uint32_t> codes;
      for (const int sample : classes_[label]) {
        encode(draw(sample, histogram), bits, codes);
        CodeTally tally(int(bits.size()));
        tally.add({codes.data(), draw(sample, histogram).count});
        distribution.add(int(label), tally.take());
      }
    });
    // The bias falls with the number of centres; only what the smaller pool adds is taken off.
    const Information information = distribution.finish();
    sum += information.bits -
           information.bias * (1 - centreCount(histogram) / std::max(1.0, allCentres_[drawOf(histogram)]));
  }
  return std::max(0.0, sum / double(histograms.size()));
}

InformationTable PixelPool::table(int index, const Job& job) const {
  const std::size_t candidates = space_.neighbourhood.candidates().size();
  const int words = wordsPerCentre();
  const auto bitOf = [](std::size_t candidate) { return candidate + candidate / kCandidatesPerWord; };
  std::vector<PairProbabilities> probabilities;
  for (const int histogram : space_.histogramsOf(index)) {
    auto& own = probabilities.emplace_back(PairProbabilities{{}, std::vector<std::vector<double>>(classes_.size())});
    for (const std::vector<int>& members : classes_) own.priors.push_back(double(members.size()) / sampleCount());
    parallelFor(classes_.size(), job.quiet(), [&](std::size_t label) {
      std::size_t count = 0;
      for (const int sample : classes_[label]) count += draw(sample, histogram).count;
      const std::size_t stride = count + kKernelSlack;
      std::vector<std::uint8_t> planes(4 * words * stride);
      for (int plane = 0; plane < 4 * words; ++plane) {
        std::uint8_t* next = &planes[plane * stride];
        for (const int sample : classes_[label]) {
          const Draw& drawn = draw(sample, histogram);
          const std::uint32_t* first = drawn.words.data() + plane / 4 * drawn.count;
          next = std::transform(first, first + drawn.count, next,
                                [shift = plane % 4 * 8](std::uint32_t word) { return std::uint8_t(word >> shift); });
        }
      }
      std::vector<std::uint64_t> both(pairCount(bitOf(candidates - 1) + 1));
      countBitPairs(planes.data(), stride, count, int(bitOf(candidates - 1) + 1), both.data());
      for (std::size_t j = 0; j < candidates; ++j) {
        for (std::size_t i = 0; i <= j; ++i)
          own.both[label].push_back(double(both[pairIndex(bitOf(i), bitOf(j))]) /
                                    double(std::max<std::size_t>(count, 1)));
      }
    });
  }
  return {space_.neighbourhood, probabilities};
}

}  // namespace lbpw
