#include "core/features/methods/circles.hpp"

namespace lbpw {
namespace {

std::vector<HistogramPass> squareOrCirclePasses(const Arguments& arguments, Coding coding) {
  const bool ternary = coding == Coding::Ternary;
  const std::vector rules = ternary ? std::vector{BitRule::Above, BitRule::Below} : std::vector{BitRule::NotBelow};
  const auto passOf = [&](const Ring& ring) {
    return mappedCodePass({ring}, parseMapping(arguments.text("mapping")), rules,
                          ternary ? arguments.real("threshold") : 0);
  };
  if (!samplesTheSquare(arguments)) return passPerCircle(passOf)(arguments);
  return {passOf(ringOf(squareRing()))};
}

/// LBP and LTP differ only in their coding.
Method squareOrCircleMethod(Method method, Coding coding) {
  method.parameters = squareOrCircleParameters();
  method.parameters.push_back(mappingParameter());
  if (coding == Coding::Ternary) method.parameters.push_back(thresholdParameter());

  method =
      pooledMethod(method, [coding](const Arguments& arguments) { return squareOrCirclePasses(arguments, coding); });
  // The plain square is a structure on the grid, which is quicker and which the structure views can show.
  method.restore = [coding, pooled = method.restore](const Arguments& arguments, const nlohmann::json& saved) {
    if (!samplesTheSquare(arguments) || arguments.text("mapping") != "plain") return pooled(arguments, saved);
    PatternSpace space{.neighbourhood = {1, 0}, .layout = layoutOf(arguments), .coding = coding, .shared = true};
    if (coding == Coding::Ternary) space.threshold = arguments.real("threshold");
    return gridDescriptor(arguments, {space, {squareRing()}});
  };
  return method;
}

}  // namespace

Method lbpMethod() {
  return squareOrCircleMethod({.name = "lbp",
                               .title = "LBP",
                               .summary = "The classic pattern on the square 3×3, or on circles (Ojala et al.)."},
                              Coding::Binary);
}

Method ltpMethod() {
  return squareOrCircleMethod(
      {.name = "ltp",
       .title = "LTP",
       .summary =
           "Two patterns, of clearly lighter and clearly darker neighbours, that resist noise (Tan and Triggs)."},
      Coding::Ternary);
}

Method lbpRiu2Method() {
  return pooledMethod({.name = "lbp-riu2",
                       .title = "LBP riu2",
                       .summary = "Uniform circular patterns, counted whatever their rotation (Ojala et al.).",
                       .family = Method::Family::RotationInvariant,
                       .parameters = circleParameters()},
                      passPerCircle([](const Ring& ring) { return mappedCodePass({ring}, Mapping::Riu2); }));
}

}  // namespace lbpw
