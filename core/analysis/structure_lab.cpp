#include "core/analysis/structure_lab.hpp"

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/select/learn_structures.hpp"
#include "core/select/sample_selection.hpp"
#include "core/tasks/classify/pipeline.hpp"

namespace lbpw {

struct StructureLab::State {
  Corpus corpus;
  PatternSpace space;
  TrainingSet training;
  std::vector<InformationTable> tables;
  std::uint64_t id;
  std::mutex mutex;                                                                  ///< Guards the rest.
  std::map<int, std::shared_ptr<const PixelPool>> pools;                             ///< One for all patches.
  std::map<int, std::shared_ptr<const PixelPool>> samplePools;                       ///< That of the latest patch.
  std::map<std::tuple<Selector, int, int>, std::vector<SelectionHistory>> searches;  ///< By patch and bits.

  /// What is missing is made outside the lock, so that no caller waits on another's job or is stopped with it.
  template <class Key, class Value>
  Value remembered(std::map<Key, Value>& known, const Key& key, bool alone, const auto& make) {
    std::unique_lock lock(mutex);
    if (known.contains(key)) return known[key];
    lock.unlock();
    Value made = make();
    lock.lock();
    if (alone) known.clear();
    return known[key] = std::move(made);
  }

  std::shared_ptr<const PixelPool> drawnPool(const Job& job) {
    return remembered(pools, 0, true, [&] { return std::make_shared<PixelPool>(training, space, job); });
  }

  std::shared_ptr<const PixelPool> samplePoolOf(int index, const Job& job) {
    const auto draw = [&] { return std::make_shared<PixelPool>(samplePool(training, space, index, job)); };
    return remembered(samplePools, space.patchOf(index), true, draw);
  }

  SelectionHistory searched(Selector selector, int bits, int index, const Job& job) {
    const auto search = [&] {
      if (selector != Selector::Joint) return mapped(selectBySamples(training, space, index, bits, job), historyOf);
      return std::vector{searchJointly(*drawnPool(job.part(0, 0.3)), index, bits, job.part(0.3, 1))};
    };
    return remembered(searches, {selector, space.patchOf(index), bits}, false, search).at(index % space.perPatch);
  }

  std::vector<double> bitsOf(const std::vector<PlacedStructure>& placed, const Job& job) const {
    return mapped(trueInformation(training, space, placed, job), &Information::bits);
  }
};

Corpus withColourFor(const PatternSpace& space, const Corpus& corpus, const Job& job) {
  LoadOptions options = corpus.options();
  if (!space.neighbourhood.wide || corpus.kind() != MediaKind::Image || options.keepColour || !corpus.hasAnyColour())
    return corpus;
  options.keepColour = true;
  return Corpus::fromSamples(corpus.dataset(), options, job);
}

StructureLab::StructureLab(const Corpus& corpus, const PatternSpace& space, std::uint64_t seed, const Job& job) {
  static std::atomic<std::uint64_t> labsMade = 0;
  validate(space, corpus.kind());
  Corpus usable = corpus.atLeast(space.suitedTo(corpus.kind()).leastShape());
  requireTwoClasses(usable, usable.learnableSamples());
  usable = withColourFor(space, usable, job.part(0, 0.2, "Reading colour"));
  const TrainingSet training(usable, usable.learnableSamples(), seed);
  const Job counting = job.part(usable.options() == corpus.options() ? 0 : 0.2, 1, "Counting patterns");
  const PatternSpace whole = calibrated(space, training, counting.part(0, 0.1));
  state_ = std::make_shared<State>(usable, whole, training, informationTables(training, whole, counting.part(0.1, 1)),
                                   ++labsMade);
}

const Corpus& StructureLab::corpus() const { return state_->corpus; }

const PatternSpace& StructureLab::space() const { return state_->space; }

const TrainingSet& StructureLab::training() const { return state_->training; }

std::uint64_t StructureLab::id() const { return state_->id; }

const InformationTable& StructureLab::table(int index) const { return state_->tables.at(index); }

Selection StructureLab::select(Selector selector, int bits, int index, const Job& job) const {
  return history(selector, bits, index, job).selection;
}

SelectionHistory StructureLab::history(Selector selector, int bits, int index, const Job& job) const {
  validate(space(), selector, bits);
  if (infoOf(selector).needsPixels) return state_->searched(selector, bits, index, job);
  return historyOf(lbpw::select(table(index), selector, bits, randomSelectorSeed(training().seed(), index)));
}

std::vector<LearnedStructure> StructureLab::learn(Selector selector, int bits, const Job& job) const {
  validate(space(), selector, bits);
  const double selected = infoOf(selector).needsPixels ? 0.8 : 0;
  if (selector == Selector::Joint) prepareEstimates(job.part(0, 0.2));
  std::vector<LearnedStructure> learned(space().structureCount());
  std::vector<PlacedStructure> placed(learned.size());
  const int perPatch = space().perPatch;
  const Job selecting = job.part(selected / 4, selected, "Selecting neighbours");
  parallelFor(learned.size() / perPatch, selecting, [&](std::size_t patch) {
    for (int index = int(patch) * perPatch; index < int(patch + 1) * perPatch; ++index) {
      learned[index].selection = select(selector, bits, index, learned.size() == 1 ? selecting : job.quiet());
      placed[index] = {structureOf(learned[index].selection), index};
    }
  });
  const std::vector<Information> information =
      trueInformation(state_->training, space(), placed, job.part(selected, 1, "Measuring information"));
  for (std::size_t index = 0; index < learned.size(); ++index) {
    learned[index].trueInformation = information[index].bits;
    learned[index].bias = information[index].bias;
  }
  return learned;
}

void StructureLab::prepareEstimates(const Job& job) const { state_->drawnPool(job.part(0, 1, "Drawing pixels")); }

double StructureLab::estimate(const Structure& structure, int index) const {
  return state_->drawnPool({})->estimate(structure, index);
}

double StructureLab::sampleInformation(const Structure& structure, int index, const Job& job) const {
  return structure.empty() ? 0 : lbpw::sampleInformation(*state_->samplePoolOf(index, job), structure);
}

std::vector<CandidateScore> StructureLab::gains(const Structure& structure, int index, Criterion criterion,
                                                const Job& job) const {
  const Job drawing = job.part(0, 0.3, "Drawing pixels");
  const Job scoring = job.part(0.3, 1, "Scoring candidates");
  if (criterion == Criterion::Pixel) return jointGains(*state_->drawnPool(drawing), index, structure, scoring);
  return sampleGains(*state_->samplePoolOf(index, drawing), structure, scoring);
}

MeasuredInformation StructureLab::measure(const Structure& structure, int index, const Job& job) const {
  return measureInformation(state_->training, space(), {structure, index}, job.part(0, 1, "Measuring information"));
}

std::vector<double> StructureLab::informationCurve(const Structure& structure, int index, const Job& job) const {
  std::vector<PlacedStructure> prefixes;
  for (auto end = structure.begin(); end != structure.end();) prefixes.push_back({{structure.begin(), ++end}, index});
  return state_->bitsOf(prefixes, job.part(0, 1, "Measuring information"));
}

RandomRanking StructureLab::rankAmongRandom(const Structure& structure, int index, int count, const Job& job) const {
  auto placed = mapped(indicesBelow(count), [&](int draw) {
    const std::uint64_t seed = deriveSeed(state_->training.seed(), "rivals", draw);
    return PlacedStructure{randomStructure(space().neighbourhood, int(structure.size()), seed), index};
  });
  placed.push_back({structure, index});
  std::vector<double> bits = state_->bitsOf(placed, job.part(0, 1, "Measuring random structures"));
  const double own = bits.back();
  bits.pop_back();
  std::ranges::sort(bits);
  return {own, bits, int(std::ranges::lower_bound(bits, own - kScoreTolerance) - bits.begin())};
}

}  // namespace lbpw
