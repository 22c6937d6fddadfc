#include "core/features/auto/cells.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/pattern/tile.hpp"

namespace lbpw {
namespace {

constexpr int kFittingQuarter = 6;
constexpr Eigen::Index kFittingCells = 6000;

void fitField(RingField& field, const LayerCrops& crops, bool clip) {
  const auto share = std::max<Eigen::Index>(1, kFittingCells / Eigen::Index(crops.pictures.size()));
  Matrix cells(share * Eigen::Index(crops.pictures.size()), kRingBins);
  Eigen::Index count = 0;
  for (const Picture& picture : crops.pictures) {
    CellGrid grid(picture.frames.front().size(), kFittingQuarter);
    grid.rows = std::min(grid.rows, int(share + grid.columns - 1) / grid.columns);
    const Eigen::Index end = count + share;
    forEachCellRow({{field}, clip}, picture, clip ? 1 : 0, grid, [&](int row, std::size_t, const CellRows& own) {
      const Matrix roots = own.roots();
      for (int column = 0; column < roots.rows() && count < end; ++column) {
        if (grid.counts(picture, clip ? 1 : 0, row, column)) cells.row(count++) = roots.row(column);
      }
    });
  }
  if (count == 0) cells.row(count++).setZero();
  cells.conservativeResize(count, Eigen::NoChange);
  const RowVector mean = meanRow(cells);
  const Matrix moments = scatterOf(cells, 1 / float(count)).selfadjointView<Eigen::Lower>();

  field.mean = RowVector::Zero(kRingBins);
  Matrix covariance = Matrix::Zero(kRingBins, kRingBins);
  for (int symmetry = 0; symmetry < 16; ++symmetry) {
    const std::vector<int> codes = ringPermutation(symmetry / 2, symmetry % 2 == 1);
    field.mean += mean(codes) / 16;
    covariance += moments(codes, codes) / 16;
  }
  covariance -= field.mean.transpose() * field.mean;
  // Two components that a turn mixes have the same variance, and must be kept or dropped together.
  const Eigenpairs pairs = leadingEigenpairs(std::move(covariance), kFieldComponents + 1);
  const bool paired = pairs.values[kFieldComponents] > 0.999F * pairs.values[kFieldComponents - 1];
  field.axes = pairs.vectors.leftCols(kFieldComponents + (paired ? 1 : 0));
}

}  // namespace

CellGrid::CellGrid(cv::Size frame, int longestQuarter)
    : quarter(std::clamp((std::min(frame.width, frame.height) - 2) / 2, 1, longestQuarter)),
      columns((frame.width - 2) / quarter - 1),
      rows((frame.height - 2) / quarter - 1),
      origin((frame.width - (columns + 1) * quarter) / 2, (frame.height - (rows + 1) * quarter) / 2) {}

CellRows::CellRows(const CellGrid& grid, int bins)
    : quarter_(grid.quarter),
      cells_(grid.columns),
      bins_(bins),
      upper_(std::size_t(cells_ + 1) * bins),
      lower_(upper_),
      rootOfCount_(RowVector::NullaryExpr(4 * quarter_ * quarter_ + 1, [&](Eigen::Index count) {
                     return float(count) * scale();
                   }).cwiseSqrt()) {}

void CellRows::advance(const std::uint8_t* bins, std::size_t stride) {
  std::swap(upper_, lower_);
  std::ranges::fill(lower_, 0);
  // Copies, since a byte that is written could be any member.
  const std::size_t quarters = cells_ + 1, side = quarter_, binsEach = bins_;
  // Successive increments go to different quarters, so that none waits for the last.
  for (int y = 0; y < quarter_; ++y) {
    for (int x = 0; x < quarter_; ++x) {
      const std::uint8_t* bin = bins + y * stride + x;
      std::uint8_t* counts = lower_.data();
#pragma GCC unroll 4
      for (std::size_t index = 0; index < quarters; ++index, bin += side, counts += binsEach) ++counts[*bin];
    }
  }
}

Matrix CellRows::roots() const {
  Matrix roots(cells_, bins_);
  rootCellHistograms(upper_.data(), lower_.data(), cells_, bins_, scale(), roots.data());
  return roots;
}

void CellRows::projectInto(Eigen::Ref<Matrix> components, const FieldAxes& axes) const {
  projectCellHistograms(upper_.data(), lower_.data(), cells_, rootOfCount_.data(), axes, components.data(),
                        components.outerStride());
}

Structure RingField::structure() const {
  Structure ring = squareRing();
  for (Neighbour& offset : ring) offset.dt = dt;
  return ring;
}

FieldAxes RingField::laidOutAxes() const {
  FieldAxes laidOut{.hasExtra = axes.cols() > kFieldComponents};
  for (int bin = 0; bin < kRingBins; ++bin) {
    std::copy_n(&axes(bin, 0), kFieldComponents, laidOut.leading[bin].begin());
    if (laidOut.hasExtra) laidOut.extra[bin] = axes(bin, kFieldComponents);
  }
  return laidOut;
}

std::vector<BitTests> CellBasis::codes() const {
  return mapped(fields,
                [&](const RingField& field) { return field.space(clip).testsOf(field.structure(), field.half); });
}

void forEachCellRow(const CellBasis& basis, const Picture& picture, int frame, const CellGrid& grid,
                    const std::function<void(int row, std::size_t field, const CellRows&)>& visit) {
  const Neighbourhood margin = basis.margin();
  // Cells are kept or left out whole.
  const Planes planes({picture.frames, {}, picture.black, picture.step}, margin);
  const std::vector<BitTests> tests = basis.codes();
  Tile tile;
  std::vector<CellRows> rows(basis.fields.size(), CellRows(grid, kRingBins));
  for (int quarterRow = 0; quarterRow <= grid.rows; ++quarterRow) {
    const Box strip{grid.origin.x, grid.origin.y + quarterRow * grid.quarter,
                    frame,         (grid.columns + 1) * grid.quarter,
                    grid.quarter,  1};
    tile.load(planes, strip, margin);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      rows[index].advance(tile.codeBytes(tests[index]), tile.rowStart(1));
      if (quarterRow > 0) visit(quarterRow - 1, index, rows[index]);
    }
  }
}

std::vector<int> ringPermutation(int eighths, bool mirrored) {
  std::vector<int> codes(kRingBins);
  for (int code = 0; code < kRingBins; ++code) {
    for (int bit = 0; bit < 8; ++bit) codes[code] |= (code >> bit & 1) << ((mirrored ? 8 - bit : bit) + eighths) % 8;
  }
  return codes;
}

CellBasis learnCellBasis(const LayerCrops& crops, const Job& job) {
  const double ternary = crops.scale.ternaryThreshold();
  const double magnitude = crops.scale.magnitudeThreshold();
  CellBasis basis{{{Coding::Binary}, {Coding::Ternary, 0, 0, ternary}, {Coding::Ternary, 1, 0, ternary}},
                  crops.pictures.front().frames.size() > 1};
  basis.fields.push_back({Coding::Magnitude, 0, basis.clip ? 1 : 0, magnitude});
  if (basis.clip) basis.fields.push_back({Coding::Binary, 0, 1});
  parallelFor(basis.fields.size(), job, [&](std::size_t index) { fitField(basis.fields[index], crops, basis.clip); });
  return basis;
}

BankPart summaryOf(const CellBasis& basis, std::string name, std::string pooling) {
  BankPart part{std::move(name), std::move(pooling), basis.fields.front().space(basis.clip).neighbourhood};
  for (const RingField& field : basis.fields) {
    if (field.half > 0) continue;
    if (part.structures.empty() || part.structures.back() != field.structure()) {
      part.structures.push_back(field.structure());
      part.codings.push_back(nameOf(field.coding));
    } else {
      part.codings.back() += ", " + nameOf(field.coding);
    }
  }
  return part;
}

nlohmann::json saveCellBasis(const CellBasis& basis) {
  nlohmann::json fields = nlohmann::json::array();
  for (const auto& [coding, half, dt, threshold, mean, axes] : basis.fields) {
    fields.push_back({{"coding", nameOf(coding)},
                      {"half", half},
                      {"dt", dt},
                      {"threshold", threshold},
                      {"mean", packMatrix(mean)},
                      {"axes", packMatrix(axes)}});
  }
  return {{"clip", basis.clip}, {"fields", std::move(fields)}};
}

CellBasis restoreCellBasis(const nlohmann::json& saved) {
  CellBasis basis{{}, saved.at("clip")};
  for (const nlohmann::json& one : saved.at("fields")) {
    const RingField field{parseCoding(one.at("coding").get<std::string>()),
                          one.at("half"),
                          one.at("dt"),
                          one.at("threshold"),
                          unpackRowVector(one.at("mean")),
                          unpackMatrix(one.at("axes"))};
    requireConsistent((field.half == 0 || (field.half == 1 && field.coding == Coding::Ternary)) &&
                      (field.dt == 0 || (field.dt == 1 && basis.clip)) && field.mean.size() == kRingBins &&
                      field.axes.rows() == kRingBins && field.axes.cols() >= kFieldComponents &&
                      field.axes.cols() <= kFieldComponents + 1);
    basis.fields.push_back(field);
  }
  requireConsistent(!basis.fields.empty());
  return basis;
}

}  // namespace lbpw
