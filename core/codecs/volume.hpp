#pragma once

#include "core/codecs/prepared_sample.hpp"
#include "core/image/section_store.hpp"

namespace lbpw {

/// The prepared frames of a volume or a time-lapse series, in any order and from any thread, without holding the whole.
/// Copies are cheap. To see each frame once, in order, `PreparedSample::forEachFrame` needs no scratch file.
class Volume {
 public:
  /// Reads the sample once more, unless it is held. An image is a volume of one frame.
  Volume(const PreparedSample& sample, const WhiteLevel& white, const Job& job = {},
         const std::optional<SeededPerturbation>& harm = {});
  /// Shares the picture's frames, as sections.
  Volume(const Picture& picture, const Spacing& spacing = {});

  const Geometry& geometry() const { return geometry_; }
  /// Equal for the same pixels; 0 if it was made from a Picture.
  std::uint64_t hash() const { return hash_; }
  int frames() const { return grey_.count(); }
  /// One frame as an image: on its grey scale, with its own mask, and with its bands if they were asked for. `rows`
  /// limits it to these, as for a view across the sections. The mask may count no pixel.
  Picture frame(int index, cv::Range rows = cv::Range::all()) const;

  bool scaleIsUncertain = false;  ///< As in Media.

 private:
  void share(const Picture& picture);

  std::uint64_t hash_ = 0;
  Geometry geometry_;
  Picture scale_;  ///< Without pixels.
  SectionStore grey_, bands_, masks_;
};

}  // namespace lbpw
