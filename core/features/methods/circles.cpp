#include "core/features/methods/circles.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kMostCircles = 8;
constexpr const char* kSquareRadius = "square";

}  // namespace

std::vector<Parameter> circleParameters(int points, int radius) {
  Parameter p = Parameter::text("p", "Points", {"8", "16", "24", "8+16+24"},
                                "Points on the circle, 2 to 32: one number, or one for each radius, joined by +.");
  Parameter r = Parameter::text("r", "Radius", {"1", "2", "3", "1+2+3"},
                                "In pixels, 0.5 to 64. Several radii joined by + give a histogram each.");
  p.fallback = std::to_string(points);
  r.fallback = std::to_string(radius);
  return {p, r};
}

std::vector<Parameter> squareOrCircleParameters() {
  std::vector<Parameter> parameters = circleParameters();
  Parameter& radius = parameters.back();
  radius.fallback = kSquareRadius;
  radius.choices.insert(radius.choices.begin(), kSquareRadius);
  radius.help = "\"square\" takes the 3×3's eight pixels; a number takes a circle. " + radius.help;
  return parameters;
}

Parameter mappingParameter() {
  return Parameter::choice("mapping", "Mapping", mappingNames(),
                           "A bin for every code (plain), every uniform code (u2), all rotations of a code (ri) or all "
                           "rotations of a uniform code (riu2).");
}

std::vector<Circle> circlesOf(const Arguments& arguments) {
  const std::vector<double> radii = listedNumbers(arguments, Parameter::real("r", {}, 1, 0.5, 64, {}));
  std::vector<double> points = listedNumbers(arguments, Parameter::integer("p", {}, 8, 2, kMostRingPoints, {}));
  if (radii.size() > kMostCircles) throw Error("r lists more than {} radii.", kMostCircles);
  if (points.size() == 1) points.assign(radii.size(), double(points.front()));
  if (points.size() != radii.size()) {
    throw Error("p lists {} values and r lists {}. Give one p, or one for each radius, as in p=8+16:r=1+2.",
                points.size(), radii.size());
  }
  return mapped(indicesBelow(radii.size()), [&](int at) { return Circle{int(points[at]), radii[at]}; });
}

bool samplesTheSquare(const Arguments& arguments) {
  if (arguments.text("r") != kSquareRadius) return false;
  if (arguments.text("p") != "8") throw Error("The square 3×3 has 8 points. For a circle give r too, as in p=16:r=2.");
  return true;
}

PassMaker passPerCircle(std::function<HistogramPass(const Ring&)> passOf) {
  return [passOf = std::move(passOf)](const Arguments& arguments) {
    return mapped(circlesOf(arguments), [&](const Circle& one) { return passOf(circle(one.points, one.radius)); });
  };
}

HistogramPass mappedCodePass(const std::vector<Ring>& rings, Mapping mapping, const std::vector<BitRule>& rules,
                             double threshold) {
  const CodeMapping toBins(mapping, int(rings.front().size()));
  std::vector<BitTests> tests;
  for (const Ring& ring : rings) {
    for (const BitRule rule : rules) tests.push_back(testsOn(ring, rule, threshold));
  }
  return tilePass(marginOf(rings), std::vector(tests.size(), toBins.bins()),
                  [=](Tile& tile, std::span<CodeTally> histograms) {
                    for (std::size_t index = 0; index < tests.size(); ++index) {
                      std::vector<std::uint32_t> codes = tile.codes(tests[index]);
                      toBins.apply(codes);
                      tile.addTo(histograms[index], std::move(codes));
                    }
                  });
}

}  // namespace lbpw
