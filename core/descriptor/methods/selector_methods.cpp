#include <nlohmann/json.hpp>

#include "core/descriptor/grid_descriptor.hpp"
#include "core/descriptor/learned_summary_json.hpp"
#include "core/learn/learn_structures.hpp"

namespace lbpw {

Method selectorMethod(Selector selector) {
  const SelectorInfo& info = infoOf(selector);
  std::vector<Parameter> parameters = patternSpaceParameters();
  parameters.insert(parameters.begin(), Parameter::integer("bits", "Neighbours", 8, 1, 24,
                                                           "How many neighbours make a code; at most 16 if ternary."));
  return {.name = info.name,
          .title = info.title,
          .summary = info.summary,
          .family = Method::Family::Learned,
          .forClips = true,
          .effort = selector == Selector::Joint ? 4.0 : 1.0,
          .parameters = parameters,
          .needs = [](const Arguments& arguments,
                      MediaKind kind) { return gridNeeds(patternSpaceOf(arguments), arguments.integer("bits"), kind); },
          .fit =
              [selector](const Arguments& arguments, const TrainingSet& training, const Job& job) {
                const PatternSpace space = patternSpaceOf(arguments);
                return Fitted{
                    gridDescriptor({space, learnStructures(training, space, selector, arguments.integer("bits"), job)},
                                   arguments.isOn("statistics"))};
              },
          .restore =
              [](const Arguments& arguments, const nlohmann::json& saved) {
                return gridDescriptor({patternSpaceOf(arguments), saved.get<std::vector<Structure>>()},
                                      arguments.isOn("statistics"));
              }};
}

}  // namespace lbpw
