#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/image/media.hpp"
#include "core/pattern/neighbourhood.hpp"

namespace lbpw::cli {

/// Each neighbour as [dx, dy], or for video as [dx, dy, dt].
inline Json neighboursJson(const Structure& structure, MediaKind kind) {
  Json neighbours = Json::array();
  for (const auto& [dx, dy, dt] : structure) {
    neighbours.push_back(kind == MediaKind::Clip ? Json{dx, dy, dt} : Json{dx, dy});
  }
  return neighbours;
}

}  // namespace lbpw::cli
