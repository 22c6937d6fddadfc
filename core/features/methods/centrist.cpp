#include "core/features/grid_descriptor.hpp"

namespace lbpw {
namespace {

PatternSpace censusSpace(const Arguments& arguments) {
  return {.neighbourhood = {1, 0}, .layout = layoutOf(arguments), .shared = true};
}

}  // namespace

Method centristMethod() {
  return {
      .name = "centrist",
      .title = "CENTRIST",
      .summary = "The fixed 3×3 on a 31-patch pyramid, with each patch's brightness and contrast (Wu and Rehg).",
      .parameters = {layoutParameter("pyramid"), statisticsParameter(true)},
      .definedByDefaults = true,
      .needs = [](const Arguments& arguments, MediaKind kind) { return gridNeeds(censusSpace(arguments), 8, kind); },
      .restore =
          [](const Arguments& arguments, const nlohmann::json&) {
            return gridDescriptor(arguments, {censusSpace(arguments), {squareRing()}});
          }};
}

}  // namespace lbpw
