#include "core/base/number_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lbpw {

std::string fixedText(double value, int decimals) {
  const std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
  return value < 0 && digits.find_first_not_of("0.") != std::string::npos ? "−" + digits : digits;
}

std::string significantText(double value) {
  if (value == 0 || !std::isfinite(value)) return fixedText(value, 0);
  return fixedText(value, std::clamp(2 - int(std::floor(std::log10(std::abs(value)))), 0, 9));
}

std::string percentText(std::optional<double> share) { return share ? fixedText(100 * *share, 1) + '%' : "-"; }

std::string percentRange(const Interval& interval) {
  return fixedText(100 * interval.low, 1) + " to " + fixedText(100 * interval.high, 1);
}

std::string pValueText(double p) { return p < 0.001 ? "p < 0.001" : "p = " + fixedText(p, p < 0.1 ? 3 : 2); }

std::string durationText(double seconds) {
  if (seconds < 0.9995) return fixedText(1000 * seconds, 0) + " ms";
  if (seconds < 120) return fixedText(seconds, seconds < 10 ? 1 : 0) + " s";
  return fixedText(seconds / 60, 0) + " min";
}

std::string bitsText(double bits) { return fmt::format("{:.6f}", bits); }

}  // namespace lbpw
