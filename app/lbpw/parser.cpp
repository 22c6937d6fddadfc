#include "app/lbpw/parser.hpp"

#include <CLI/CLI.hpp>

namespace lbpw::cli {
namespace {

using DeclaredOptions = std::map<std::string, const CLI::Option*>;

void declareGroup(CLI::App& app, const FlagGroup& group, DeclaredOptions& declared) {
  for (const Flag& flag : group.flags) {
    const bool positional = !flag.name.starts_with('-');
    const std::string name = splitAt(flag.name, ',').back();
    CLI::Option* option = nullptr;
    if (positional || !flag.value.empty()) {
      option = app.add_option(flag.name, CLI::callback_t(), flag.help)->type_name(flag.value);
      option->check([](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
    } else {
      option = app.add_flag(flag.name)->description(flag.help)->disable_flag_override();
    }
    if (flag.repeats) option->take_all();
    if (flag.repeats && positional) option->expected(1, -1)->allow_extra_args();
    declared[name] = option->required(flag.required)->group(group.title);
  }
}

FlagGroup commonFlags() {
  return {"Every subcommand",
          {{"--json", "", "Print one JSON object instead of tables"},
           {"--seed", "N", "Seed of every random choice (1)"},
           {"--threads", "N", "Worker threads (one a core); results do not depend on it"}}};
}

}  // namespace

std::variant<Invocation, std::string> parseCommandLine(const std::vector<Subcommand>& subcommands, int argc,
                                                       const char* const* argv) {
  CLI::App app("Learns Local Binary Pattern structures from labelled images and videos.", "lbpw");
  app.set_version_flag("--version", "lbpw " LBPW_VERSION);
  app.require_subcommand(0, 1);
  app.footer("To try it: lbpw sample textures && lbpw evaluate textures\nFor its flags: lbpw SUBCOMMAND --help");

  std::map<std::string, DeclaredOptions> declared;
  for (const Subcommand& subcommand : subcommands) {
    CLI::App& parser = *app.add_subcommand(subcommand.name, subcommand.summary);
    parser.footer("Example: lbpw " + subcommand.name + " " + subcommand.example);
    for (const FlagGroup& group : subcommand.flags) declareGroup(parser, group, declared[subcommand.name]);
    declareGroup(parser, commonFlags(), declared[subcommand.name]);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::CallForVersion&) {
    return app.version() + "\n";
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) {
      throw UsageError(error.what() + (". See lbpw " + app.get_subcommands().front()->get_name() + " --help."));
    }
  }

  for (const Subcommand& subcommand : subcommands) {
    if (!app.got_subcommand(subcommand.name)) continue;
    std::map<std::string, std::vector<std::string>> values;
    for (const auto& [name, option] : declared[subcommand.name]) values[name] = option->results();
    return Invocation{&subcommand, ParsedArguments(std::move(values))};
  }
  const std::string typed = argc > 1 ? ", not with \"" + std::string(argv[1]) + "\"" : "";
  throw UsageError("Start with a subcommand" + typed + ".\n\n" + app.help());
}

}  // namespace lbpw::cli
