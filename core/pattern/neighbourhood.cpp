#include "core/pattern/neighbourhood.hpp"

#include <array>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

/// Two steps of four pixels, and the three more that smoothing reads.
constexpr int kWideRadius = 11;

constexpr std::array<Neighbourhood, 7> kNeighbourhoods{
    {{2, 0}, {1, 0}, {3, 0}, {4, 0}, {1, 1}, {2, 1}, {kWideRadius, 0, true}}};

std::vector<Neighbour> squareCandidates(int radius, int timeRadius) {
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

std::vector<Neighbour> wideCandidates(bool clip, bool colour) {
  std::vector<Neighbour> all;
  const auto offer = [&](const std::vector<Neighbour>& offsets, int scale, Channel channel) {
    for (const BitKind kind : {BitKind::Sign, BitKind::Above, BitKind::Magnitude}) {
      for (const Neighbour& at : offsets) all.push_back({at.dx, at.dy, at.dt, scale, kind, channel});
    }
  };
  std::vector<Neighbour> offsets = squareCandidates(2, 0);
  // Of the frames before and after, the centre and its four sides.
  std::ranges::copy_if(squareCandidates(1, clip ? 1 : 0), std::back_inserter(offsets),
                       [](const Neighbour& at) { return at.dt != 0 && at.dx * at.dy == 0; });
  for (const int scale : {1, 2, 4}) {
    offer(offsets, scale, Channel::Grey);
    for (int kind = int(BitKind::Edge); kind <= int(BitKind::Clutter); ++kind) {
      for (const int steps : {1, 2}) {
        for (const bool strong : {false, true})
          all.push_back({steps, 0, 0, scale, BitKind(kind), Channel::Grey, strong});
      }
    }
  }
  if (!colour) return all;

  // Cameras and codecs keep colour at half the resolution, so it gets only the sides, from scale 2 on.
  for (const Channel channel : {Channel::RedGreen, Channel::YellowBlue}) {
    for (const int scale : {2, 4}) {
      offer({{0, -1}, {-1, 0}, {1, 0}, {0, 1}}, scale, channel);
      for (const bool strong : {false, true}) {
        all.push_back({1, 0, 0, scale, BitKind::Edge, channel, strong});
        all.push_back({0, 0, 0, scale, BitKind::Level, channel, strong});
      }
    }
  }
  return all;
}

const std::vector<Neighbour>& wideCandidatesOf(const Neighbourhood& pool) {
  static const std::array pools{wideCandidates(false, false), wideCandidates(false, true), wideCandidates(true, false)};
  static const std::vector rings = filtered(pools[0], &Neighbour::isRing);
  return pool.ringsOnly ? rings : pools[pool.timeRadius > 0 ? 2 : int(pool.colour)];
}

}  // namespace

std::vector<Neighbour> Neighbourhood::candidates() const {
  return wide ? wideCandidatesOf(*this) : squareCandidates(radius, timeRadius);
}

int Neighbourhood::indexOf(const Neighbour& neighbour) const {
  const auto within = [](int value, int reach) { return -reach <= value && value <= reach; };
  if (wide) {
    const std::vector<Neighbour>& all = wideCandidatesOf(*this);
    if (const auto found = std::ranges::find(all, neighbour); found != all.end()) return int(found - all.begin());
  } else if (neighbour != Neighbour{} && neighbour == Neighbour{neighbour.dx, neighbour.dy, neighbour.dt} &&
             within(neighbour.dx, radius) && within(neighbour.dy, radius) && within(neighbour.dt, timeRadius)) {
    const int side = 2 * radius + 1;
    const int fromCentre = (neighbour.dt * side + neighbour.dy) * side + neighbour.dx;
    return side * side * (2 * timeRadius + 1) / 2 + fromCentre - (fromCentre > 0 ? 1 : 0);
  }
  throw Error("({}, {}, {}) is not a neighbour in {}.", neighbour.dx, neighbour.dy, neighbour.dt, name());
}

std::string Neighbourhood::name() const {
  if (wide) return "wide";
  return fmt::format(fmt::runtime(timeRadius > 0 ? "{0}x{0}x{1}" : "{0}x{0}"), 2 * radius + 1, 2 * timeRadius + 1);
}

Neighbourhood Neighbourhood::parse(std::string_view name) {
  return kNeighbourhoods[indexOfName(names(), name, "neighbourhood")];
}

std::vector<std::string> Neighbourhood::names() { return mapped(kNeighbourhoods, &Neighbourhood::name); }

std::vector<std::string> bitKindNames() {
  return {"sign", "above", "magnitude", "level", "edge", "lighter", "darker", "ridge", "valley", "clutter"};
}

std::string Neighbour::kindName() const { return (strong ? "strong-" : "") + bitKindNames()[int(kind)]; }

void Neighbour::setKind(std::string_view name) {
  strong = name.starts_with("strong-");
  kind = BitKind(indexOfName(bitKindNames(), name.substr(strong ? name.find('-') + 1 : 0), "kind of bit"));
}

std::vector<std::string> channelNames() { return {"grey", "red-green", "yellow-blue"}; }

Structure squareRing() { return {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}}; }

}  // namespace lbpw
