#include "app/lbpw/flags/flags.hpp"

#include <fmt/format.h>

namespace lbpw::cli {

std::optional<int> ParsedArguments::count(const std::string& name, int least) const {
  if (!has(name)) return std::nullopt;
  const int number = numberFrom<int>(text(name), name);
  if (number < least) throw UsageError(fmt::format("{} must be at least {}, not {}.", name, least, number));
  return number;
}

std::optional<double> ParsedArguments::positive(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const auto number = numberFrom<double>(text(name), name);
  if (number <= 0) throw UsageError(fmt::format("{} must be above 0, not {}.", name, number));
  return number;
}

std::optional<bool> ParsedArguments::onOrOff(const std::string& name) const {
  const std::string opposite = "--no-" + name.substr(2);
  refuseTogether(name, {opposite});
  return has(name) || has(opposite) ? std::optional(has(name)) : std::nullopt;
}

void ParsedArguments::refuseTogether(const std::string& name, const std::vector<std::string>& others) const {
  for (const std::string& other : others) {
    if (has(name) && has(other)) {
      throw UsageError(fmt::format("{} and {} contradict each other: give one of them.", name, other));
    }
  }
}

}  // namespace lbpw::cli
