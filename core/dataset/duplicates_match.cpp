#include "core/dataset/duplicates_match.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

namespace lbpw {
namespace {

constexpr int kGrid = Sketch::kSide / 2;  // Sketches are smooth enough to be compared at every other pixel.
constexpr float kTiny = 1e-6F;
constexpr float kPi = std::numbers::pi_v<float>;

using GridImage = Eigen::Array<float, kGrid, kGrid>;  // Indexed (x, y).
using ComplexGrid = Eigen::Array<std::complex<float>, kGrid, kGrid>;
using Placement = Eigen::Matrix<float, 2, 3>;  // From a grid point to a place in a sketch, both from their centres.

struct GridTables {
  GridImage x, y;    // In pixels of the sketch, from its centre.
  GridImage window;  // A disc with a soft edge, which a turn leaves as it is.
  GridImage disc;    // 1 where a slightly shifted copy has pixels too.
  GridImage cycles;  // The frequency of each place of a spectrum.
  GridImage band;    // 1 at the frequencies that are compared.
};

const GridTables& gridTables() {
  static const GridTables tables = [] {
    const Eigen::Array<float, kGrid, 1> line = Eigen::Array<float, kGrid, 1>::LinSpaced(1 - kGrid, kGrid - 1);
    GridTables made{line.replicate<1, kGrid>(), line.transpose().replicate<kGrid, 1>()};
    const GridImage radius = (made.x.square() + made.y.square()).sqrt();
    const GridImage ramp = ((30 - radius) / 12).max(0).min(1);
    made.window = ramp.square() * (3 - 2 * ramp);
    made.disc = (radius < 27).cast<float>();
    const auto folded = [](const GridImage& place) {
      return ((place + kGrid - 1) / 2).min((kGrid + 1 - place) / 2).eval();
    };
    made.cycles = (folded(made.x).square() + folded(made.y).square()).sqrt();
    made.band = (made.cycles > 3 && made.cycles < 12).cast<float>();
    return made;
  }();
  return tables;
}

GridImage sampled(const Sketch& sketch, const Placement& placement = Placement::Identity()) {
  constexpr float kCentre = (Sketch::kSide - 1) / 2.0F;
  constexpr float kLast = Sketch::kSide - 1.001F;
  const GridTables& grid = gridTables();
  const auto along = [&](int axis) -> GridImage {
    return (placement(axis, 0) * grid.x + placement(axis, 1) * grid.y + placement(axis, 2) + kCentre).max(0).min(kLast);
  };
  // In fixed point, with eight bits for the fraction.
  const Eigen::Array<int, kGrid, kGrid> xs = (along(0) * 256).cast<int>(), ys = (along(1) * 256).cast<int>();
  Eigen::Array<int, kGrid, kGrid> image;
  const std::uint8_t* levels = sketch.levels.data;
  for (int point = 0; point < image.size(); ++point) {
    const int x = xs(point), y = ys(point);
    const std::uint8_t* above = levels + std::ptrdiff_t{y >> 8} * Sketch::kSide + (x >> 8);
    const std::uint8_t* below = above + Sketch::kSide;
    const int upper = 256 * above[0] + (x & 255) * (above[1] - above[0]);
    const int lower = 256 * below[0] + (x & 255) * (below[1] - below[0]);
    image(point) = 256 * upper + (y & 255) * (lower - upper);
  }
  return image.cast<float>() * (1.0F / 65536);
}

ComplexGrid spectrumOf(const GridImage& image) {
  const GridImage& window = gridTables().window;
  GridImage windowed = (image - (image * window).sum() / window.sum()) * window;
  ComplexGrid spectrum;
  cv::dft(cv::Mat(kGrid, kGrid, CV_32F, windowed.data()), cv::Mat(kGrid, kGrid, CV_32FC2, spectrum.data()),
          cv::DFT_COMPLEX_OUTPUT);
  return spectrum;
}

/// The difference in phase at each frequency that is compared, as a number of length 1; elsewhere 0.
ComplexGrid phaseDifferences(const ComplexGrid& a, const ComplexGrid& b) {
  const ComplexGrid product = a.conjugate() * b;
  const GridImage squares = product.abs2() + kTiny;
  return product * (gridTables().band * squares.rsqrt()).eval();
}

float meanAgreement(float sum) {
  static const float compared = gridTables().band.sum();
  return sum / compared;
}

/// `turned`, with the shift at which the phases agree best, if they agree at all.
std::optional<Placement> shiftedToFit(Placement turned, const ComplexGrid& a, const ComplexGrid& b) {
  ComplexGrid differences = phaseDifferences(a, b);
  GridImage agreement;
  cv::dft(cv::Mat(kGrid, kGrid, CV_32FC2, differences.data()), cv::Mat(kGrid, kGrid, CV_32F, agreement.data()),
          cv::DFT_INVERSE | cv::DFT_REAL_OUTPUT);
  int x = 0, y = 0;
  if (meanAgreement(agreement.maxCoeff(&x, &y)) < 0.35F) return std::nullopt;
  const auto pixels = [](int place) { return float(2 * ((place + kGrid / 2) % kGrid) - kGrid); };
  turned.col(2) = turned.leftCols<2>() * Eigen::Vector2f(pixels(x), pixels(y));
  return turned;
}

/// Refines the placement of `b` on `a`, allowing for a change of brightness (Lucas and Kanade).
std::pair<GridImage, Placement> aligned(const Sketch& a, const GridImage& first, const Sketch& b, Placement placement) {
  const GridTables& grid = gridTables();
  const GridImage dx = 2 * (sampled(a, Placement{{1, 0, 0.5F}, {0, 1, 0}}) - first);
  const GridImage dy = 2 * (sampled(a, Placement{{1, 0, 0}, {0, 1, 0.5F}}) - first);
  Eigen::Matrix<float, kGrid * kGrid, 8> terms;
  int column = 0;
  for (const GridImage& term : std::initializer_list<GridImage>{dx * grid.x, dy * grid.x, dx * grid.y, dy * grid.y, dx,
                                                                dy, first - first.mean(), GridImage::Ones()}) {
    terms.col(column++) = (term * grid.disc).reshaped();
  }
  const Eigen::LDLT<Eigen::Matrix<float, 8, 8>> normal(terms.transpose().lazyProduct(terms));
  GridImage image = sampled(b, placement);
  for (int round = 0; round < 6; ++round) {
    const Eigen::Vector<float, 8> fit = normal.solve(terms.transpose().lazyProduct(image.reshaped().matrix()));
    const Placement step = fit.head<6>().reshaped(2, 3) / std::max(fit[6], 0.1F);
    const float moved = step.col(2).norm() + kGrid * step.leftCols<2>().norm();
    if (!(moved > 0.05F && moved < kGrid)) break;
    placement -= (placement.leftCols<2>() * step).eval();
    image = sampled(b, placement);
  }
  return {image, placement};
}

/// The gradient within the disc, as complex numbers.
ComplexGrid slopesOf(const GridImage& image) {
  constexpr int kInner = kGrid - 1;
  ComplexGrid slopes = ComplexGrid::Zero();
  auto inner = slopes.topLeftCorner<kInner, kInner>();
  inner.real() = image.bottomRightCorner<kInner, kInner>() - image.topLeftCorner<kInner, kInner>();
  inner.imag() = image.topRightCorner<kInner, kInner>() - image.bottomLeftCorner<kInner, kInner>();
  return slopes * gridTables().disc;
}

/// How two sketches compare once they are aligned.
struct Likeness {
  float phase = 0;      ///< The mean cosine between their phases. Sharing one strong pattern leaves it low.
  float direction = 0;  ///< The mean cosine between their gradients. Other lighting lowers it; a tone curve does not.
  float unchanged = 0;  ///< The share of their edges that have the same brightness in both.
  float zoom = 0;       ///< By what share the area had to change.
};

Likeness likenessOf(const Sketch& a, const GridImage& first, const ComplexGrid& spectrum, const Sketch& b,
                    const Placement& start) {
  const auto [second, placement] = aligned(a, first, b, start);
  const ComplexGrid ours = slopesOf(first), theirs = slopesOf(second);
  const GridImage edges = ours.abs2().sqrt(), otherEdges = theirs.abs2().sqrt();
  // All clear edges count the same, and what is flat or saturated in either picture counts for nothing.
  constexpr float kClearSlope = 6;
  const GridImage weights = edges.min(otherEdges).min(kClearSlope);
  const GridImage cosines = (ours.real() * theirs.real() + ours.imag() * theirs.imag()) / (edges * otherEdges + kTiny);

  const GridImage& disc = gridTables().disc;
  const float deviation = std::sqrt(((first - (first * disc).sum() / disc.sum()).square() * disc).sum() / disc.sum());
  const GridImage change = (second * float(b.step / a.step) + float((b.black - a.black) / a.step) - first).abs();
  return {meanAgreement(phaseDifferences(spectrum, spectrumOf(second)).real().sum()),
          (cosines * weights).sum() / (weights.sum() + kTiny),
          (change < 0.1F * deviation).select(edges, 0.0F).sum() / (edges.sum() + kTiny),
          std::abs(std::abs(placement.leftCols<2>().determinant()) - 1)};
}

/// The limits lie just beyond one face under two lights, and one material at two scales.
bool showsCopy(const Likeness& likeness) {
  return likeness.phase > 0.8F && likeness.zoom < 0.13F && (likeness.direction > 0.965F || likeness.unchanged > 0.65F);
}

/// The turns, with or without a mirror, under which the spectra match best. Half a turn more matches as well.
std::vector<Placement> likelyTurns(const RingSpectrum& a, const RingSpectrum& b) {
  constexpr int kAngles = 60;
  constexpr float kLeastMatch = 0.66F;
  using Waves = Eigen::Matrix<std::complex<float>, kAngles, RingSpectrum::kHarmonics>;
  static const Waves waves = Waves::NullaryExpr([](Eigen::Index angle, Eigen::Index harmonic) {
    return std::polar(1.0F, 2 * kPi * float(angle * (harmonic + 1)) / kAngles);
  });
  std::vector<std::pair<float, Placement>> peaks;
  for (const float mirror : {1.0F, -1.0F}) {
    const auto products =
        (mirror > 0 ? a.harmonics.conjugate().eval() : a.harmonics).cwiseProduct(b.harmonics).colwise().sum().eval();
    const Eigen::Vector<float, kAngles> match = (waves * products.transpose()).real();
    for (int angle = 0; angle < kAngles; ++angle) {
      if (match[angle] < kLeastMatch || match[angle] < match[(angle + 1) % kAngles] ||
          match[angle] < match[(angle + kAngles - 1) % kAngles]) {
        continue;
      }
      const float cosine = std::cos(kPi * float(angle) / kAngles), sine = std::sin(kPi * float(angle) / kAngles);
      peaks.emplace_back(match[angle], Placement{{cosine, -sine * mirror, 0}, {sine, cosine * mirror, 0}});
    }
  }
  std::ranges::stable_sort(peaks, std::greater(), [](const auto& peak) { return peak.first; });
  std::vector<Placement> turns;
  for (const auto& [match, turn] : peaks) {
    if (turns.size() < 3 && match > peaks.front().first - 0.05F) turns.push_back(turn);
  }
  return turns;
}

}  // namespace

RingSpectrum::RingSpectrum(const Sketch& sketch) {
  constexpr int kAngles = 32;
  using Waves = Eigen::Matrix<std::complex<float>, kAngles, kHarmonics>;
  static const Waves waves = Waves::NullaryExpr([](Eigen::Index angle, Eigen::Index harmonic) {
    // The lowest harmonics, which all pictures with one direction share, count less.
    return std::polar(std::sqrt(float(harmonic + 1)), -2 * kPi * float(angle * (harmonic + 1)) / kAngles);
  });
  using Directions = Eigen::Vector<std::complex<float>, kAngles>;
  static const Directions directions =
      Directions::NullaryExpr([](Eigen::Index angle) { return std::polar(1.0F, kPi * float(angle) / kAngles); });
  const GridImage squares = spectrumOf(sampled(sketch)).abs2();
  const GridImage magnitudes = (squares.sqrt() * gridTables().cycles).sqrt();
  const auto at = [&](int x, int y) { return magnitudes(x % kGrid, y % kGrid); };
  Eigen::Matrix<float, kRings, kAngles> rings;
  for (int angle = 0; angle < kAngles; ++angle) {
    for (int ring = 0; ring < kRings; ++ring) {
      const std::complex<float> place =
          directions[angle] * (2.5F + 1.25F * float(ring)) + std::complex<float>(kGrid, kGrid);
      const int x = int(place.real()), y = int(place.imag());
      const float right = place.real() - float(x);
      const auto row = [&](int line) { return at(x, line) + right * (at(x + 1, line) - at(x, line)); };
      rings(ring, angle) = row(y) + (place.imag() - float(y)) * (row(y + 1) - row(y));
    }
  }
  harmonics = (rings * waves).normalized();
  invariants = harmonics.leftCols<8>().cwiseAbs2().cwiseSqrt().reshaped();
}

bool areDuplicates(const Sketch& a, const RingSpectrum& ringsOfA, const Sketch& b, const RingSpectrum& ringsOfB) {
  const std::vector<Placement> turns = likelyTurns(ringsOfA, ringsOfB);
  if (turns.empty()) return false;
  const GridImage first = sampled(a);
  const ComplexGrid spectrum = spectrumOf(first);
  for (const Placement& turn : turns) {
    const GridImage turned = sampled(b, turn);
    for (const float half : {1.0F, -1.0F}) {
      const auto placement = shiftedToFit(half * turn, spectrum, spectrumOf(half > 0 ? turned : turned.reverse()));
      if (!placement) continue;
      const Likeness likeness = likenessOf(a, first, spectrum, b, *placement);
      // A face lit from the left is nearly the mirror image of that face lit from the right.
      if (showsCopy(likeness) && (turn.leftCols<2>().determinant() > 0 || likeness.phase > 0.94F)) return true;
    }
  }
  return false;
}

bool areConsecutiveFrames(const Sketch& a, const Sketch& b, bool amongFrames) {
  const GridImage first = sampled(a);
  const ComplexGrid spectrum = spectrumOf(first);
  const auto placement = shiftedToFit(Placement::Identity(), spectrum, spectrumOf(sampled(b)));
  if (!placement) return false;
  const Likeness likeness = likenessOf(a, first, spectrum, b, *placement);
  if (showsCopy(likeness)) return true;
  // Where something has moved, both cosines fall together. Two gratings differ only in phase.
  const float gap = likeness.direction - likeness.phase;
  if (amongFrames) return likeness.phase > 0.4F && gap < 0.35F;
  return likeness.unchanged > 0.5F && likeness.phase > 0.5F && (gap < 0.18F || likeness.direction < 0.88F);
}

}  // namespace lbpw
