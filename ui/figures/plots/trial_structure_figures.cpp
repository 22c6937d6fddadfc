#include <algorithm>

#include "core/base/lists.hpp"
#include "core/features/method.hpp"
#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/panel_flow.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/structure_figures.hpp"

namespace lbpw::figures {
namespace {

constexpr std::size_t kMostTrialPanels = 12;

const StructureSet* gridOfTrial(const MethodResult& method, std::size_t trial) {
  if (trial >= method.trials.size()) return nullptr;
  const std::optional<StructureSet>& grid = method.trials[trial].learned.grid;
  return grid && !grid->structures.empty() ? &*grid : nullptr;
}

int firstStructureOf(const PatternSpace& space, int patch) {
  return patch * space.perPatch < space.structureCount() ? patch * space.perPatch : 0;
}

bool learnsItsGrid(const MethodResult& method) {
  return gridOfTrial(method, 0) != nullptr && std::ranges::none_of(allMethods(), [&](const Method& known) {
           return known.family != Method::Family::Learned && !known.handMade &&
                  (method.name + ':').starts_with(known.name + ':');
         });
}

bool hasPatches(const PatternSpace& space) { return space.structureCount() > space.perPatch; }

/// "Trial 4", "Trials 1, 2, 3, 5", or only their number.
std::string trialsTitle(const std::vector<int>& trials, std::size_t all) {
  constexpr std::size_t kMostNamed = 6;
  if (trials.size() == all && all > 1) return "All " + std::to_string(all) + " trials";
  if (trials.size() > kMostNamed) return std::to_string(trials.size()) + " trials";
  QStringList numbers;
  for (const int trial : trials) numbers << QString::number(trial + 1);
  return (trials.size() == 1 ? "Trial " : "Trials ") + numbers.join(", ").toStdString();
}

}  // namespace

Figure firstTrialFigure(const ExperimentResult& result, std::size_t most) {
  std::vector<StructurePanel> panels;
  QStringList patches;
  bool divided = false;
  std::size_t methods = 0;
  // Beside a fixed grid, such as the 3×3, the neighbours that the learned ones share would not stand out.
  const bool learnedOnly = std::ranges::count_if(result.methods, learnsItsGrid) > 1;
  for (const MethodResult& method : result.methods) {
    const StructureSet* set = gridOfTrial(method, 0);
    if (!set || (learnedOnly && !learnsItsGrid(method)) || methods++ >= most) continue;
    std::ranges::move(panelsOfPatch(method.title, *set, 0), std::back_inserter(panels));
    while (std::ssize(panels) > patches.size()) patches << patchText(set->space, 0);
    divided = divided || hasPatches(set->space);
  }
  if (panels.empty()) return {};
  const bool alike = patches.count(patches.front()) == patches.size();
  for (qsizetype panel = 0; divided && !alike && panel < patches.size(); ++panel)
    panels[panel].note = patches[panel].toStdString();
  const Figure figure = structuresFigure({}, std::move(panels)).named("structures", "Structures of trial 1");
  return divided && alike ? captioned(figure, "For " + patches.front() + '.') : figure;
}

Figure pickFrequencyFigure(const ExperimentResult& result, std::optional<int> patch) {
  std::vector<PickFrequencies> panels;
  QString caption;
  for (const MethodResult& method : result.methods) {
    const StructureSet* set = gridOfTrial(method, 0);
    if (!set) continue;
    const PatternSpace& space = set->space;
    const int first = firstStructureOf(space, patch.value_or(0));
    PickFrequencies panel{method.title, pickFrequencies(method, patch ? std::optional(first) : std::nullopt),
                          space.neighbourhood};
    for (int k = 1; patch && k < space.perPatch; ++k) {
      std::ranges::transform(panel.shares, pickFrequencies(method, first + k), panel.shares.begin(),
                             [k](double mean, double share) { return (k * mean + share) / (k + 1); });
    }
    // A trial whose training set was mostly grey has no colour tests, which come last.
    panel.shares.resize(space.neighbourhood.candidates().size());
    panels.push_back(std::move(panel));
    if (hasPatches(space) && caption.isEmpty())
      caption = patch ? "For " + patchText(space, first) + '.' : QString("Over all patches.");
  }
  return captioned(pickFrequencyFigure(panels), caption);
}

Figure trialStructuresFigure(const MethodResult& method, int patch) {
  struct Agreeing {
    std::vector<int> trials;
    const StructureSet* set;
  };
  const auto structuresOf = [patch](const StructureSet& set) {
    return std::span(set.structures).subspan(firstStructureOf(set.space, patch), set.space.perPatch);
  };
  std::vector<Agreeing> groups;
  for (std::size_t trial = 0; trial < method.trials.size(); ++trial) {
    const StructureSet* set = gridOfTrial(method, trial);
    if (!set) return {};
    auto group = std::ranges::find_if(groups, [&](const Agreeing& known) {
      return std::ranges::equal(structuresOf(*known.set), structuresOf(*set));
    });
    if (group == groups.end()) group = groups.insert(group, {{}, set});
    group->trials.push_back(int(trial));
  }
  if (groups.empty()) return {};
  const PatternSpace& space = groups.front().set->space;
  QStringList caption;
  if (hasPatches(space)) caption << "For " + patchText(space, firstStructureOf(space, patch)) + '.';
  const std::size_t most = std::max<std::size_t>(kMostTrialPanels / space.perPatch, 2);
  if (groups.size() > most) {
    std::ranges::stable_sort(groups, std::greater{}, [](const Agreeing& group) { return group.trials.size(); });
    caption << QString("The %1 commonest of %2 outcomes.").arg(most).arg(groups.size());
    groups.resize(most);
  }
  std::vector<StructurePanel> panels;
  for (const Agreeing& group : groups)
    std::ranges::move(
        panelsOfPatch(trialsTitle(group.trials, method.trials.size()), *group.set, firstStructureOf(space, patch)),
        std::back_inserter(panels));
  return captioned(structuresFigure({}, std::move(panels)), caption.join(' '))
      .named("trials-" + method.title, "Each trial's structure: " + textOf(method.title));
}

Figure sharedNeighboursFigure(const std::vector<NamedResult>& datasets) {
  // A method's frequencies in each dataset. Images and clips have other pools, and are kept apart.
  std::vector<std::pair<std::string, std::vector<PickFrequencies>>> methods;
  for (const auto& [name, result] : datasets) {
    for (const MethodResult& method : result->methods) {
      if (!learnsItsGrid(method)) continue;
      const Neighbourhood& pool = gridOfTrial(method, 0)->space.neighbourhood;
      auto known = std::ranges::find_if(
          methods, [&](const auto& one) { return one.first == method.title && one.second.front().pool == pool; });
      if (known == methods.end()) known = methods.insert(known, {method.title, {}});
      known->second.push_back({method.title + ", " + name, pickFrequencies(method, std::nullopt), pool});
      known->second.back().shares.resize(pool.candidates().size());
    }
  }
  std::vector<PickFrequencies> means;
  std::vector<PickFrequencies> columns;
  QStringList always;
  for (const auto& [title, each] : methods) {
    if (each.size() < 2) continue;
    const Structure candidates = each.front().pool.candidates();
    PickFrequencies& mean = means.emplace_back(PickFrequencies{title, {}, each.front().pool});
    Structure certain;
    for (std::size_t place = 0; place < candidates.size(); ++place) {
      mean.shares.push_back(totalOf(mapped(each, [&](const auto& one) { return one.shares[place]; })) /
                            double(each.size()));
      if (mean.shares.back() > 1 - 1e-9) certain.push_back(candidates[place]);
    }
    always << textOf(title) + ": " + (certain.empty() ? QString("none") : neighboursText(certain, mean.pool));
    columns.push_back(mean);
    columns.insert(columns.end(), each.begin(), each.end());
  }
  if (means.empty()) return {};
  const Figure drawn =
      captioned(pickFrequencyFigure(means), "Chosen in every trial of every dataset, by " + always.join("; by ") + '.');
  return Figure({.id = "shared-neighbours",
                 .title = "Neighbours chosen across the datasets",
                 .draw = [drawn](Canvas& canvas, const QRectF& area) { drawn.draw(canvas, area); },
                 .table = [columns] { return pickFrequencyFigure(columns).table(); },
                 .height = [drawn](double width) { return drawn.heightFor(width); }});
}

std::vector<Figure> trialStructureFigures(const ExperimentResult& result) {
  std::vector<Figure> figures{firstTrialFigure(result), pickFrequencyFigure(result)};
  for (const MethodResult& method : result.methods) {
    if (method.trials.size() > 1) figures.push_back(trialStructuresFigure(method));
  }
  return withoutEmpty(std::move(figures));
}

}  // namespace lbpw::figures
