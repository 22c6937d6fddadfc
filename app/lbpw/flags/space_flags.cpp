#include "app/lbpw/flags/space_flags.hpp"

#include <fmt/format.h>

namespace lbpw::cli {

PatternSpace SpaceFlags::spaceFor(const Survey& data, Selector selector) const {
  const MediaKind kind = data.kind;
  const char* usual = selector == Selector::SampleMi ? "wide" : (kind == MediaKind::Clip ? "3x3x3" : "5x5");
  PatternSpace space;
  space.neighbourhood = neighbourhood.value_or(Neighbourhood::parse(usual));
  layout.applyTo(space.layout);
  coding.applyTo(space.coding);
  threshold.applyTo(space.threshold);
  if (threshold && space.coding == Coding::Binary) {
    throw UsageError("Binary bits have no threshold: add --coding ternary or --coding magnitude.");
  }
  if (kind == MediaKind::Image && space.leastShape().frames > 1) {
    throw UsageError(fmt::format("{} holds images, but the neighbourhood {} with the layout {} needs clips.",
                                 data.source.path.string(), space.neighbourhood.name(), space.layout.name()));
  }
  validate(space, kind);
  validateBits(space, bitCount());
  return space;
}

}  // namespace lbpw::cli
