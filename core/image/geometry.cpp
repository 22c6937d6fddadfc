#include "core/image/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

/// Files hold lengths as floats, whose last digits are noise.
double withSevenDigits(double length) { return numberIn<double>(fmt::format("{:.7g}", length)).value_or(length); }

cv::Vec3d stepAlong(const cv::Matx44d& toPatient, int axis) {
  return {toPatient(0, axis), toPatient(1, axis), toPatient(2, axis)};
}

/// For each axis of the volume, the patient's that it follows most nearly.
std::array<int, 3> nearestPatientAxes(const cv::Matx44d& toPatient) {
  std::array<int, 3> order{0, 1, 2};
  std::array<int, 3> nearest = order;
  double best = 0;
  do {
    const double fit = std::abs(toPatient(order[0], 0) * toPatient(order[1], 1) * toPatient(order[2], 2));
    if (fit > best) std::tie(best, nearest) = std::pair(fit, order);
  } while (std::ranges::next_permutation(order).found);
  return nearest;
}

}  // namespace

Spacing Spacing::in(const std::string& other) const {
  const double factor = metresIn(unit).value_or(NAN) / metresIn(other).value_or(NAN);
  return {withSevenDigits(x * factor), withSevenDigits(y * factor), withSevenDigits(z * factor), other};
}

std::string Spacing::text() const { return fmt::format("{:.7g}×{:.7g}×{:.7g} {}", x, y, z, lengthUnitText(unit)); }

Spacing spacingIn(const cv::Vec3d& sides, std::string_view unit) {
  if (!std::ranges::all_of(sides.val, [](double side) { return side > 1e-12 && side < 1e12; })) return {};
  const PixelSize one = pixelSizeIn(1, 1, unit);
  return {withSevenDigits(sides[0] * one.x), withSevenDigits(sides[1] * one.x), withSevenDigits(sides[2] * one.x),
          one.unit};
}

bool isNearly(const Spacing& spacing, const Spacing& other) {
  const cv::Vec3d miss = spacing.in(other.unit).sides() - other.sides();
  return std::ranges::all_of(std::array{0, 1, 2},
                             [&](int axis) { return std::abs(miss[axis]) <= 0.02 * other.sides()[axis]; });
}

Spacing medianSpacing(const std::vector<Spacing>& spacings) {
  const std::vector<Spacing> known = filtered(spacings, &Spacing::known);
  if (known.empty()) return spacings.empty() ? Spacing() : spacings.front();
  Spacing median = known.front();
  for (double Spacing::*side : {&Spacing::x, &Spacing::y, &Spacing::z}) {
    std::vector<double> lengths = mapped(known, [&](const Spacing& one) { return one.in(median.unit).*side; });
    std::ranges::sort(lengths);
    median.*side = lengths[lengths.size() / 2];
  }
  return median;
}

Spacing parseSpacing(std::string_view text) {
  std::string typed = plainName(text);
  const bool proportions = typed.ends_with("px");
  if (proportions) typed.resize(typed.size() - 2);
  std::ranges::replace(typed, 'x', ',');
  const std::vector<std::string> parts = splitAt(typed, ',');
  cv::Vec3d sides;
  std::string unit;
  // A side without a unit has that of the last.
  for (int axis = 2; parts.size() == 3 && axis >= 0; --axis) {
    const std::string part = plainName(parts[axis]);
    const std::string own = plainName(std::from_chars(part.data(), part.data() + part.size(), sides[axis]).ptr);
    if (axis == 2) unit = own;
    if (!own.empty()) sides[axis] *= metresIn(own).value_or(NAN) / metresIn(unit).value_or(NAN);
  }
  Spacing spacing = spacingIn(sides, unit);
  if (spacing.known() || (proportions && (spacing != Spacing{} || sides == cv::Vec3d::all(1)))) return spacing;
  throw Error("A spacing is the three sides of a voxel with a unit, as in 0.5,0.5,2mm or 9x9x47nm; not \"{}\".", text);
}

AxisTurn AxisTurn::inverse() const {
  AxisTurn back;
  for (int axis = 0; axis < 3; ++axis) {
    back.from[from[axis]] = axis;
    back.mirrored[from[axis]] = mirrored[axis];
  }
  return back;
}

cv::Matx44d AxisTurn::toEarlier(const cv::Vec3i& size) const {
  cv::Matx44d matrix = cv::Matx44d::diag({0, 0, 0, 1});
  for (int axis = 0; axis < 3; ++axis) {
    matrix(from[axis], axis) = mirrored[axis] ? -1 : 1;
    matrix(from[axis], 3) = mirrored[axis] ? size[from[axis]] - 1 : 0;
  }
  return matrix;
}

std::string Geometry::text() const {
  return fmt::format("{}×{}×{} voxels{}{}", width, height, sections,
                     spacing == Spacing{} ? "" : " of " + spacing.text(),
                     times > 1 ? fmt::format(" at {} times", times) : "");
}

std::array<std::string, 3> Geometry::axisNames() const {
  std::array<std::string, 3> names = VoxelGrid().axes;
  if (!toPatient) return names;
  constexpr std::array kSides{"left", "right", "posterior", "anterior", "inferior", "superior"};
  const std::array<int, 3> nearest = nearestPatientAxes(*toPatient);
  for (int axis = 0; axis < 3; ++axis)
    names[axis] = kSides[2 * nearest[axis] + ((*toPatient)(nearest[axis], axis) > 0 ? 1 : 0)];
  return names;
}

Geometry Geometry::turned(const AxisTurn& further) const {
  Geometry after = *this;
  const auto& [first, second, third] = further.from;
  std::tie(after.width, after.height, after.sections) = std::tuple(size()[first], size()[second], size()[third]);
  after.spacing = {spacing.sides()[first], spacing.sides()[second], spacing.sides()[third], spacing.unit};
  if (toPatient) after.toPatient = *toPatient * further.toEarlier(size());
  for (int axis = 0; axis < 3; ++axis) {
    after.turn.from[axis] = turn.from[further.from[axis]];
    after.turn.mirrored[axis] = turn.mirrored[further.from[axis]] != further.mirrored[axis];
  }
  return after;
}

Geometry Geometry::withSpacing(const Spacing& stated) const {
  Geometry stored = turned(turn.inverse());
  if (stored.toPatient) {
    cv::Matx44d& matrix = *stored.toPatient;
    const double perUnit =
        metresIn(spacing.unit).value_or(1) / metresIn(stated.known() ? stated.unit : spacing.unit).value_or(1);
    for (int row = 0; row < 3; ++row) {
      for (int axis = 0; axis < 3; ++axis) matrix(row, axis) *= stated.sides()[axis] / stored.spacing.sides()[axis];
      matrix(row, 3) *= perUnit;
    }
  }
  stored.spacing = stated;
  stored.file.clear();
  return stored.turned(turn);
}

void Geometry::place(const cv::Matx44d& voxelToPatient, std::string_view unit) {
  cv::Vec3d sides;
  for (int axis = 0; axis < 3; ++axis) sides[axis] = cv::norm(stepAlong(voxelToPatient, axis));
  const Spacing found = spacingIn(sides, unit);
  const double fullness = std::abs(cv::determinant(voxelToPatient.get_minor<3, 3>(0, 0))) / found.volume();
  if (!found.known() || !(fullness > 0.1) || !std::isfinite(cv::norm(voxelToPatient))) return;
  spacing = found;
  toPatient = voxelToPatient;
}

AxisTurn standardTurn(const Geometry& stored) {
  if (!stored.toPatient || !stored.isVolume()) return {};
  constexpr double kClearlyCoarser = 1.2;
  const std::array<int, 3> nearest = nearestPatientAxes(*stored.toPatient);
  const cv::Vec3d sides = stored.spacing.sides();
  int across = 2;
  for (int axis = 0; axis < 3; ++axis) {
    if (sides[axis] > kClearlyCoarser * std::max(sides[(axis + 1) % 3], sides[(axis + 2) % 3])) across = nearest[axis];
  }
  // Sagittal, coronal and axial. Every axis leads to the left, the back or the feet, but axial sections to the head.
  constexpr std::array<std::array<int, 3>, 3> kViews{{{1, 2, 0}, {0, 2, 1}, {0, 1, 2}}};
  AxisTurn turn;
  for (int axis = 0; axis < 3; ++axis) {
    const int wanted = kViews[across][axis];
    turn.from[axis] = int(std::ranges::find(nearest, wanted) - nearest.begin());
    turn.mirrored[axis] = ((*stored.toPatient)(wanted, turn.from[axis]) > 0) != (axis == 2 && wanted == 2);
  }
  // A slab of one or two voxels makes no sections when it is seen from the side.
  const cv::Vec3i size = turn.sizeAfter(stored.size());
  return std::min(size[0], size[1]) < kLeastSide || size[2] < 2 ? AxisTurn{} : turn;
}

void checkVoxelCount(const Geometry& geometry) {
  if (double(geometry.width) * geometry.height * geometry.sections <= double(kMostVoxels)) return;
  throw Error("It is too large: {}×{}×{} voxels, and the limit for a volume is {:.1f} billion, as in 2048×2048×1024.",
              geometry.width, geometry.height, geometry.sections, double(kMostVoxels) / 1e9);
}

}  // namespace lbpw
