
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/features/grid_descriptor.hpp"

namespace lbpw {
namespace {

/// A neighbour with its threshold, which only those of the wide pool have.
using WrittenNeighbour = std::pair<Neighbour, float>;

WrittenNeighbour parseNeighbour(const std::string& text) {
  const auto refusal = [&] {
    return Error(
        "\"{}\" is not a neighbour. Write dx_dy or dx_dy_dt, as in neighbours=1_0/0_-2. In the wide pool, add "
        "@scale@kind@threshold@channel as needed, as in 1_0@4@above@12.5.",
        text);
  };
  const auto number = [&]<class Number>(const std::string& digits, Number) {
    const std::optional<Number> value = numberIn<Number>(digits);
    if (!value || !std::isfinite(double(*value))) throw refusal();
    return *value;
  };
  std::vector<std::string> fields = splitAt(text, '@');
  const std::vector<std::string> usual{"", "1", "sign", "0", "grey"};
  std::vector<std::string> place = splitAt(fields.front(), '_');
  if (place.size() == 2) place.emplace_back("0");
  if (place.size() != 3 || fields.size() > usual.size()) throw refusal();
  fields.insert(fields.end(), usual.begin() + std::ssize(fields), usual.end());
  WrittenNeighbour written{{number(place[0], 0), number(place[1], 0), number(place[2], 0), number(fields[1], 0)},
                           number(fields[3], 0.0F)};
  written.first.setKind(fields[2]);
  written.first.channel = Channel(indexOfName(channelNames(), fields[4], "channel"));
  if (written.first.kind != BitKind::Sign && written.second <= 0)
    throw Error("The neighbour {} needs a threshold above 0.", text);
  return written;
}

std::string spellNeighbour(const Neighbour& neighbour, const PatternSpace& space) {
  const auto& [dx, dy, dt, scale, kind, channel, strong] = neighbour;
  std::string text = fmt::format(fmt::runtime(dt == 0 ? "{0}_{1}" : "{0}_{1}_{2}"), dx, dy, dt);
  if (neighbour == Neighbour{dx, dy, dt}) return text;
  text += fmt::format("@{}", scale);
  if (neighbour == Neighbour{dx, dy, dt, scale}) return text;
  text += fmt::format("@{}@{}", neighbour.kindName(), space.thresholds.at(space.neighbourhood.indexOf(neighbour)));
  return channel == Channel::Grey ? text : text + "@" + channelNames()[int(channel)];
}

std::string spellStructure(const Structure& structure, const PatternSpace& space = {}) {
  const auto neighbours = mapped(structure, [&](const Neighbour& one) { return spellNeighbour(one, space); });
  return fmt::to_string(fmt::join(neighbours, "/"));
}

/// Checks the structures against their pool. A wide pool becomes the least that holds them, with their thresholds.
void settlePool(StructureSet& set, const std::vector<WrittenNeighbour>& written) {
  Neighbourhood& pool = set.space.neighbourhood;
  if (pool.wide) {
    for (const auto& [neighbour, threshold] : written) {
      pool.timeRadius = std::max(pool.timeRadius, int(neighbour.dt != 0));
      pool.colour = pool.colour || neighbour.channel != Channel::Grey;
    }
    set.space.thresholds.resize(pool.candidates().size());
  }
  for (const auto& [neighbour, threshold] : written) {
    const int index = pool.indexOf(neighbour);
    if (!pool.wide) continue;
    if (const float earlier = std::exchange(set.space.thresholds[index], threshold);
        earlier != 0 && earlier != threshold)
      throw Error("The neighbour {} has two thresholds.", spellNeighbour(neighbour, set.space));
  }
}

StructureSet givenStructures(const Arguments& arguments) {
  StructureSet set{patternSpaceOf(arguments)};
  std::vector<WrittenNeighbour> written;
  for (const std::string& text : splitAt(arguments.text("neighbours"), '+')) {
    Structure& structure = set.structures.emplace_back();
    for (const std::string& one : splitAt(text, '/')) {
      const Neighbour neighbour = written.emplace_back(parseNeighbour(one)).first;
      if (std::ranges::count(structure, neighbour) > 0) throw Error("The neighbour {} occurs twice.", one);
      structure.push_back(neighbour);
    }
  }
  settlePool(set, written);
  set.space.shared = int(set.structures.size()) == set.space.perPatch;
  if (int(set.structures.size()) != set.space.structureCount()) {
    throw Error("The layout {} takes one structure or {}, not {}.", set.space.layout.name(), set.space.structureCount(),
                set.structures.size());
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
  parameters.push_back(structuresParameter());
  return {.name = "custom",
          .title = "Custom",
          .summary = "A structure of your own.",
          .forClips = true,
          .parameters = parameters,
          .handMade = true,
          .needs =
              [](const Arguments& arguments, MediaKind kind) {
                const StructureSet set = givenStructures(arguments);
                return gridNeeds(set.space, int(std::ranges::max(set.structures, {}, &Structure::size).size()), kind);
              },
          .restore = [](const Arguments& arguments,
                        const nlohmann::json&) { return gridDescriptor(arguments, givenStructures(arguments)); }};
}

MethodSpec customMethod(const StructureSet& set) {
  const auto structures = mapped(set.structures, [&](const Structure& one) { return spellStructure(one, set.space); });
  MethodSpec spec{"custom", valuesOf(set.space)};
  spec.values["neighbours"] = fmt::to_string(fmt::join(structures, "+"));
  if (set.space.perPatch > 1) spec.values["structures"] = std::to_string(set.space.perPatch);
  return spec;
}

}  // namespace lbpw
