#include "core/features/parameters.hpp"

#include <cmath>
#include <filesystem>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {

Parameter Parameter::integer(std::string name, std::string label, int fallback, int least, int most, std::string help) {
  Parameter parameter = real(std::move(name), std::move(label), fallback, least, most, std::move(help));
  parameter.type = Type::Integer;
  return parameter;
}

Parameter Parameter::real(std::string name, std::string label, double fallback, double least, double most,
                          std::string help) {
  return {std::move(name), std::move(label), Type::Real, fmt::format("{}", fallback), std::move(help), least, most};
}

Parameter Parameter::choice(std::string name, std::string label, std::vector<std::string> choices, std::string help) {
  std::string first = choices.front();
  return {std::move(name), std::move(label), Type::Choice, std::move(first), std::move(help), 0, 0, std::move(choices)};
}

Parameter Parameter::toggle(std::string name, std::string label, bool fallback, std::string help) {
  return {std::move(name), std::move(label), Type::Switch, fallback ? "yes" : "no", std::move(help)};
}

Parameter Parameter::text(std::string name, std::string label, std::vector<std::string> suggestions, std::string help) {
  Parameter parameter = choice(std::move(name), std::move(label), std::move(suggestions), std::move(help));
  parameter.type = Type::Text;
  return parameter;
}

std::string Parameter::checked(std::string_view value) const {
  if (type == Type::File) return std::string(value);
  if (type == Type::Text) return plainName(value);
  if (type == Type::Choice) return choices[indexOfName(choices, value, name)];
  if (type == Type::Switch) {
    const std::size_t spelling =
        indexOfName({"yes", "no", "true", "false", "on", "off", "1", "0"}, value, "value of " + name + " called");
    return spelling % 2 == 0 ? "yes" : "no";
  }
  const double number = numberIn<double>(plainName(value)).value_or(NAN);
  if (!(number >= least && number <= most) || (type == Type::Integer && number != std::round(number))) {
    throw Error("{} must be a {} from {} to {}, not \"{}\".", name, type == Type::Integer ? "whole number" : "number",
                least, most, value);
  }
  return fmt::format("{}", number);
}

std::string textOfValues(const ParameterValues& values) {
  const auto textOf = [](const auto& one) {
    const auto& [name, value] = one;
    return name + "=" + (namesFile(name) ? std::filesystem::path(value).filename().string() : value);
  };
  return fmt::to_string(fmt::join(mapped(values, textOf), ", "));
}

MethodSpec MethodSpec::parse(std::string_view text) {
  const std::vector<std::string> parts = splitAt(text, ':');
  MethodSpec spec{plainName(parts.front())};
  std::string* file = nullptr;
  for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
    const std::vector<std::string> sides = splitAt(*part, '=');
    const std::string name = plainName(sides[0]);
    if (file != nullptr && sides.size() == 1) {  // The colon is part of a path.
      *file += ':' + *part;
      continue;
    }
    if (sides.size() < 2 || (sides.size() > 2 && !namesFile(name))) {
      throw Error("In \"{}\", write each parameter as name=value, as in mcmi:bits=12.", text);
    }
    const std::string value = part->substr(sides[0].size() + 1);
    const auto [entry, isNew] = spec.values.emplace(name, namesFile(name) ? value : plainName(value));
    if (!isNew) throw Error("\"{}\" sets {} twice.", text, sides[0]);
    file = namesFile(name) ? &entry->second : nullptr;
  }
  return spec;
}

std::string MethodSpec::text() const {
  std::string written = name;
  for (const auto& [parameter, value] : values) written += fmt::format(":{}={}", parameter, value);
  return written;
}

double Arguments::real(const std::string& name) const { return numberIn<double>(text(name)).value(); }

std::vector<double> listedNumbers(const Arguments& arguments, const Parameter& each) {
  return mapped(splitAt(arguments.text(each.name), '+'),
                [&](const std::string& item) { return numberIn<double>(each.checked(item)).value_or(0); });
}

}  // namespace lbpw
