#include "core/learn/pixel_pool.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/learn/code_distribution.hpp"
#include "core/pattern/band.hpp"

namespace lbpw {
namespace {

/// Fills a draw with one centre from each of `count` equal stretches of a patch, as its bands come by.
class DrawFiller {
 public:
  DrawFiller(PixelPool::Draw& draw, std::size_t centres, std::uint64_t seed)
      : draw_(&draw), centres_(centres), random_(seed), next_(pick()) {}

  void take(const Band& band, const std::uint8_t* planes, int candidates) {
    const int width = band.centres().width;
    for (int row = 0; row < band.rowCount(); ++row, passed_ += width) {
      const std::uint8_t* codes = planes + band.rowStart(row);
      for (; filled_ < draw_->count && next_ < passed_ + width; ++filled_, next_ = pick()) {
        __uint128_t bits = 0;
        for (int plane = (candidates - 1) / 8; plane >= 0; --plane) {
          bits = bits << 8 | codes[plane * band.planeStride() + next_ - passed_];
        }
        for (int word = 0; word * PixelPool::kCandidatesPerWord < candidates;
             ++word, bits >>= PixelPool::kCandidatesPerWord) {
          draw_->words[word * draw_->count + filled_] = std::uint32_t(bits) | 1U << PixelPool::kCandidatesPerWord;
        }
      }
    }
  }

 private:
  std::size_t pick() {
    const std::size_t first = std::exchange(stretchEnd_, (filled_ + 1) * centres_ / draw_->count);
    return first + random_.below(stretchEnd_ - first);
  }

  PixelPool::Draw* draw_;
  std::size_t centres_;
  Random random_;
  std::size_t filled_ = 0;
  std::size_t passed_ = 0;
  std::size_t stretchEnd_ = 0;
  std::size_t next_;
};

}  // namespace

PixelPool::PixelPool(const TrainingSet& training, const PatternSpace& space, const Job& job, std::size_t mostWords)
    : space_(space), classes_(training.byClass()), draws_(training.size()), allCentres_(space.histogramCount()) {
  std::erase_if(classes_, [](const std::vector<int>& members) { return members.empty(); });
  const std::vector<Neighbour> candidates = space.neighbourhood.candidates();
  wordsPerCentre_ = int(candidates.size() + kCandidatesPerWord - 1) / kCandidatesPerWord;
  const int halves = space.codesPerCentre();
  const std::size_t quota =
      std::max<std::size_t>(16, mostWords / (wordsPerCentre_ * allCentres_.size() * training.size()));
  const auto centresIn = [&](const Shape& shape, std::size_t histogram) {
    return centresOf(space.layout.patches()[histogram / halves], shape, space.neighbourhood.radius,
                     space.neighbourhood.timeRadius)
        .volume();
  };
  for (int sample = 0; sample < training.size(); ++sample) {
    for (std::size_t k = 0; k < allCentres_.size(); ++k) allCentres_[k] += double(centresIn(training.shape(sample), k));
  }

  parallelFor(training.size(), job, [&](std::size_t sample) {
    const Media media = training.media(int(sample), job);
    draws_[sample].resize(allCentres_.size());
    std::vector<DrawFiller> fillers;
    for (std::size_t histogram = 0; histogram < allCentres_.size(); ++histogram) {
      Draw& draw = draws_[sample][histogram];
      const std::size_t centres = centresIn(media.shape(), histogram);
      draw.count = std::min(quota, centres);
      draw.words.resize(draw.count * wordsPerCentre_ + kKernelSlack / sizeof(std::uint32_t));
      fillers.emplace_back(draw, centres, deriveSeed(training.seed(), "pool", sample * allCentres_.size() + histogram));
    }
    forEachPatchBand(media, space, everyPatch, job, [&](int patch, Band& band) {
      for (int half = 0; half < halves; ++half) {
        fillers[patch * halves + half].take(band, band.codePlanes(candidates, space, half), int(candidates.size()));
      }
    });
  });
}

double PixelPool::centreCount(int histogram) const {
  double count = 0;
  for (const std::vector<Draw>& sample : draws_) count += double(sample[histogram].count);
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
  std::vector<int> bits;
  for (const Neighbour& offset : structure) bits.push_back(space_.neighbourhood.indexOf(offset));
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
    sum += information.bits - information.bias * (1 - centreCount(histogram) / allCentres_[histogram]);
  }
  return std::max(0.0, sum / double(histograms.size()));
}

}  // namespace lbpw
