#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lbpw {

/// A neighbour's place relative to the centre: x right, y down, t forward.
struct Neighbour {
  int dx = 0;
  int dy = 0;
  int dt = 0;
  bool operator==(const Neighbour&) const = default;
};

/// The neighbours of a code; the k-th is bit k.
using Structure = std::vector<Neighbour>;

/// The pool of candidate neighbours. A centre counts only where all of them lie inside the sample.
struct Neighbourhood {
  int radius = 2;
  int timeRadius = 0;
  bool operator==(const Neighbourhood&) const = default;

  /// In (dt, dy, dx) order, which is also the order that breaks ties.
  std::vector<Neighbour> candidates() const;
  /// The place of `offset` among the candidates; throws if it is none of them.
  int indexOf(const Neighbour& offset) const;
  /// For instance "5x5" or "3x3x3".
  std::string name() const;

  static Neighbourhood parse(std::string_view name);
  static std::vector<std::string> names();
};

/// The eight neighbours of the square 3×3, clockwise from the top left.
Structure squareRing();

}  // namespace lbpw
