#include "core/pattern/neighbourhood.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

constexpr std::array<Neighbourhood, 6> kNeighbourhoods{{{2, 0}, {1, 0}, {3, 0}, {4, 0}, {1, 1}, {2, 1}}};

}  // namespace

std::vector<Neighbour> Neighbourhood::candidates() const {
  std::vector<Neighbour> offsets;
  for (int dt = -timeRadius; dt <= timeRadius; ++dt) {
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        if (dx != 0 || dy != 0 || dt != 0) offsets.push_back({dx, dy, dt});
      }
    }
  }
  return offsets;
}

int Neighbourhood::indexOf(const Neighbour& offset) const {
  const auto within = [](int value, int reach) { return -reach <= value && value <= reach; };
  if (offset == Neighbour{} || !within(offset.dx, radius) || !within(offset.dy, radius) ||
      !within(offset.dt, timeRadius)) {
    throw Error(fmt::format("({}, {}, {}) is not a neighbour in {}.", offset.dx, offset.dy, offset.dt, name()));
  }
  const int side = 2 * radius + 1;
  const int fromCentre = (offset.dt * side + offset.dy) * side + offset.dx;
  return side * side * (2 * timeRadius + 1) / 2 + fromCentre - (fromCentre > 0 ? 1 : 0);
}

std::string Neighbourhood::name() const {
  return fmt::format(fmt::runtime(timeRadius > 0 ? "{0}x{0}x{1}" : "{0}x{0}"), 2 * radius + 1, 2 * timeRadius + 1);
}

Neighbourhood Neighbourhood::parse(std::string_view name) {
  return kNeighbourhoods[indexOfName(names(), name, "neighbourhood")];
}

std::vector<std::string> Neighbourhood::names() {
  std::vector<std::string> all(kNeighbourhoods.size());
  std::ranges::transform(kNeighbourhoods, all.begin(), &Neighbourhood::name);
  return all;
}

Structure squareRing() { return {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}}; }

}  // namespace lbpw
