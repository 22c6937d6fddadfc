
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/features/auto/part.hpp"
#include "core/pattern/histogram.hpp"
#include "core/pattern/tile.hpp"
#include "core/select/information_table.hpp"
#include "core/select/learn_structures.hpp"
#include "core/select/pixel_pool.hpp"
#include "core/select/sample_selection.hpp"
#include "core/select/selection.hpp"

namespace lbpw {
namespace {

constexpr int kSquareSymmetries = 8;
constexpr int kPartBits = 8;
constexpr int kPartBins = 1 << kPartBits;

/// The structure under one of the square's symmetries; number 0 is the identity.
Structure underSymmetry(Structure structure, int symmetry) {
  for (Neighbour& offset : structure) {
    if ((symmetry & 1) != 0) offset.dx = -offset.dx;
    if ((symmetry & 2) != 0) offset.dy = -offset.dy;
    if ((symmetry & 4) != 0) std::swap(offset.dx, offset.dy);
  }
  return structure;
}

class HistogramPart : public Part {
 public:
  HistogramPart(Layer layer, std::vector<PatternSpace> spaces, std::vector<Structure> structures)
      : layer_(layer), spaces_(std::move(spaces)), structures_(std::move(structures)) {
    requireConsistent(!spaces_.empty() && spaces_.size() == structures_.size());
    for (std::size_t index = 0; index < spaces_.size(); ++index) {
      requireConsistent(structures_[index].size() == kPartBits && spaces_[index].layout == Layout{} &&
                        spaces_[index].perPatch == 1);
      for (const Neighbour& offset : structures_[index]) spaces_[index].neighbourhood.indexOf(offset);
      requireConsistent(spaces_[index].neighbourhood == spaces_.front().neighbourhood &&
                        (!isWide() || std::ranges::all_of(structures_[index], &Neighbour::isRing)));
      size_ += spaces_[index].codesPerCentre() * kPartBins;
    }
    for (int symmetry = 0; symmetry < symmetries(); ++symmetry) {
      for (std::size_t index = 0; index < spaces_.size(); ++index) {
        for (int half = 0; half < spaces_[index].halves(); ++half)
          codes_.push_back(spaces_[index].testsOf(underSymmetry(structures_[index], symmetry), half));
      }
    }
  }

  int dimension(Invariance /*invariance*/) const override { return size_; }

  void add(Layers& layers, std::vector<double>& sums, const Job& job) const override {
    sums.resize(std::size_t(symmetries()) * size_);
    std::vector tallies(codes_.size(), CodeTally(kPartBits));
    const auto countAll = [&](int /*patch*/, Tile& tile) {
      for (std::size_t code = 0; code < codes_.size(); ++code) tile.addCodesTo(tallies[code], codes_[code]);
    };
    forEachPatchTile(layers.media(layer_), {}, spaces_.front().neighbourhood, everyPatch, job, countAll,
                     isWide() ? kByteTileCentres : kBlendedTileCentres);
    auto sum = sums.begin();
    for (CodeTally& tally : tallies) {
      for (const std::uint64_t count : tally.take().counts) *sum++ += double(std::int64_t(count));
    }
  }

  std::vector<RowVector> finish(const std::vector<double>& sums,
                                const std::vector<Invariance>& invariances) const override {
    const Matrix counts = Eigen::Map<const Eigen::MatrixXd>(sums.data(), size_, symmetries()).transpose().cast<float>();
    const Matrix roots = (counts / std::max(1.0F, counts.row(0).head(kPartBins).sum())).cwiseSqrt();
    return mapped(invariances, [&](Invariance invariance) {
      return invariance == Invariance::Rotation ? RowVector(roots.colwise().mean()) : RowVector(roots.row(0));
    });
  }

  BankPart summary(Invariance invariance) const override {
    BankPart part{(isWide() ? "Wide patterns, " : "Learned patterns, ") + layer_.name(), poolingOf(invariance),
                  spaces_.front().neighbourhood, structures_};
    for (const PatternSpace& space : spaces_) part.codings.push_back(isWide() ? "rings" : nameOf(space.coding));
    return part;
  }

  nlohmann::json save() const override {
    return {{"kind", "histograms"}, {"layer", layer_}, {"spaces", spaces_}, {"structures", structures_}};
  }

 private:
  bool isWide() const { return spaces_.front().neighbourhood.wide; }
  /// Ring tests look the same under all.
  int symmetries() const { return isWide() ? 1 : kSquareSymmetries; }

  Layer layer_;
  std::vector<PatternSpace> spaces_;
  std::vector<Structure> structures_;
  std::vector<BitTests> codes_;  ///< In the order of the sums.
  int size_ = 0;
};

}  // namespace

PartPtr learnHistogramPart(const LayerCrops& crops, const Job& job) {
  const Neighbourhood pool = crops.pictures.front().frames.size() > 1 ? Neighbourhood{1, 1} : Neighbourhood{2, 0};
  const std::vector<PatternSpace> spaces{{pool, {}, Coding::Binary},
                                         {pool, {}, Coding::Ternary, crops.scale.ternaryThreshold()},
                                         {pool, {}, Coding::Magnitude, crops.scale.magnitudeThreshold()}};
  std::vector<Structure> structures;
  for (const PatternSpace& space : spaces) {
    PairStatistics statistics(space, crops.classCount);
    for (std::size_t crop = 0; crop < crops.pictures.size(); ++crop)
      statistics.add(crops.labels[crop], countPairs(Media(crops.pictures[crop]), space, job));
    structures.push_back(structureOf(select(statistics.table(0), Selector::Mcmi, kPartBits, 0)));
  }
  return std::make_shared<HistogramPart>(crops.layer, spaces, structures);
}

PartPtr learnWidePart(const LayerCrops& crops, std::uint64_t seed, const Job& job) {
  constexpr std::size_t kCentresInCrop = 1500;
  const PatternSpace space = calibrated({Neighbourhood::parse("wide")}, crops.pictures, seed, job);
  // No right-angle turn or mirroring changes the histograms of ring tests.
  PatternSpace rings{{.radius = space.neighbourhood.radius, .wide = true, .ringsOnly = true}};
  rings.thresholds = valuesAt(space.thresholds, indicesOf(rings.neighbourhood.candidates(), space.neighbourhood));
  std::vector<PixelPool::Draw> draws(crops.pictures.size());
  parallelFor(draws.size(), job, [&](std::size_t crop) {
    draws[crop] = drawEvenly(Media(crops.pictures[crop]), rings, everyPatch, kCentresInCrop, seed, crop, job).front();
  });
  const std::vector<Structure> structures =
      selectComplementary(PixelPool(rings, crops.labels, std::move(draws)), 2, kPartBits, job);
  return std::make_shared<HistogramPart>(crops.layer, std::vector(structures.size(), space), structures);
}

PartPtr restoreHistogramPart(const nlohmann::json& saved) {
  return std::make_shared<HistogramPart>(saved.at("layer"), saved.at("spaces"), saved.at("structures"));
}

}  // namespace lbpw
