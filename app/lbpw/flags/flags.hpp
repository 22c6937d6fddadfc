#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw::cli {

/// The command line itself is wrong: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

struct Flag {
  std::string name;   ///< "--bits", "-o,--output", or a word in capitals for a positional argument.
  std::string value;  ///< What the help calls its value; empty for a switch or a positional argument.
  std::string help;
  bool repeats = false;
  bool required = false;
};

/// Flags under one heading of the help.
struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

/// Reads all of `text` as a decimal number, in any locale.
template <class Number>
Number numberFrom(std::string_view text, const std::string& flag) {
  const std::optional<Number> number = numberIn<Number>(text);
  if (!number || !std::isfinite(double(*number))) {
    const std::string kind = std::is_integral_v<Number> ? "a whole number" : "a number";
    throw UsageError(flag + " takes " + kind + ", not \"" + std::string(text) + "\".");
  }
  return *number;
}

/// What the user typed, by each flag's long name. Asking for a flag that the subcommand did not declare is a bug.
class ParsedArguments {
 public:
  explicit ParsedArguments(std::map<std::string, std::vector<std::string>> values) : values_(std::move(values)) {}

  const std::vector<std::string>& all(const std::string& name) const { return values_.at(name); }
  bool has(const std::string& name) const { return !all(name).empty(); }
  std::string text(const std::string& name, const std::string& fallback = {}) const {
    return has(name) ? all(name).back() : fallback;
  }
  std::optional<int> count(const std::string& name, int least = 1) const;
  std::optional<double> positive(const std::string& name) const;
  /// True for `--name`, false for `--no-name`.
  std::optional<bool> onOrOff(const std::string& name) const;

  void refuseTogether(const std::string& name, const std::vector<std::string>& others) const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace lbpw::cli
