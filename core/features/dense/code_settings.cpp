#include "core/features/dense/code_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/features/network/frozen_network.hpp"

namespace lbpw {

CodeSettings CodeSettings::parse(std::string_view text) {
  const MethodSpec spec = MethodSpec::parse(text);
  if (spec.name == "network") throw Error("For pixels, a network joins the filters. Write auto:network=FILE.onnx.");
  const std::vector<CodeSettings> all = allCodeSettings();
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &CodeSettings::text);
  CodeSettings settings;
  if (spec.name != "auto") settings = all[indexOfName(names, spec.name, "method for pixels")];
  for (const auto& [name, value] : spec.values) {
    if (name == "bits") {
      settings.bits = numberIn<int>(value).value_or(0);
    } else if (name == "network" || (name == "normalise" && spec.values.contains("network"))) {
      (name == "network" ? settings.network : settings.normalise) = value;
    } else {
      throw Error("A method for pixels takes only bits=N, and network=FILE with normalise=NAME, not '{}={}'.", name,
                  value);
    }
  }
  FrozenNetwork::check(Arguments(spec.values));
  validate(settings);
  return settings;
}

std::string CodeSettings::text() const {
  MethodSpec spec{choice == CodeChoice::None    ? "filters"
                  : choice == CodeChoice::Fixed ? "fixed"
                                                : infoOf(selector).name};
  if (choice != CodeChoice::None && bits != CodeSettings().bits) spec.values["bits"] = std::to_string(bits);
  if (!network.empty()) spec.values["network"] = network;
  if (!normalise.empty()) spec.values["normalise"] = normalise;
  return spec.text();
}

std::string CodeSettings::title() const {
  const std::string with = network.empty() ? "" : " with " + std::filesystem::path(network).filename().string();
  if (choice == CodeChoice::None) return "Filters" + (with.empty() ? " alone" : with);
  const std::string name = choice == CodeChoice::Fixed ? "Fixed codes" : infoOf(selector).title;
  return (bits == CodeSettings().bits ? name : fmt::format("{}, {} bits", name, bits)) + with;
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
