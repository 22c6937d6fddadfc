#pragma once

#include <functional>
#include <span>

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/pattern/bits_kernel.hpp"
#include "core/pattern/pattern_space.hpp"

namespace lbpw {

/// A cache-sized box of centres, copied with its margin into one flat buffer. A neighbour is then a fixed distance
/// away, so kernels run one long loop with no row ends. The places between rows of centres are gaps.
class Band {
 public:
  /// Replaces the contents, reusing the memory.
  void load(const Picture& picture, const Box& centres, const Neighbourhood& margin);

  const Box& centres() const { return centres_; }
  /// Places from the first centre to the last, gaps included.
  std::size_t length() const { return length_; }
  std::size_t gapCount() const { return length_ - centres_.volume(); }
  /// The place of the first centre of a row; rows are numbered through all frames.
  std::size_t rowStart(int row) const {
    return row / centres_.height * frameStride_ + row % centres_.height * rowStride_;
  }
  int rowCount() const { return centres_.height * centres_.frames; }

  /// The codes of all places, a plane of bytes per eight neighbours, `planeStride()` apart. Gaps and slack are zero.
  /// Valid until the next call.
  const std::uint8_t* codePlanes(std::span<const Neighbour> neighbours, const PatternSpace& space, int half);
  std::size_t planeStride() const { return length_ + kKernelSlack; }

 private:
  Box centres_;
  std::size_t rowStride_ = 0;
  std::size_t frameStride_ = 0;
  std::size_t firstCentre_ = 0;  ///< In bytes.
  std::size_t length_ = 0;
  int depth_ = 0;
  double step_ = 1;
  std::vector<std::uint8_t> pixels_;
  std::vector<std::uint8_t> planes_;
};

/// Covers `centres` with bands, one at a time.
void forEachBand(const Picture& picture, const Box& centres, const Neighbourhood& margin, const Job& job,
                 const std::function<void(Band&)>& visit);

/// Visits the centres of every patch for which `wanted` holds, in one or more boxes of the picture that they are in:
/// a run of the sample, shrunk as the patch asks. Hidden centres are left out.
void forEachPatchBox(const Media& media, const Layout& layout, const Neighbourhood& margin,
                     const std::function<bool(int patch)>& wanted,
                     const std::function<void(int patch, const Picture&, const Box&)>& visit);

/// `forEachBand` for each box of `forEachPatchBox`.
void forEachPatchBand(const Media& media, const PatternSpace& space, const std::function<bool(int patch)>& wanted,
                      const Job& job, const std::function<void(int patch, Band&)>& visit);

inline bool everyPatch(int /*patch*/) { return true; }

}  // namespace lbpw
