#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/image/media.hpp"
#include "core/pattern/neighbourhood.hpp"
#include "core/pattern/pattern_space.hpp"

namespace lbpw::cli {

/// Each neighbour as [dx, dy], or for video as [dx, dy, dt], in pixels.
inline Json neighboursJson(const Structure& structure, MediaKind kind) {
  Json neighbours = Json::array();
  for (const Neighbour& one : structure) {
    neighbours.push_back(kind == MediaKind::Clip ? Json{one.dx * one.scale, one.dy * one.scale, one.dt}
                                                 : Json{one.dx * one.scale, one.dy * one.scale});
  }
  return neighbours;
}

/// What each neighbour of a wide structure tests.
inline Json testsJson(const Structure& structure, const PatternSpace& space) {
  Json tests = Json::array();
  for (const Neighbour& one : structure) {
    tests.push_back({{"scale", one.scale},
                     {"kind", one.kindName()},
                     {"channel", channelNames()[int(one.channel)]},
                     {"threshold", space.thresholds[space.neighbourhood.indexOf(one)]}});
  }
  return tests;
}

}  // namespace lbpw::cli
