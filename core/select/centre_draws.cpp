#include "core/select/pixel_pool.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"

namespace lbpw {
namespace {

/// Gathers the bits of chosen places, tile by tile.
class DrawBuilder {
 public:
  explicit DrawBuilder(std::size_t candidates) : candidates_(candidates), words_(wordsFor(candidates)) {}

  void take(Tile& tile, std::span<const BitTest> tests, std::span<const std::size_t> places) {
    constexpr std::size_t kPerWord = PixelPool::kCandidatesPerWord;
    for (std::size_t word = 0; !places.empty() && word < words_.size(); ++word) {
      const std::size_t bits = std::min(kPerWord, candidates_ - word * kPerWord);
      const std::uint8_t* plane = tile.codeBytes(tests.subspan(word * kPerWord, bits));
      words_[word].resize(words_[word].size() + places.size(), 1U << kPerWord);
      const auto added = std::span(words_[word]).last(places.size());
      for (std::size_t shift = 0; shift < bits; shift += 8, plane += tile.planeStride()) {
        for (std::size_t k = 0; k < places.size(); ++k) added[k] |= std::uint32_t{plane[places[k]]} << shift;
      }
    }
  }

  PixelPool::Draw finish() const {
    PixelPool::Draw draw{words_.front().size()};
    const std::size_t size = draw.count * words_.size() + kKernelSlack / sizeof(std::uint32_t);
    draw.words.reserve(size);
    for (const std::vector<std::uint32_t>& word : words_) draw.words.insert(draw.words.end(), word.begin(), word.end());
    draw.words.resize(size);
    return draw;
  }

 private:
  std::size_t candidates_;
  std::vector<std::vector<std::uint32_t>> words_;
};

/// Picks one centre from each of `count` equal stretches of a patch, as its tiles come by.
class StretchPicker {
 public:
  StretchPicker(std::size_t count, std::size_t centres, std::uint64_t seed)
      : count_(count), centres_(centres), random_(seed), next_(count > 0 ? pick() : 0) {}

  std::vector<std::size_t> placesIn(const Tile& tile) {
    std::vector<std::size_t> places;
    const Box& box = tile.box();
    for (int row = 0; row < tile.rowCount(); ++row, passed_ += box.width) {
      for (; picked_ < count_ && next_ < passed_ + box.width; ++picked_, next_ = pick()) {
        const int x = int(next_ - passed_);
        if (tile.countsInRow(row, x)) places.push_back(tile.rowStart(row) + x);
      }
    }
    return places;
  }

 private:
  std::size_t pick() {
    const std::size_t first = std::exchange(stretchEnd_, (picked_ + 1) * centres_ / count_);
    return first + random_.below(stretchEnd_ - first);
  }

  std::size_t count_;
  std::size_t centres_;
  Random random_;
  std::size_t picked_ = 0;
  std::size_t passed_ = 0;
  std::size_t stretchEnd_ = 0;
  std::size_t next_;
};

}  // namespace

std::vector<PixelPool::Draw> drawEvenly(const Media& media, const PatternSpace& space, const PatchFilter& wanted,
                                        std::size_t quota, std::uint64_t seed, std::size_t firstStream,
                                        const Job& job) {
  const Neighbourhood& margin = space.neighbourhood;
  const std::vector<BitTests> tests = space.candidateTests();
  // Picks that fall outside the mask are lost, so there must be more.
  if (const cv::Mat& mask = media.still().mask; !mask.empty())
    quota = quota * mask.total() / std::max(1, cv::countNonZero(mask));

  std::vector<StretchPicker> pickers;
  for (const Patch& patch : space.layout.patches()) {
    const std::size_t centres = centresOf(patch, media.shape(), margin.radius, margin.timeRadius).volume();
    for (std::size_t half = 0; half < tests.size(); ++half)
      pickers.emplace_back(std::min(quota, centres), centres, deriveSeed(seed, "pool", firstStream + pickers.size()));
  }
  std::vector builders(pickers.size(), DrawBuilder(tests.front().size()));
  forEachPatchTile(media, space.layout, margin, wanted, job, [&](int patch, Tile& tile) {
    for (std::size_t half = 0; half < tests.size(); ++half) {
      const std::size_t index = patch * tests.size() + half;
      builders[index].take(tile, tests[half], pickers[index].placesIn(tile));
    }
  });
  return mapped(builders, &DrawBuilder::finish);
}

PixelPool::Draw PixelPool::drawAt(const Picture& picture, const PatternSpace& space, std::span<const cv::Point> pixels,
                                  const Job& job) {
  const Neighbourhood& margin = space.neighbourhood;
  const BitTests tests = space.candidateTests().front();
  DrawBuilder builder(tests.size());
  const Box all = centresOf({}, picture.shape(), margin.radius, 0);
  if (pixels.empty() || all.volume() == 0) return builder.finish();

  std::vector<cv::Point> centres;
  cv::Rect bounds;
  for (const cv::Point& pixel : pixels) {
    centres.emplace_back(std::clamp(pixel.x, all.x, all.x + all.width - 1),
                         std::clamp(pixel.y, all.y, all.y + all.height - 1));
    bounds |= cv::Rect(centres.back(), cv::Size(1, 1));
  }
  const cv::Point reach(margin.radius, margin.radius);
  const cv::Rect read(bounds.tl() - reach, bounds.br() + reach);
  const Picture part{{picture.frames.front()(read)},
                     picture.bands.empty() ? cv::Mat() : picture.bands(read),
                     picture.black,
                     picture.step};
  forEachTile(Planes(part, margin), {reach.x, reach.y, 0, bounds.width, bounds.height, 1}, margin, job,
              [&](Tile& tile) {
                const cv::Rect area = tile.centres() + read.tl();
                std::vector<std::size_t> places;
                for (const cv::Point& centre : centres) {
                  if (area.contains(centre)) places.push_back(tile.rowStart(centre.y - area.y) + centre.x - area.x);
                }
                builder.take(tile, tests, places);
              });
  return builder.finish();
}

void drawCentres(const TrainingSet& training, const Layout& layout, int margin, std::size_t perSample, const Job& job,
                 const CentreVisitor& visit) {
  if (training.size() == 0) throw Error("There are no training images to learn from.");
  const std::vector<Patch>& patches = layout.patches();
  parallelFor(training.size(), job, [&](std::size_t sample) {
    const Media media = training.media(int(sample), job.quiet());
    Random random(deriveSeed(training.seed(), "centres", sample));
    std::map<int, Planes> shrunk;
    std::map<const Patch*, std::vector<cv::Point>> counted;
    for (std::size_t draw = 0; draw < perSample; ++draw) {
      const Patch& patch = patches[random.below(patches.size())];
      const Box box = centresOf(patch, media.shape(), margin, 0);
      if (box.volume() == 0) throw Error("A training image is too small for the sampling points and the layout.");
      const Planes& planes =
          shrunk.try_emplace(patch.shrink, media.still(), Neighbourhood{margin, 0}, patch.shrink).first->second;
      cv::Point centre;
      centre.x = int(random.below(box.width));
      centre.y = int(random.below(box.height));
      if (!planes.counted.empty()) {
        const auto [inside, isNew] = counted.try_emplace(&patch);
        if (isNew) cv::findNonZero(planes.counted({box.x, box.y, box.width, box.height}), inside->second);
        // A patch that lies outside the mask holds only what was filled in from inside.
        if (!inside->second.empty()) centre = inside->second[random.below(inside->second.size())];
      }
      visit(sample * perSample + draw, planes.picture, centre + cv::Point(box.x, box.y));
    }
  });
}

}  // namespace lbpw
