#pragma once

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/pattern/bit_test.hpp"
#include "core/pattern/code_counts.hpp"
#include "core/pattern/layout.hpp"
#include "core/pattern/planes.hpp"
#include "core/pattern/ring_kernel.hpp"

namespace lbpw {

/// The code engine: it turns bit tests into the codes of a cache-sized box of centres.
///
/// Each plane is copied with its margin into one flat buffer when first read. A neighbour is then a fixed distance
/// away, so kernels run one long loop with no row ends. The places between rows of centres are gaps.
class Tile {
 public:
  /// Replaces the contents, reusing the memory. `planes` must outlive their use.
  void load(const Planes& planes, const Box& centres, const Neighbourhood& margin);

  const Picture& picture() const { return planes_->picture; }
  const Box& box() const { return box_; }
  // These two suit images, whose tiles have one frame.
  const cv::Mat& frame() const { return picture().frames[box_.t]; }
  cv::Rect centres() const { return {box_.x, box_.y, box_.width, box_.height}; }

  /// The centres that the mask leaves.
  std::size_t countedCentres() const { return countedCentres_; }
  bool counts(int x, int y) const { return countsInRow(y - box_.y, x - box_.x); }
  /// The same by the row and column within the tile, whose rows are numbered through all frames.
  bool countsInRow(int row, int column) const { return isWhole() || countedRow(row)[column] != 0; }

  /// The code of every centre, row after row. Those that the mask leaves out mean nothing.
  std::vector<std::uint32_t> codes(std::span<const BitTest> tests);
  /// Pools a value for each centre, such as its code, leaving out what the mask does.
  void addTo(CodeTally& tally, std::vector<std::uint32_t> codes) const;
  /// Pools the codes of `tests`, in the quickest way that they allow.
  void addCodesTo(CodeTally& tally, std::span<const BitTest> tests);

  /// For tests on whole pixels, of any number: a plane of bytes for every eight, `planeStride()` apart. Gaps, slack
  /// and centres that do not count are zero. Valid until the next call.
  const std::uint8_t* codeBytes(std::span<const BitTest> tests);
  std::size_t planeStride() const { return length_ + kKernelSlack; }
  /// Places from the first centre to the last, gaps included.
  std::size_t length() const { return length_; }
  /// The place of the first centre of a row; rows are numbered through all frames.
  std::size_t rowStart(int row) const { return row / box_.height * frameStride_ + row % box_.height * rowStride_; }
  int rowCount() const { return box_.height * box_.frames; }

  /// What a test on whole pixels compares with its threshold at one place, on the 0–255 scale; of a plain difference,
  /// its size.
  double measure(const BitTest& test, std::size_t place);
  /// The sum of |point − centre| over the ring and the centres that count, in stored units.
  double magnitudeSum(const Ring& ring);

 private:
  struct Buffer {
    std::vector<std::uint8_t> bytes;
    bool filled = false;
  };

  bool isWhole() const { return countedCentres_ == box_.volume(); }
  const std::uint8_t* countedRow(int row) const {
    return planes_->countedIn(box_.t + row / box_.height).ptr(box_.y + row % box_.height, box_.x);
  }
  std::ptrdiff_t distanceTo(const Offset& offset) const;
  double storedThreshold(const BitTest& test) const;
  /// The first centre of a plane.
  const std::uint8_t* pixels(const Plane& plane);
  void copyWindow(Channel channel, std::uint8_t* target) const;
  void compareEight(std::span<const BitTest> tests, std::uint8_t* codes);
  void clearGaps(std::uint8_t* codes) const;
  /// Calls `visit` with each frame's centres as floats or doubles, and the taps of `tests`, which share a plane.
  template <class Visit>
  void forEachBlendedFrame(std::span<const BitTest> tests, const Visit& visit);
  void blendCodes(std::span<const BitTest> tests, std::uint32_t* codes);

  const Planes* planes_ = nullptr;
  Box box_;
  Neighbourhood margin_;
  std::size_t rowStride_ = 0;
  std::size_t frameStride_ = 0;
  std::size_t windowSize_ = 0;
  std::size_t firstCentre_ = 0;
  std::size_t length_ = 0;
  std::size_t countedCentres_ = 0;
  std::size_t pixelSize_ = 1;
  int depth_ = 0;
  std::array<std::array<Buffer, 3>, 3> buffers_;  ///< By channel and scale.
  std::vector<std::uint8_t> scratch_;
  std::vector<std::uint8_t> codeBytes_;
  std::vector<std::uint8_t> blendable_;
  const std::uint8_t* blendableSource_ = nullptr;
};

// The centres in a tile, so that it stays in the cache: where codes are bytes, and where they are blended in floats.
constexpr int kByteTileCentres = 24 * 1024;
constexpr int kBlendedTileCentres = 8 * 1024;

/// Covers `centres` with tiles, one at a time, leaving out those of which the mask leaves nothing.
void forEachTile(const Planes& planes, const Box& centres, const Neighbourhood& margin, const Job& job,
                 const std::function<void(Tile&)>& visit, int tileCentres = kByteTileCentres);

using PatchFilter = std::function<bool(int patch)>;
inline bool everyPatch(int /*patch*/) { return true; }

/// Visits the centres of every patch that is `wanted`, as a box of the planes that they are in: a run of the sample,
/// shrunk as the patch asks. A long clip is streamed, and gives a patch several boxes.
void forEachPatchBox(const Media& media, const Layout& layout, const Neighbourhood& margin, const PatchFilter& wanted,
                     const std::function<void(int patch, const Planes&, const Box&)>& visit);

/// `forEachTile` for each box of `forEachPatchBox`.
void forEachPatchTile(const Media& media, const Layout& layout, const Neighbourhood& margin, const PatchFilter& wanted,
                      const Job& job, const std::function<void(int patch, Tile&)>& visit,
                      int tileCentres = kByteTileCentres);

}  // namespace lbpw
