#include <fmt/format.h>

#include "app/lbpw/commands/subcommand.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/features/method.hpp"

namespace lbpw::cli {
namespace {

std::string allowedValuesText(const Parameter& parameter) {
  using enum Parameter::Type;
  if (parameter.type == Integer || parameter.type == Real)
    return fmt::format("{} to {}", parameter.least, parameter.most);
  if (parameter.type == Switch) return "yes or no";
  if (parameter.type == File) return "a file";
  if (parameter.choices.empty() || parameter.choices.back().empty()) return "text";
  return fmt::format("{}{}", parameter.type == Text ? "such as " : "",
                     fmt::join(std::span(parameter.choices).subspan(parameter.optional ? 1 : 0), ", "));
}

Json methodJson(const Method& method) {
  Json parameters = Json::array();
  for (const Parameter& parameter : method.parameters) {
    parameters.push_back(
        {{"name", parameter.name},
         {"default", parameter.fallback},
         {"clip_default", parameter.clipFallback.empty() ? parameter.fallback : parameter.clipFallback},
         {"values", allowedValuesText(parameter)},
         {"help", parameter.help}});
  }
  return {{"name", method.name},        {"title", method.title},    {"summary", method.summary},
          {"images", method.forImages}, {"clips", method.forClips}, {"parameters", parameters}};
}

std::string sampleKindsText(const Method& method) {
  return method.forImages && method.forClips ? "images and clips" : method.forClips ? "clips" : "images";
}

std::string methodText(const Method& method) {
  std::string text = fmt::format("{}: {}, for {}\n", method.name, method.title, sampleKindsText(method));
  text += wrapped(method.summary, 2);
  for (const Parameter& parameter : method.parameters) {
    const std::string forClips = parameter.clipFallback.empty() ? "" : "; " + parameter.clipFallback + " for video";
    text += fmt::format("\n  {}={} ({}{})\n", parameter.name, parameter.fallback, allowedValuesText(parameter),
                        method.forClips ? forClips : "");
    text += wrapped(parameter.help, 6);
  }
  return text;
}

struct Methods : Command {
  using Command::Command;

  FlagGroup own{app, "Methods"};
  Option<std::string> name{own, {"NAME", "", "The method whose parameters to list"}};

  Answer execute(Run& /*run*/) const override {
    Answer answer;
    if (name) {
      const Method& method = findMethod(*name);
      answer.json["methods"].push_back(methodJson(method));
      answer.text = methodText(method);
      return answer;
    }
    for (const Method& method : allMethods()) {
      answer.json["methods"].push_back(methodJson(method));
      answer.text += fmt::format("{} ({})\n{}", method.name, sampleKindsText(method), wrapped(method.summary, 4));
    }
    answer.text += "\nParameters follow colons, as in mcmi:bits=12. lbpw methods NAME lists a method's own.\n";
    return answer;
  }
};

}  // namespace

Subcommand methodsCommand() {
  return {"methods", "List the methods, or one method's parameters", "rbm-lbp", declare<Methods>};
}

}  // namespace lbpw::cli
