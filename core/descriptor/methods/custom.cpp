#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/descriptor/grid_descriptor.hpp"

namespace lbpw {
namespace {

Structure parseStructure(const std::string& text, const Neighbourhood& neighbourhood) {
  Structure structure;
  for (const std::string& neighbour : splitAt(text, '/')) {
    std::vector<std::string> parts = splitAt(neighbour, '_');
    if (parts.size() == 2) parts.emplace_back("0");
    if (parts.size() != 3 ||
        !std::ranges::all_of(parts, [](const auto& part) { return numberIn<int>(part).has_value(); })) {
      throw Error(
          fmt::format("\"{}\" is not a neighbour. Write dx_dy or dx_dy_dt, as in neighbours=1_0/0_-2.", neighbour));
    }
    const Neighbour offset{*numberIn<int>(parts[0]), *numberIn<int>(parts[1]), *numberIn<int>(parts[2])};
    neighbourhood.indexOf(offset);
    if (std::ranges::count(structure, offset) > 0)
      throw Error(fmt::format("The neighbour {} occurs twice.", neighbour));
    structure.push_back(offset);
  }
  return structure;
}

std::string spellStructure(const Structure& structure) {
  std::vector<std::string> neighbours;
  for (const Neighbour& offset : structure) {
    neighbours.push_back(
        fmt::format(fmt::runtime(offset.dt == 0 ? "{0}_{1}" : "{0}_{1}_{2}"), offset.dx, offset.dy, offset.dt));
  }
  return fmt::to_string(fmt::join(neighbours, "/"));
}

StructureSet givenStructures(const Arguments& arguments) {
  StructureSet set{patternSpaceOf(arguments)};
  for (const std::string& text : splitAt(arguments.text("neighbours"), '+')) {
    set.structures.push_back(parseStructure(text, set.space.neighbourhood));
  }
  set.space.shared = set.structures.size() == 1;
  if (int(set.structures.size()) != set.space.structureCount()) {
    throw Error(fmt::format("The layout {} takes one structure or {}, not {}.", set.space.layout.name(),
                            set.space.structureCount(), set.structures.size()));
  }
  return set;
}

}  // namespace

Method customStructureMethod() {
  std::vector<Parameter> parameters = patternSpaceParameters();
  parameters.insert(
      parameters.begin(),
      {Parameter::text("neighbours", "Neighbours", {spellStructure(squareRing())},
                       "dx_dy or dx_dy_dt, joined by /. Structures of several patches are joined by +."),
       Parameter::text("label", "Label", {""}, "Tells this structure from others in tables and figures.")});
  return {.name = "custom",
          .title = "Custom",
          .summary = "A structure of your own.",
          .forClips = true,
          .parameters = parameters,
          .needs =
              [](const Arguments& arguments, MediaKind kind) {
                const StructureSet set = givenStructures(arguments);
                return gridNeeds(set.space, int(std::ranges::max(set.structures, {}, &Structure::size).size()), kind);
              },
          .restore =
              [](const Arguments& arguments, const nlohmann::json&) {
                return gridDescriptor(givenStructures(arguments), arguments.isOn("statistics"));
              }};
}

MethodSpec customMethod(const StructureSet& set) {
  std::vector<std::string> structures(set.structures.size());
  std::ranges::transform(set.structures, structures.begin(), spellStructure);
  MethodSpec spec{"custom", valuesOf(set.space)};
  spec.values["neighbours"] = fmt::to_string(fmt::join(structures, "+"));
  return spec;
}

}  // namespace lbpw
