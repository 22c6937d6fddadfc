#include "core/features/dense/code_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {

CodeSettings CodeSettings::parse(std::string_view text) {
  const std::vector<std::string> parts = splitAt(plainName(text), ':');
  const std::vector<CodeSettings> all = allCodeSettings();
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &CodeSettings::text);
  CodeSettings settings;
  if (parts.empty() || parts.front() != "auto") {
    settings = all[indexOfName(names, parts.empty() ? "" : parts.front(), "method for pixels")];
  }
  for (std::size_t part = 1; part < parts.size(); ++part) {
    if (!parts[part].starts_with("bits=")) {
      throw Error(fmt::format("A method for pixels takes only bits=N, not '{}'.", parts[part]));
    }
    settings.bits = numberIn<int>(std::string_view(parts[part]).substr(5)).value_or(0);
  }
  validate(settings);
  return settings;
}

std::string CodeSettings::text() const {
  if (choice == CodeChoice::None) return "filters";
  const std::string name = choice == CodeChoice::Fixed ? "fixed" : infoOf(selector).name;
  return bits == CodeSettings().bits ? name : fmt::format("{}:bits={}", name, bits);
}

std::string CodeSettings::title() const {
  if (choice == CodeChoice::None) return "Filters alone";
  const std::string name = choice == CodeChoice::Fixed ? "Fixed codes" : infoOf(selector).title;
  return bits == CodeSettings().bits ? name : fmt::format("{}, {} bits", name, bits);
}

void validate(const CodeSettings& settings) {
  if (settings.bits < 1 || settings.bits > CodeSettings::kMostBits) {
    throw Error(fmt::format("A structure for pixels has 1 to {} bits.", CodeSettings::kMostBits));
  }
  if (infoOf(settings.selector).needsPixels) {
    throw Error(infoOf(settings.selector).title + " does not choose structures for pixels.");
  }
}

std::vector<CodeSettings> allCodeSettings() {
  std::vector<CodeSettings> all;
  for (const SelectorInfo& info : allSelectors()) {
    if (!info.needsPixels) all.push_back({.selector = info.selector});
  }
  all.insert(all.end(), {{.choice = CodeChoice::Fixed}, {.choice = CodeChoice::None}});
  return all;
}

}  // namespace lbpw
