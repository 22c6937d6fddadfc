#include "core/analysis/structure_lab.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/learn/entropy.hpp"
#include "core/learn/joint_selection.hpp"
#include "core/learn/learn_structures.hpp"
#include "core/learn/sample_selection.hpp"
#include "core/learn/wide_pool.hpp"
#include "core/model/pipeline.hpp"

namespace lbpw {

struct StructureLab::State {
  Corpus corpus;
  PatternSpace space;
  TrainingSet training;
  std::vector<InformationTable> tables;
  std::mutex poolMutex;
  std::shared_ptr<const PixelPool> pool;
  std::map<std::pair<int, int>, std::vector<Selection>> bySamples;  ///< By patch and bits, under the pool's mutex.

  /// Drawn outside the lock, so that no caller waits on another's job or is stopped with it.
  std::shared_ptr<const PixelPool> drawnPool(const Job& job) {
    std::unique_lock lock(poolMutex);
    if (pool) return pool;
    lock.unlock();
    auto drawn = std::make_shared<const PixelPool>(training, space, job);
    lock.lock();
    return pool = std::move(drawn);
  }

  Selection selectedBySamples(int bits, int index, const Job& job) {
    const std::pair key(space.patchOf(index), bits);
    std::unique_lock lock(poolMutex);
    if (!bySamples.contains(key)) {
      lock.unlock();
      auto selections = selectBySamples(samplePool(training, space, index, job.part(0, 0.3)), bits, job.part(0.3, 1));
      lock.lock();
      bySamples[key] = std::move(selections);
    }
    return bySamples[key].at(index % space.perPatch);
  }

  std::vector<double> bitsOf(const std::vector<PlacedStructure>& placed, const Job& job) const {
    std::vector<double> bits(placed.size());
    std::ranges::transform(trueInformation(training, space, placed, job), bits.begin(), &Information::bits);
    return bits;
  }
};

StructureLab::StructureLab(const Corpus& corpus, const PatternSpace& space, std::uint64_t seed, const Job& job) {
  validate(space, corpus.kind());
  const Corpus usable = corpus.atLeast(space.suitedTo(corpus.kind()).leastShape());
  requireTwoClasses(usable, usable.learnableSamples());
  const TrainingSet training(usable, usable.learnableSamples(), seed);
  const PatternSpace whole = calibrated(space, training, job.part(0, 0.1, "Counting patterns"));
  state_.reset(
      new State{usable, whole, training, informationTables(training, whole, job.part(0.1, 1, "Counting patterns"))});
}

const Corpus& StructureLab::corpus() const { return state_->corpus; }

const PatternSpace& StructureLab::space() const { return state_->space; }

const WhiteLevel& StructureLab::white() const { return state_->training.white(); }

const InformationTable& StructureLab::table(int index) const { return state_->tables.at(index); }

Selection StructureLab::select(Selector selector, int bits, int index, const Job& job) const {
  validate(space(), selector, bits);
  if (selector == Selector::SampleMi) return state_->selectedBySamples(bits, index, job);
  if (selector == Selector::Joint)
    return selectJointly(*state_->drawnPool(job.part(0, 0.3)), index, bits, job.part(0.3, 1));
  return lbpw::select(table(index), selector, bits, randomSelectorSeed(state_->training.seed(), index));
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

MeasuredInformation StructureLab::measure(const Structure& structure, int index, const Job& job) const {
  return measureInformation(state_->training, space(), {structure, index}, job.part(0, 1, "Measuring information"));
}

std::vector<double> StructureLab::informationCurve(const Structure& structure, int index, const Job& job) const {
  std::vector<PlacedStructure> prefixes;
  for (auto end = structure.begin(); end != structure.end();) prefixes.push_back({{structure.begin(), ++end}, index});
  return state_->bitsOf(prefixes, job.part(0, 1, "Measuring information"));
}

RandomRanking StructureLab::rankAmongRandom(const Structure& structure, int index, int count, const Job& job) const {
  std::vector<PlacedStructure> placed;
  for (int draw = 0; draw < count; ++draw) {
    const std::uint64_t seed = deriveSeed(state_->training.seed(), "rivals", draw);
    placed.push_back({randomStructure(space().neighbourhood, int(structure.size()), seed), index});
  }
  placed.push_back({structure, index});
  std::vector<double> bits = state_->bitsOf(placed, job.part(0, 1, "Measuring random structures"));
  const double own = bits.back();
  bits.pop_back();
  std::ranges::sort(bits);
  return {own, bits, int(std::ranges::lower_bound(bits, own - kScoreTolerance) - bits.begin())};
}

}  // namespace lbpw
