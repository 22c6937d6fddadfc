#include "core/features/methods/circles.hpp"

namespace lbpw {

Method lbpRiu2Method() {
  return pooledMethod({.name = "lbp-riu2",
                       .title = "LBP riu2",
                       .summary = "Uniform circular patterns, counted whatever their rotation (Ojala et al.).",
                       .family = Method::Family::RotationInvariant,
                       .parameters = circleParameters()},
                      passPerCircle([](const Ring& ring) { return mappedCodePass({ring}, Mapping::Riu2); }));
}

}  // namespace lbpw
