#include "core/features/method.hpp"

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"

namespace lbpw {

bool Method::hasParameter(std::string_view parameter) const {
  return std::ranges::count(parameters, parameter, &Parameter::name) > 0;
}

const Method& findMethod(std::string_view name) { return findByName(allMethods(), name, "method"); }

ResolvedMethod resolve(const MethodSpec& spec, const ParameterValues& shared, MediaKind kind) {
  const Method& method = findMethod(spec.name);
  if (!method.accepts(kind)) {
    throw Error(kind == MediaKind::Image ? method.name + " describes clips, and these samples are images."
                                         : method.name + " describes images, and these samples are clips.");
  }
  try {
    ParameterValues values;
    for (const auto& [name, value] : spec.values) {
      if (name.starts_with(kClassifierPrefix)) continue;
      if (method.parameters.empty()) throw Error("It has no parameters.");
      const Parameter& parameter = findByName(method.parameters, name, "parameter");
      values[parameter.name] = parameter.checked(value);
    }
    for (const Parameter& parameter : method.parameters) {
      if (values.contains(parameter.name)) continue;
      const bool forClip = kind == MediaKind::Clip && !parameter.clipFallback.empty();
      values[parameter.name] = shared.contains(parameter.name)
                                   ? parameter.checked(shared.at(parameter.name))
                                   : (forClip ? parameter.clipFallback : parameter.fallback);
    }
    for (const Parameter& parameter : method.parameters) {
      if (parameter.optional && values[parameter.name].empty()) values.erase(parameter.name);
    }
    Arguments arguments(std::move(values));
    const Needs needs = method.needs(arguments, kind);
    return {&method, std::move(arguments), needs};
  } catch (const Error& error) {
    throw Error("Method {}: {}", method.name, error.what());
  }
}

std::string titleOf(const MethodSpec& spec) {
  const Method& method = findMethod(spec.name);
  if (method.handMade) {
    const auto label = spec.values.find("label");
    return label == spec.values.end() || label->second.empty() ? method.title : method.title + " " + label->second;
  }
  return spec.values.empty() ? method.title : fmt::format("{} ({})", method.title, textOfValues(spec.values));
}

}  // namespace lbpw
