#include "core/learners/value_scale.hpp"

#include <cmath>

#include "core/base/lists.hpp"

namespace lbpw {

double ValueScale::outputOf(double value) const {
  // Landmarks choose the scale, and another sample may lie below all that it can take.
  const double bent = power == 1  ? value
                      : power > 0 ? std::sqrt(std::max(value, 0.0))
                                  : std::log(value > 0 ? value : least / 2);
  return (bent - mean) / deviation;
}

double ValueScale::valueOf(double output) const {
  const double bent = mean + deviation * output;
  constexpr double kLargestExponent = 80;  // What a float holds.
  return power == 1 ? bent : power > 0 ? std::pow(std::max(bent, 0.0), 2) : std::exp(std::min(bent, kLargestExponent));
}

std::vector<ValueScale> scalesFor(const std::vector<double>& values) {
  const double least = std::ranges::min(values);
  const auto count = double(values.size());
  std::vector<ValueScale> scales;
  for (const double power : {1.0, 0.5, 0.0}) {
    if ((power < 1 && least < 0) || (power == 0 && least == 0)) break;
    ValueScale scale{power, least};
    const auto outputs = [&] { return mapped(values, [&](double value) { return scale.outputOf(value); }); };
    scale.mean = totalOf(outputs()) / count;
    const double squares = totalOf(mapped(outputs(), [](double output) { return output * output; }));
    if (squares > 0) scale.deviation = std::sqrt(squares / count);
    scales.push_back(scale);
  }
  return scales;
}

std::vector<double> evenedOut(const std::vector<double>& values) {
  const auto outputs = mapped(scalesFor(values), [&](const ValueScale& scale) {
    return mapped(values, [&](double value) { return scale.outputOf(value); });
  });
  return std::ranges::min(outputs, {}, [](const std::vector<double>& some) {
    return std::abs(totalOf(mapped(some, [](double output) { return output * output * output; })));
  });
}

}  // namespace lbpw
