#pragma once

#include <optional>
#include <string>

// The one spelling of numbers in the terminal, the window and figures. None of it depends on the locale.
namespace lbpw {

/// A 95% interval.
struct Interval {
  double low = 0;
  double high = 0;
  bool operator==(const Interval&) const = default;
};

/// With a true minus sign, and none before a number that rounds to zero.
std::string fixedText(double value, int decimals);
/// Three significant digits, without an exponent.
std::string significantText(double value);
/// "87.9%" for 0.879; a dash for none.
std::string percentText(std::optional<double> share);
/// "86.5 to 89.3" for 0.865 and 0.893.
std::string percentRange(const Interval& interval);
/// "p = 0.017", "p = 0.31" or "p < 0.001".
std::string pValueText(double p);
/// "40 ms", "3.2 s" or "4 min".
std::string durationText(double seconds);
/// An amount of information, without its unit: "0.026312".
std::string bitsText(double bits);

}  // namespace lbpw
