#pragma once

#include "core/features/pooled_descriptor.hpp"
#include "core/pattern/mapping.hpp"

namespace lbpw {

/// The parameters `p` and `r`. Each may list several values, as in p=8+16+24:r=1+2+3.
std::vector<Parameter> circleParameters(int points = 8, int radius = 1);
/// The same, with the default r=square for the eight pixels of the 3×3.
std::vector<Parameter> squareOrCircleParameters();
Parameter mappingParameter();

struct Circle {
  int points = 8;
  double radius = 1;
};

/// One for each radius; a single `p` serves them all.
std::vector<Circle> circlesOf(const Arguments& arguments);
/// Whether r is "square". Throws if `p` contradicts it.
bool samplesTheSquare(const Arguments& arguments);

/// What `passOf` makes of each of the circles.
PassMaker passPerCircle(std::function<HistogramPass(const Ring&)> passOf);

/// A histogram of mapped codes for each ring and, within it, each rule. The rings have equally many points.
HistogramPass mappedCodePass(const std::vector<Ring>& rings, Mapping mapping,
                             const std::vector<BitRule>& rules = {BitRule::NotBelow}, double threshold = 0);

}  // namespace lbpw
