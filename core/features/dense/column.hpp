#pragma once

#include <functional>
#include <map>

#include "core/codecs/volume.hpp"
#include "core/image/feature_maps.hpp"

namespace lbpw {

/// In pixels. Sections count as lying within these distances, so that a filter spans a bounded number of them.
constexpr double kLeastSectionDistance = 0.5;
constexpr double kMostSectionDistance = 32;

/// The distance between a volume's sections, in pixels; 0 if its file does not tell.
double sectionDistanceOf(const Geometry& geometry);

/// Turns lengths in pixels into numbers of sections, so that a filter is as deep as it is wide.
class DepthScale {
 public:
  /// Both are from `sectionDistanceOf`: of the training volumes, and of the one in hand. Where its sections lie closer
  /// than training's, steps leave some out.
  explicit DepthScale(double trained = 0, double own = 0);

  /// 0 for a length that stays within a section.
  int sectionsIn(double pixels) const;
  /// At least as far as to the next section of a training volume.
  int stepFor(double pixels) const { return sectionsIn(std::max(pixels, trained_)); }

 private:
  double trained_;
  double own_;
};

/// One area of all sections of a volume at one time, with the planes that were lately computed of it. So a walk through
/// the sections computes each once, and holds few. An image is a column of one section. One thread at a time.
class Column {
 public:
  /// What `kept` tells apart, with a number for the scale.
  enum class Kind { Level, Tensor, Map };

  /// `area` and `bandCount` are as for `cutOut`.
  Column(Volume volume, int time, cv::Rect area, int bandCount, DepthScale scale = DepthScale());

  void setBandCount(int count) { bandCount_ = count; }
  const DepthScale& scale() const { return scale_; }
  /// Equal for columns of the same pixels and steps; 0 if that is not known.
  std::uint64_t key() const;

  /// Past the first and the last section lies the volume's mirror image, here and in `kept`.
  Picture part(int section);
  /// What `make` gives for a section. It is kept until the walk has gone more than `patience` sections without it.
  FeatureMaps kept(Kind kind, int number, int section, int patience, const std::function<FeatureMaps(int)>& make);

  void moveTo(int section);
  void forget();

 private:
  template <class Value>
  struct Entry {
    Value value;
    int usedAt = 0;
    int patience = 0;
  };

  int mirrored(int section) const;

  Volume volume_;
  int time_;
  cv::Rect area_;
  int bandCount_;
  DepthScale scale_;
  int place_ = 0;
  std::map<int, Entry<Picture>> parts_;
  std::map<std::tuple<Kind, int, int>, Entry<FeatureMaps>> planes_;
};

}  // namespace lbpw
