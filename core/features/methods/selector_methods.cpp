
#include "core/base/json_arrays.hpp"
#include "core/features/grid_descriptor.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/select/learn_structures.hpp"

namespace lbpw {

Method selectorMethod(Selector selector) {
  const SelectorInfo& info = infoOf(selector);
  std::vector<Parameter> parameters = patternSpaceParameters();
  parameters.insert(parameters.begin(), Parameter::integer("bits", "Neighbours", 8, 1, 24,
                                                           "How many neighbours make a code; at most 16 if ternary."));
  if (selector == Selector::SampleMi || selector == Selector::Random) parameters.push_back(structuresParameter());
  if (selector == Selector::SampleMi) {
    Parameter& pool = *std::ranges::find(parameters, "neighbourhood", &Parameter::name);
    pool.fallback = pool.clipFallback = "wide";
  }
  return {.name = info.name,
          .title = info.title,
          .summary = info.summary,
          .family = Method::Family::Learned,
          .forClips = true,
          .effort = info.needsPixels ? 4.0 : 1.0,
          .parameters = parameters,
          .needs = [](const Arguments& arguments,
                      MediaKind kind) { return gridNeeds(patternSpaceOf(arguments), arguments.integer("bits"), kind); },
          .fit =
              [selector](const Arguments& arguments, const TrainingSet& training, const Job& job) {
                const PatternSpace space = calibrated(patternSpaceOf(arguments), training, job.part(0, 0.05));
                return Fitted{gridDescriptor(
                    arguments,
                    {space, learnStructures(training, space, selector, arguments.integer("bits"), job.part(0.05, 1))})};
              },
          .restore =
              [](const Arguments& arguments, const nlohmann::json& saved) {
                const PatternSpace space = patternSpaceOf(arguments);
                const StructureSet set = space.neighbourhood.wide
                                             ? saved.get<StructureSet>()
                                             : StructureSet{space, saved.get<std::vector<Structure>>()};
                requireConsistent(set.space.layout == space.layout &&
                                  set.space.neighbourhood.wide == space.neighbourhood.wide);
                return gridDescriptor(arguments, set);
              }};
}

}  // namespace lbpw
