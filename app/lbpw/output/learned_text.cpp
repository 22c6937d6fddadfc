#include "app/lbpw/output/learned_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/lbpw/output/text.hpp"

namespace lbpw::cli {
namespace {

std::string gridCellText(const Structure& structure, const Neighbour& offset) {
  if (offset == Neighbour{}) return "x";
  const auto place = std::ranges::find(structure, offset);
  return place == structure.end() ? "." : std::to_string(place - structure.begin() + 1);
}

struct PartTally {
  const BankPart* part = nullptr;
  double weight = 0;
  double accuracyAlone = 0;
  int trials = 0;
};

}  // namespace

std::string gridText(const Neighbourhood& neighbourhood, const Structure& structure) {
  std::string text;
  if (neighbourhood.wide) {
    for (std::size_t bit = 0; bit < structure.size(); ++bit)
      text += fmt::format("{:>3}  {}\n", bit + 1, offsetText(neighbourhood, structure[bit]));
    return text;
  }
  const int radius = neighbourhood.radius;
  const int timeRadius = neighbourhood.timeRadius;
  if (timeRadius > 0) {
    for (int dt = -timeRadius; dt <= timeRadius; ++dt) {
      const std::string heading = (neighbourhood.voxels ? "z" : "t") + (dt == 0 ? "" : fmt::format("{:+}", dt));
      text +=
          fmt::format("{:>{}}{}", heading, 3 * radius + 4, dt == timeRadius ? "\n" : std::string(3 * radius + 2, ' '));
    }
  }
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dt = -timeRadius; dt <= timeRadius; ++dt) {
      for (int dx = -radius; dx <= radius; ++dx) text += fmt::format("{:>3}", gridCellText(structure, {dx, dy, dt}));
      text += dt == timeRadius ? "\n" : "   ";
    }
  }
  if (const auto& grid = neighbourhood.voxels)
    text += fmt::format("  Steps of {} along {}, {} and {}\n", grid->spacing.text(), grid->axes[0], grid->axes[1],
                        grid->axes[2]);
  return text;
}

std::string offsetText(const Neighbourhood& neighbourhood, const Neighbour& neighbour) {
  const auto& [dx, dy, dt, scale, kind, channel, strong] = neighbour;
  std::string text = fmt::format(fmt::runtime(neighbourhood.timeRadius == 0 ? "({0},{1})" : "({0},{1},{2})"),
                                 dx * scale, dy * scale, dt);
  if (!neighbourhood.wide) return text;
  if (neighbour.isRing()) text = fmt::format("ring {}", dx * scale);
  return fmt::format("{} {} of {} at scale {}", text, neighbour.kindName(), channelNames()[int(channel)], scale);
}

std::string bankText(const std::vector<BankSummary>& banks) {
  std::vector<PartTally> tallies;
  const bool validated = std::ranges::all_of(banks, &BankSummary::validated);
  double validation = 0;
  for (const BankSummary& bank : banks) {
    validation += bank.validationAccuracy / double(banks.size());
    for (const BankPart& part : bank.parts) {
      if (part.weight == 0) continue;
      auto tally = std::ranges::find_if(tallies, [&](const PartTally& known) {
        return known.part->name == part.name && known.part->pooling == part.pooling;
      });
      if (tally == tallies.end()) tally = tallies.insert(tally, {&part});
      tally->weight += part.weight / double(banks.size());
      tally->accuracyAlone += part.accuracyAlone;
      ++tally->trials;
    }
  }
  std::ranges::stable_sort(tallies, std::greater(), &PartTally::weight);

  const bool numeric = banks.front().numeric;
  const auto score = [&](double value) { return numeric ? fixedText(value, 2) : percentText(value); };
  TextTable table({"Part", "Pooling", "Share", numeric ? "R² alone" : "Accuracy alone", "Trials"});
  for (const PartTally& tally : tallies) {
    table.add({tally.part->name, tally.part->pooling, percentText(tally.weight),
               validated ? score(tally.accuracyAlone / tally.trials) : "",
               banks.size() > 1 ? fmt::format("{} of {}", tally.trials, banks.size()) : ""});
  }
  if (!validated) return "What auto chose (nothing could be held out to validate it):\n" + table.text();
  return fmt::format("What auto chose ({} on validation inside the training set):\n{}",
                     (numeric ? "R² " : "") + score(validation), table.text());
}

}  // namespace lbpw::cli
