#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>

#include "app/lbpw/flags/flags.hpp"
#include "core/base/job.hpp"

namespace lbpw::cli {

using Json = nlohmann::json;

/// A result in both forms; `--json` chooses which goes to stdout.
struct Answer {
  Json json = Json::object();
  std::string text;
};

/// A subcommand's one declaration.
struct Subcommand {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<FlagGroup> flags;  ///< Besides `--json`, `--seed` and `--threads`, which all take.
  std::function<Answer(const ParsedArguments&, const Job&)> run;
};

inline std::uint64_t seedFrom(const ParsedArguments& given) {
  return numberFrom<std::uint64_t>(given.text("--seed", "1"), "--seed");
}

Subcommand infoCommand();
Subcommand learnCommand();
Subcommand studyCommand();
Subcommand evaluateCommand();
Subcommand trainCommand();
Subcommand predictCommand();
Subcommand auditCommand();
Subcommand suggestCommand();
Subcommand featuresCommand();
Subcommand evidenceCommand();
Subcommand classMapCommand();
Subcommand methodsCommand();
Subcommand presetsCommand();
Subcommand sampleCommand();

}  // namespace lbpw::cli
