#include "app/lbpw/flags/space_flags.hpp"

#include <fmt/format.h>

namespace lbpw::cli {

FlagGroup spaceFlags() {
  return {"Structure",
          {{"--bits", "N", "Neighbours in a structure (8)"},
           {"--neighbourhood", "NAME",
            fmt::format("Candidates: {} (5x5; 3x3x3 for video; wide for sample-mi)",
                        fmt::join(Neighbourhood::names(), ", "))},
           {"--layout", "NAME", "Patches: whole, pyramid, a grid such as 3x3, or time slices such as 2t (whole)"},
           {"--coding", "NAME", "binary, ternary or magnitude (binary)"},
           {"--threshold", "T", "Of ternary and magnitude bits, on a scale of 0 to 255 (5)"}}};
}

PatternSpace spaceFrom(const ParsedArguments& given, MediaKind kind, Selector selector) {
  const char* usual = selector == Selector::SampleMi ? "wide" : (kind == MediaKind::Clip ? "3x3x3" : "5x5");
  PatternSpace space;
  space.neighbourhood = Neighbourhood::parse(given.text("--neighbourhood", usual));
  space.layout = Layout::parse(given.text("--layout", "whole"));
  space.coding = parseCoding(given.text("--coding", "binary"));
  space.threshold = given.positive("--threshold").value_or(space.threshold);
  if (given.has("--threshold") && space.coding == Coding::Binary) {
    throw UsageError("Binary bits have no threshold: add --coding ternary or --coding magnitude.");
  }
  if (kind == MediaKind::Image && space.leastShape().frames > 1) {
    throw UsageError(fmt::format("{} holds images, but the neighbourhood {} with the layout {} needs clips.",
                                 given.text("DATA"), space.neighbourhood.name(), space.layout.name()));
  }
  validate(space, kind);
  validateBits(space, given.count("--bits").value_or(kUsualBits));
  return space;
}

}  // namespace lbpw::cli
