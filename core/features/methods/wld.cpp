#include <algorithm>
#include <cmath>

#include "core/features/pooled_descriptor.hpp"

namespace lbpw {
namespace {

// The excitation is atan(α Σ(neighbour − centre) / (centre + β)). β keeps black centres finite.
constexpr double kWeberAlpha = 3;
constexpr double kWeberBeta = 5;

/// Chen et al.'s weight of each of the six ranges of excitation, in ten-thousandths.
constexpr std::array<std::uint64_t, 6> kWeberWeights{2688, 852, 955, 1000, 1018, 3487};

/// Finds which of equal sectors of the full turn holds a direction, without an arctangent.
class Sectors {
 public:
  /// At most 800, so that no cell of the table holds two edges.
  explicit Sectors(int count) {
    for (int sector = 1; sector < count; ++sector) ends_.push_back(slant(direction(sector, count)));
    ends_.push_back(HUGE_VAL);
    for (int cell = 0; cell <= 4 * kCellsInQuadrant; ++cell) {
      firstInCell_.push_back(int(std::ranges::upper_bound(ends_, double(cell) / kCellsInQuadrant) - ends_.begin()));
    }
  }

  /// A direction on an edge is in the later sector; the zero vector is in the first.
  int of(cv::Point2d vector) const {
    const double place = slant(vector);
    const int first = firstInCell_[int(place * kCellsInQuadrant)];
    return first + int(place >= ends_[first]);
  }

 private:
  static constexpr int kCellsInQuadrant = 256;

  /// Rises with the angle, from 0 to 4.
  static double slant(cv::Point2d vector) {
    const double length = std::abs(vector.x) + std::abs(vector.y);
    return length == 0 ? 0 : 2 - std::copysign(1 + vector.x / length, vector.y + 0.0);
  }

  std::vector<double> ends_;
  std::vector<int> firstInCell_;
};

/// WLD on the square ring of 8 × `radius` pixels. The bin is (range × T + orientation) × S + step within the range.
class WeberCoder {
 public:
  WeberCoder(int radius, int orientations, int steps)
      : radius_(radius), excitations_(2 * int(kWeberWeights.size()) * steps), halfOrientations_(2 * orientations) {
    for (const Neighbour& offset : Neighbourhood{radius, 0}.candidates()) {
      if (std::max(std::abs(offset.dx), std::abs(offset.dy)) == radius) ring_.push_back(offset);
    }
    const int levels = int(kWeberWeights.size()) * steps;
    for (int level = 0; level < levels; ++level) {
      excitationPart_.push_back(level / steps * orientations * steps + level % steps);
    }
    excitationPart_.push_back(excitationPart_.back());  // An excitation that rounds to π/2.
    for (int half = 0; half < 2 * orientations; ++half)
      orientationPart_.push_back((half + 1) / 2 % orientations * steps);
  }

  void operator()(const Tile& tile, std::span<CodeTally> histograms) const {
    const cv::Rect centres = tile.centres();
    cv::Mat_<double> pixels;
    tile.frame()(centres - cv::Point(radius_, radius_) + cv::Size(2 * radius_, 2 * radius_)).convertTo(pixels, CV_64F);
    const double black = tile.picture().black;
    const double beta = kWeberBeta * tile.picture().step;
    std::vector<double> contrast(centres.width);
    std::vector<std::uint32_t> bins(centres.area());
    for (int y = 0; y < centres.height; ++y) {
      const auto rowAt = [&](int dx, int dy) { return &pixels(radius_ + y + dy, radius_ + dx); };
      const double* centre = rowAt(0, 0);
      std::ranges::fill(contrast, 0);
      for (const Neighbour& offset : ring_) {
        const double* neighbour = rowAt(offset.dx, offset.dy);
        for (int x = 0; x < centres.width; ++x) contrast[x] += neighbour[x] - centre[x];
      }
      const double* above = rowAt(0, -radius_);
      const double* below = rowAt(0, radius_);
      for (int x = 0; x < centres.width; ++x) {
        // The angle of this vector is the excitation plus π/2.
        const int excitation = excitations_.of({-kWeberAlpha * contrast[x], std::max(centre[x] - black, 0.0) + beta});
        const int half = halfOrientations_.of({centre[x + radius_] - centre[x - radius_], below[x] - above[x]});
        bins[y * centres.width + x] = excitationPart_[excitation] + orientationPart_[half];
      }
    }
    tile.addTo(histograms[0], std::move(bins));
  }

 private:
  int radius_;
  Structure ring_;
  Sectors excitations_;
  Sectors halfOrientations_;
  std::vector<std::uint32_t> excitationPart_;
  std::vector<std::uint32_t> orientationPart_;
};

CodeCounts weightedByExcitation(CodeCounts histogram, std::uint32_t binsInRange) {
  histogram.total = 0;
  for (std::size_t entry = 0; entry < histogram.counts.size(); ++entry) {
    histogram.total += histogram.counts[entry] *= kWeberWeights.at(histogram.code(entry) / binsInRange);
  }
  return histogram;
}

/// `pass` on one channel of the colour image. A grey file is its own every channel; of more bands, these are the
/// first, the middle and the last.
HistogramPass onChannel(HistogramPass pass, int channel) {
  pass.count = [count = std::move(pass.count), channel](const Media& media, const Layout& layout, const Job& job) {
    const Picture& picture = media.still();
    if (picture.bands.empty()) return count(media, layout, job);
    cv::Mat plane;
    cv::extractChannel(picture.bands, plane, channel * (picture.bands.channels() - 1) / 2);
    return count(Media(Picture{{plane}, {}, picture.black, picture.step, picture.mask}), layout, job);
  };
  return pass;
}

std::vector<HistogramPass> wldPasses(const Arguments& arguments) {
  const int orientations = arguments.integer("orientations");
  const int steps = arguments.integer("steps");
  const std::uint32_t binsInRange = orientations * steps;
  const std::uint32_t bins = kWeberWeights.size() * binsInRange;
  std::vector<HistogramPass> passes;
  for (int radius = 1; radius <= arguments.integer("scales"); ++radius) {
    HistogramPass pass = tilePass({radius, 0}, {bins}, WeberCoder(radius, orientations, steps));
    if (arguments.isOn("weighted")) {
      pass = transformed(pass, bins,
                         [=](CodeCounts counts) { return weightedByExcitation(std::move(counts), binsInRange); });
    }
    if (arguments.isOn("colour")) {
      for (int channel = 0; channel < 3; ++channel) passes.push_back(onChannel(pass, channel));
    } else {
      passes.push_back(pass);
    }
  }
  return passes;
}

}  // namespace

Method wldMethod() {
  Method method = pooledMethod(
      {.name = "wld",
       .title = "WLD",
       .summary = "The joint histogram of relative contrast, after Weber's law, and gradient direction (Chen et al.).",
       .parameters = {Parameter::toggle("colour", "Colour", false, "Describes blue, green and red in turn, not grey."),
                      Parameter::integer("scales", "Scales", 1, 1, 3, "Square rings of 8, 16 and 24 pixels to use."),
                      Parameter::integer("orientations", "Orientations", 8, 1, 32, "Bins of gradient direction."),
                      Parameter::integer("steps", "Excitation steps", 20, 1, 40,
                                         "Bins in each of the six ranges of excitation."),
                      Parameter::toggle("weighted", "Weighted ranges", true,
                                        "Weights strong excitations up, as its authors do for textures.")}},
      wldPasses);
  method.needs = [grey = method.needs](const Arguments& arguments, MediaKind kind) {
    return Needs{grey(arguments, kind).leastShape, arguments.isOn("colour")};
  };
  return method;
}

}  // namespace lbpw
