#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/image/geometry.hpp"

namespace lbpw {

/// What a bit test reads: the grey, or a difference of colours.
enum class Channel { Grey, RedGreen, YellowBlue };

/// What a neighbour's bit says, with c the centre and t the neighbour's own threshold.
enum class BitKind {
  // Of one neighbour n.
  Sign,       ///< n ≥ c; on the square pools, whatever the space's coding says.
  Above,      ///< n − c ≥ t.
  Magnitude,  ///< |n − c| ≥ t.
  Level,      ///< c ≥ t. Its offset is zero.
  // Of the square ring of eight points that lie `dx` steps away, as four opposite pairs a and b. These do not change
  // when the picture is turned by a right angle or mirrored, and little when it is turned otherwise.
  Edge,     ///< Some pair has |a − b| ≥ t.
  Lighter,  ///< Some point is at least t above c.
  Darker,   ///< Some point is at least t below c.
  Ridge,    ///< Some pair has both points at least t below c.
  Valley,   ///< Some pair has both points at least t above c.
  Clutter,  ///< Every pair has a point at least t from c.
};

/// A candidate for one bit of a code: x right, y down, t forward. Only the wide pool sets the fields from `scale` on.
struct Neighbour {
  int dx = 0;
  int dy = 0;
  int dt = 0;
  int scale = 1;  ///< 1, 2 or 4: `dx` and `dy` are steps of so many pixels, on the picture smoothed to match.
  BitKind kind = BitKind::Sign;
  Channel channel = Channel::Grey;
  bool strong = false;  ///< Its threshold is passed at a fifth of the training pixels, not at half.

  bool operator==(const Neighbour&) const = default;

  bool isRing() const { return kind >= BitKind::Edge; }
  /// For instance "sign" or "strong-edge".
  std::string kindName() const;
  /// Takes what `kindName` gives.
  void setKind(std::string_view name);
};

/// The neighbours of a code; the k-th is bit k.
using Structure = std::vector<Neighbour>;

/// The pool of candidate neighbours. A centre counts only where all of them lie inside the sample and its mask.
struct Neighbourhood {
  int radius = 2;  ///< How far from the centre it reads, in pixels.
  int timeRadius = 0;
  bool wide = false;       ///< The 5×5 at three scales, with several kinds of bit; else a square.
  bool colour = false;     ///< The wide pool's colour tests follow its grey ones.
  bool ringsOnly = false;  ///< Of the wide pool, only the grey ring tests. It is for selecting, and is never stored.
  /// What a step is, if it was used on volumes. That changes no code, so equality leaves it out.
  std::optional<VoxelGrid> voxels;

  bool operator==(const Neighbourhood& other) const {
    return radius == other.radius && timeRadius == other.timeRadius && wide == other.wide && colour == other.colour &&
           ringsOnly == other.ringsOnly;
  }

  /// A square's are in (dt, dy, dx) order. This is also the order that breaks ties.
  std::vector<Neighbour> candidates() const;
  /// The place of `neighbour` among the candidates; throws if it is none of them.
  int indexOf(const Neighbour& neighbour) const;
  /// The greatest `dx` of a candidate.
  int steps() const { return wide ? 2 : radius; }

  /// For instance "5x5", "3x3x3" or "wide".
  std::string name() const;
  static Neighbourhood parse(std::string_view name);
  static std::vector<std::string> names();
};

/// "sign", "above" and so on.
std::vector<std::string> bitKindNames();
/// "grey", "red-green" or "yellow-blue".
std::vector<std::string> channelNames();

/// The eight neighbours of the square 3×3, clockwise from the top left.
Structure squareRing();

}  // namespace lbpw
