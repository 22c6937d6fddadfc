#pragma once

#include "core/pattern/pattern_space.hpp"
#include "core/pattern/tile.hpp"
#include "core/select/information_table.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// Every candidate's bit at a few million centres, drawn evenly from each training sample; at all centres where the
/// data is small. Any structure can then be judged without the pixels.
class PixelPool {
 public:
  /// A word holds this many candidates. Its top bit is always 1, so that tallying it also counts the centres.
  static constexpr int kCandidatesPerWord = 31;
  static constexpr std::size_t kUsualWords = 12'000'000;

  /// The centres drawn from one code of one patch of one sample.
  struct Draw {
    std::size_t count = 0;
    std::vector<std::uint32_t> words;  ///< The first word of every centre, then the second, and so on.
  };

  PixelPool(const TrainingSet& training, const PatternSpace& space, const Job& job,
            std::size_t mostWords = kUsualWords);
  /// At most `mostCentres` from one patch of each sample, `patches[sample]`, which then stands for the whole sample.
  PixelPool(const TrainingSet& training, const PatternSpace& space, std::span<const int> patches,
            std::size_t mostCentres, const Job& job);
  /// For labels that belong to pixels: each draw, from `drawAt`, is one sample, such as a stroke or a part of a region.
  PixelPool(const PatternSpace& space, const std::vector<int>& labels, std::vector<Draw> draws);

  /// The bits at chosen pixels of an image, each moved to the nearest centre. The coding must not be ternary.
  static Draw drawAt(const Picture& picture, const PatternSpace& space, std::span<const cv::Point> pixels,
                     const Job& job = {});

  const PatternSpace& space() const { return space_; }
  int wordsPerCentre() const;
  /// The samples of each class that has any.
  const std::vector<std::vector<int>>& classes() const { return classes_; }
  int sampleCount() const { return int(draws_.size()); }
  const Draw& draw(int sample, int histogram) const { return draws_[sample][drawOf(histogram)]; }
  double centreCount(int histogram) const;

  /// The codes of a draw under the candidates numbered `bits`; `codes` may end up longer than the draw.
  static void encode(const Draw& draw, const std::vector<int>& bits, std::vector<std::uint32_t>& codes);

  /// What `trueInformation` would give, judged from the pool.
  double estimate(const Structure& structure, int index) const;
  /// What `informationTables` would give, judged from the pool. Within a class every centre weighs the same.
  InformationTable table(int index, const Job& job = {}) const;

 private:
  /// A patch's structures share its draws.
  int drawOf(int histogram) const {
    return histogram / space_.codesPerCentre() * space_.halves() + histogram % space_.halves();
  }

  PatternSpace space_;
  std::vector<std::vector<int>> classes_;
  std::vector<std::vector<Draw>> draws_;
  std::vector<double> allCentres_;  ///< Per draw of a sample, summed over the samples: drawn or not.
};

constexpr int wordsFor(std::size_t candidates) {
  return int(candidates + PixelPool::kCandidatesPerWord - 1) / PixelPool::kCandidatesPerWord;
}

/// One draw for each half of each patch's code, of about `quota` centres that count; empty unless the patch is
/// `wanted`. Draw number k takes its randomness from `seed` and `firstStream` + k.
std::vector<PixelPool::Draw> drawEvenly(const Media& media, const PatternSpace& space, const PatchFilter& wanted,
                                        std::size_t quota, std::uint64_t seed, std::size_t firstStream, const Job& job);

/// `draw` numbers the centres of all samples in turn. `picture` is the image at the size of the patch drawn from.
using CentreVisitor = std::function<void(std::size_t draw, const Picture& picture, cv::Point centre)>;

/// Visits `perSample` random centres of each training image, from several threads: first a patch, then a centre in it.
void drawCentres(const TrainingSet& training, const Layout& layout, int margin, std::size_t perSample, const Job& job,
                 const CentreVisitor& visit);

}  // namespace lbpw
