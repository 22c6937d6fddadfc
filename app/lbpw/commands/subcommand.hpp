#pragma once

#include <nlohmann/json.hpp>

#include "app/lbpw/flags/flags.hpp"
#include "core/dataset/run_files.hpp"

namespace lbpw::cli {

using Json = nlohmann::json;

/// A result in both forms; `--json` chooses which goes to stdout.
struct Answer {
  Json json = Json::object();
  std::string text;
  int status = 0;
};

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// What every subcommand is given, besides its own flags.
struct Run {
  Job job;
  std::optional<std::uint64_t> seed;
  Overwrite overwrite = Overwrite::No;
  RunFiles files{overwrite};
};

/// A subcommand. Its flags are its members, which declare themselves to `app`.
struct Command {
  explicit Command(CLI::App& parser) : app(parser) {}
  virtual ~Command() = default;
  virtual Answer execute(Run& run) const = 0;

  CLI::App& app;
};

struct Subcommand {
  std::string name;
  std::string summary;
  std::string example;
  std::unique_ptr<Command> (*declare)(CLI::App&);
};

template <class Flags>
std::unique_ptr<Command> declare(CLI::App& app) {
  return std::make_unique<Flags>(app);
}

Subcommand infoCommand();
Subcommand learnCommand();
Subcommand studyCommand();
Subcommand evaluateCommand();
Subcommand runCommand();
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
