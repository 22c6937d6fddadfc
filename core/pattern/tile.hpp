#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/pattern/layout.hpp"
#include "core/pattern/ring.hpp"
#include "core/pattern/ring_kernel.hpp"

namespace lbpw {

/// A test of d = sample − centre. The default is LBP's d ≥ 0.
struct ProbeRule {
  BitTest test = BitTest::Above;
  double threshold = 0;  ///< On the 0–255 scale.
};

/// A rectangle of centres in one frame, small enough to stay in the cache, with a copy of the pixels within reach.
class Tile {
 public:
  /// `picture` must outlive the tile.
  Tile(const Picture& picture, int frame, cv::Rect centres, Neighbourhood margin);

  const Picture& picture() const { return picture_; }
  const cv::Mat& frame() const { return picture_.frames[frame_]; }
  const cv::Rect& centres() const { return centres_; }

  /// The code of each centre, row after row.
  std::vector<std::uint32_t> codes(const Ring& ring, ProbeRule rule = {}) const;
  /// The sum of |d| over all centres and probes, in the picture's stored units.
  double magnitudeSum(const Ring& ring) const;

 private:
  template <class T>
  CentreRows<T> rows() const;
  std::vector<Tap> tapsOf(const Ring& ring) const;

  const Picture& picture_;
  int frame_;
  cv::Rect centres_;
  Neighbourhood margin_;
  cv::Size window_;
  cv::Mat pixels_;  ///< The window of each frame within reach, one below the other, then the kernels' slack.
};

using TileVisitor = std::function<void(int patch, const Tile& tile)>;

/// Covers the centres of each patch with tiles, leaving out `media.hidden`. A long clip is streamed.
void forEachTile(const Media& media, const Layout& layout, Neighbourhood margin, const Job& job,
                 const TileVisitor& visit);

/// One probe at one centre of a single frame, in stored units: the value that a tile compares.
double sampleAt(const cv::Mat& frame, cv::Point centre, const Probe& probe);
/// The code that a tile gives this centre of an image.
std::uint32_t codeAt(const Picture& picture, cv::Point centre, const Ring& ring, ProbeRule rule = {});

}  // namespace lbpw
