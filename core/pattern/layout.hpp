#pragma once

#include <string>
#include <string_view>

#include "core/image/picture.hpp"

namespace lbpw {

/// A stretch of an axis, from `from / parts` to `to / parts` of its length.
struct Extent {
  int from = 0;
  int to = 1;
  int parts = 1;
};

/// A set of centres with a histogram of its own.
struct Patch {
  Extent x;
  Extent y;
  Extent t;
  int shrink = 1;    ///< It is taken from the sample shrunk by this factor.
  float weight = 1;  ///< Of its features.
  std::string name;  ///< For instance "level 2, row 1, column 3".

  /// In shares of the sample's width and height.
  cv::Rect2f area() const {
    return {float(x.from) / float(x.parts), float(y.from) / float(y.parts), float(x.to - x.from) / float(x.parts),
            float(y.to - y.from) / float(y.parts)};
  }
};

/// How a sample is divided into patches.
struct Layout {
  bool pyramid = false;  ///< 1 + 5 + 25 patches, the first six from the sample shrunk to ¼ and ½; else a grid.
  int rows = 1;
  int columns = 1;
  int slices = 1;  ///< Along time.
  bool operator==(const Layout&) const = default;

  const std::vector<Patch>& patches() const;
  /// "whole", "pyramid", a grid such as "3x4", time slices such as "2t", or both as "3x4x2t".
  std::string name() const;
  static Layout parse(std::string_view name);
};

/// Centres from `x`, `y`, `t` on, in the pixels of the shrunk sample.
struct Box {
  int x = 0;
  int y = 0;
  int t = 0;
  int width = 0;
  int height = 0;
  int frames = 0;
  std::size_t volume() const { return std::size_t(width) * height * frames; }
};

/// The centres of `patch` in a sample of (unshrunk) `shape`: its share of those at least `margin` pixels and
/// `timeMargin` frames from every edge.
Box centresOf(const Patch& patch, const Shape& shape, int margin, int timeMargin);

/// The smallest sample in which every patch has a centre.
Shape leastShape(const Layout& layout, int margin, int timeMargin);

}  // namespace lbpw
