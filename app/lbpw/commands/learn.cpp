#include <fmt/format.h>

#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/flags/space_flags.hpp"
#include "app/lbpw/output/learned_text.hpp"
#include "app/lbpw/output/neighbours_json.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"
#include "core/evaluation/preset.hpp"
#include "core/select/learn_structures.hpp"
#include "core/tasks/regress/binned_corpus.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/structure_figures.hpp"

namespace lbpw::cli {
namespace {

/// One entry for each structure; the last three are empty unless asked for.
struct Learning {
  std::vector<std::string> patches;
  std::vector<LearnedStructure> structures;
  std::vector<Interval> intervals;
  std::vector<RandomRanking> rankings;
  std::vector<StructureWorth> worths;
};

Learning learnAll(const StructureLab& lab, Selector selector, int bits, bool withIntervals, int randomCount,
                  const Job& job) {
  const bool measuresMore = withIntervals || randomCount > 0;
  Learning learning{.structures = lab.learn(selector, bits, job.part(0, measuresMore ? 0.3 : 1, "Learning"))};
  const int count = lab.space().structureCount();
  for (int index = 0; index < count; ++index) {
    learning.patches.push_back(lab.space().nameOf(index));
    const Structure structure = structureOf(learning.structures[index].selection);
    const Job step = job.part(0.3, 1, "Measuring").step(index, count);
    if (withIntervals) learning.intervals.push_back(lab.measure(structure, index, step.step(0, 2)).interval);
    if (randomCount > 0) {
      learning.rankings.push_back(lab.rankAmongRandom(structure, index, randomCount, step.step(1, 2)));
    }
  }
  return learning;
}

Json learningJson(const Learning& learning, const PatternSpace& space, MediaKind kind) {
  Json structures = Json::array();
  for (std::size_t index = 0; index < learning.structures.size(); ++index) {
    const auto& [selection, trueInformation, bias] = learning.structures[index];
    Json entry = {{"patch", learning.patches[index]},
                  {"neighbours", neighboursJson(structureOf(selection), kind)},
                  {"gains", mapped(selection, &SelectionStep::gain)},
                  {"approximate_mi", approximateInformation(selection)},
                  {"true_mi", trueInformation},
                  {"bias", bias}};
    if (space.neighbourhood.wide) entry["tests"] = testsJson(structureOf(selection), space);
    if (!learning.intervals.empty())
      entry["interval"] = {learning.intervals[index].low, learning.intervals[index].high};
    if (!learning.rankings.empty()) {
      entry["random"] = {{"beaten", learning.rankings[index].beaten}, {"true_mi", learning.rankings[index].random}};
    }
    if (!learning.worths.empty()) {
      entry["accuracy"] = learning.worths[index].accuracy;
      for (const auto& [bits, share, interval] : learning.worths[index].bits) {
        entry["bit_worth"].push_back(
            {{"information_lost", bits}, {"accuracy_lost", share}, {"interval", {interval.low, interval.high}}});
      }
    }
    structures.push_back(std::move(entry));
  }
  return structures;
}

std::string selectionText(const Neighbourhood& neighbourhood, const Selection& selection, Selector selector) {
  // Sample-MI's score is no amount of information.
  TextTable steps({"Step", "Neighbour", selector == Selector::SampleMi ? "Gain (score)" : "Gain (bits)", "Given"});
  int number = 0;
  for (const SelectionStep& step : selection) {
    steps.add({std::to_string(++number), offsetText(neighbourhood, step.neighbour), bitsText(step.gain),
               step.condition ? offsetText(neighbourhood, *step.condition) : ""});
  }
  if (neighbourhood.wide) return "\n" + steps.text();
  return fmt::format("\n{}\n{}", gridText(neighbourhood, structureOf(selection)), steps.text());
}

std::string learningText(const Learning& learning, const Neighbourhood& neighbourhood, Selector selector) {
  const bool single = learning.structures.size() == 1;
  const bool inRows = !single && !neighbourhood.wide;
  std::string steps;
  TextTable table({"Patch", "Sum of gains", "True (bits)", "95% interval", "Random ones beaten", "Neighbours"});
  for (std::size_t index = 0; index < learning.structures.size(); ++index) {
    const LearnedStructure& learned = learning.structures[index];
    std::string interval;
    std::string rank;
    std::string neighbours;
    if (!learning.intervals.empty()) {
      interval = bitsText(learning.intervals[index].low) + " to " + bitsText(learning.intervals[index].high);
    }
    if (!learning.rankings.empty()) {
      rank = fmt::format("{} of {}", learning.rankings[index].beaten, learning.rankings[index].random.size());
    }
    for (const SelectionStep& step : learned.selection) neighbours += offsetText(neighbourhood, step.neighbour) + " ";
    table.add({single ? "" : learning.patches[index], bitsText(approximateInformation(learned.selection)),
               bitsText(learned.trueInformation), interval, rank, inRows ? neighbours : ""});
    if (!inRows)
      steps += (single ? "" : "\n" + learning.patches[index] + ":") +
               selectionText(neighbourhood, learned.selection, selector);
  }
  return steps + "\n" + table.text();
}

std::string worthText(const Learning& learning, const Neighbourhood& neighbourhood) {
  std::string text;
  for (std::size_t index = 0; const StructureWorth& worth : learning.worths) {
    TextTable table({"Without", "Information lost (bits)", "Accuracy lost (points)", "95% interval"});
    for (std::size_t bit = 0; const auto& [bits, share, interval] : worth.bits) {
      table.add({offsetText(neighbourhood, worth.structure[bit++]), bitsText(bits), fixedText(100 * share, 1),
                 fixedText(100 * interval.low, 1) + " to " + fixedText(100 * interval.high, 1)});
    }
    text += fmt::format("\nWith all bits{}, cross-validation among {} samples gives {}.\n\n{}",
                        learning.worths.size() > 1 ? " of " + learning.patches[index++] : "", worth.samples,
                        percentText(worth.accuracy), table.text());
  }
  return text;
}

void addBiasWarning(const std::vector<LearnedStructure>& structures, std::vector<std::string>& warnings) {
  constexpr double kTolerableBias = 0.1;
  const auto biased = std::ranges::count_if(structures, [](const LearnedStructure& learned) {
    return learned.bias > kTolerableBias * learned.trueInformation;
  });
  if (biased == 0) return;
  warnings.push_back(fmt::format(
      "Over a tenth of the true information{} is bias from having few pixels for so many codes. Use fewer bits, larger "
      "patches or more samples.",
      structures.size() > 1 ? fmt::format(" of {} of the {} structures", biased, structures.size()) : ""));
}

struct Learn : Command {
  using Command::Command;

  DataFlags data{app};
  FlagGroup own{app, "Learning"};
  Option<Selector> chosen{
      own,
      {"--selector", "NAME", "mcmi, mmcmi, max-relevance, mrmr, cife, mjmi, joint, sample-mi, random (mcmi)"},
      parseSelector};
  Flag shared{own, {"--shared", "", "One structure for all patches, not one each"}};
  Option<int> structures{
      own, {"--structures", "N", "Complementary structures for each patch, by sample-mi (1)"}, countIn};
  Flag intervals{own, {"--intervals", "", "Give the true information an interval, from resampling samples"}};
  Option<int> amongRandom{own, {"--among-random", "N", "Rank each structure among N random ones"}, countIn};
  Flag bitWorth{own, {"--bit-worth", "", "Measure the information and accuracy lost without each bit"}};
  SpaceFlags shape{app};
  LoadingFlags loading{app};
  FigureFlags drawings{app};

  Answer execute(Run& run) const override {
    const Job& job = run.job;
    const SelectorInfo& selector = infoOf(chosen.value_or(Selector::Mcmi));
    const int bits = shape.bitCount();
    const Survey surveyed = survey(data.source(), sampleTaskOf(data.source()), run);
    PatternSpace space = shape.spaceFor(surveyed, selector.selector);
    space.shared = shared.given();
    space.perPatch = structures.value_or(1);
    validate(space, selector.selector, bits);
    drawings.plan(run);

    const Corpus corpus = binnedCorpus(Corpus::load(
        surveyed.source, {loading.over(), space.neighbourhood.wide, loading.pixelBudget(), true, surveyed.dataset.task},
        job.part(0, 0.5, "Reading")));
    const StructureLab lab(corpus, space, run.seed.value_or(1), job.part(0.5, 0.6, "Counting pairs"));
    const double learned = bitWorth.given() ? 0.7 : 0.95;
    Learning learning =
        learnAll(lab, selector.selector, bits, intervals.given(), amongRandom.get(), job.part(0.6, learned));
    for (int index = 0; bitWorth.given() && index < lab.space().structureCount(); ++index) {
      learning.worths.push_back(worthOfBits(lab, structureOf(learning.structures[index].selection), index,
                                            defaultExperiment(surveyed.kind, {}).classifier,
                                            job.part(learned, 0.95).step(index, lab.space().structureCount())));
    }
    const Dataset& dataset = lab.corpus().dataset();
    const std::size_t samples = lab.corpus().learnableSamples().size();
    Answer answer{{{"selector", selector.name},
                   {"neighbourhood", space.neighbourhood.name()},
                   {"layout", space.layout.name()},
                   {"samples", samples},
                   {"structures", learningJson(learning, lab.space(), surveyed.kind)}},
                  fmt::format("{}: {} of the {} neighbourhood, from {} {}{}.\n", selector.title,
                              countOf(bits, "neighbour"), space.neighbourhood.name(), samples,
                              dataset.bringsSplit() ? "training " : "", sampleNoun(dataset, surveyed.kind) + 's') +
                      learningText(learning, lab.space().neighbourhood, selector.selector) +
                      worthText(learning, lab.space().neighbourhood)};
    std::vector<std::string> warnings = dataset.warnings;
    addBiasWarning(learning.structures, warnings);
    reportProblems(dataset.skipped, warnings, answer);
    const auto draw = [&] {
      std::vector<figures::Figure> all = figures::figuresOf(lab, {{selector.title, learning.structures}});
      for (int index = 0; const RandomRanking& ranking : learning.rankings)
        all.push_back(figures::randomRankFigure(ranking, selector.title, figures::measuredText(lab, index++)));
      for (int index = 0; const StructureWorth& worth : learning.worths)
        all.push_back(figures::bitWorthFigure(worth, selector.title, lab, index++));
      return all;
    };
    drawings.save(draw, answer, run, job.part(0.95, 1, "Drawing"));
    return answer;
  }
};

}  // namespace

Subcommand learnCommand() {
  return {"learn", "Learn which neighbours tell the classes apart",
          "textures --selector mmcmi --bits 10 --layout pyramid", declare<Learn>};
}

}  // namespace lbpw::cli
