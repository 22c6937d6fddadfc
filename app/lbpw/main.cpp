#include <CLI/CLI.hpp>

#include <list>

#include "app/lbpw/commands/subcommand.hpp"
#include "app/lbpw/interrupt.hpp"
#include "app/lbpw/output/console.hpp"
#include "core/base/failure.hpp"
#include "core/base/parallel.hpp"

namespace lbpw::cli {
namespace {

/// A subcommand's own flags, and then those that all take.
struct Declared {
  Declared(const Subcommand& subcommand, CLI::App& parent)
      : app(*parent.add_subcommand(subcommand.name, subcommand.summary)), command(subcommand.declare(app)) {
    app.footer("Example: lbpw " + subcommand.name + " " + subcommand.example);
  }

  CLI::App& app;
  std::unique_ptr<Command> command;
  FlagGroup common{app, "Every subcommand"};
  Flag json{common, {"--json", "", "Print one JSON object instead of tables"}};
  Option<std::uint64_t> seed{common, {"--seed", "N", "Seed of every random choice (1)"}};
  Option<int> threads{common, {"--threads", "N", "Worker threads (one a core); results do not depend on it"}};
  Flag overwrite{common, {"--overwrite", "", "Let an output replace a file that is no earlier output; never an input"}};

  /// Its `text` is what goes to stdout.
  Answer output(const Job& job) const {
    if (threads.get() < 0) throw UsageError("--threads must be at least 0.");
    limitThreads(threads.get());
    Run run{job, seed, overwrite.given() ? Overwrite::Yes : Overwrite::No};
    Answer answer = command->execute(run);
    // Without JSON, it has printed as it went.
    answer.text = json.given() && !answer.json.is_null()
                      ? answer.json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"
                      : printable(answer.text);
    return answer;
  }
};

Answer outputFor(int argc, const char* const* argv, const Job& job) {
  CLI::App app("Learns Local Binary Pattern structures from labelled images and videos.", "lbpw");
  app.set_version_flag("--version", "lbpw " LBPW_VERSION);
  app.require_subcommand(0, 1);
  app.footer("To try it: lbpw sample textures && lbpw evaluate textures\nFor its flags: lbpw SUBCOMMAND --help");
  std::list<Declared> declared;
  for (const Subcommand& subcommand :
       {infoCommand(), learnCommand(), studyCommand(), evaluateCommand(), runCommand(), trainCommand(),
        predictCommand(), auditCommand(), suggestCommand(), featuresCommand(), evidenceCommand(), classMapCommand(),
        methodsCommand(), presetsCommand(), sampleCommand()}) {
    declared.emplace_back(subcommand, app);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::CallForVersion&) {
    return {.text = app.version() + "\n"};
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty())
      throw UsageError(error.what() + (". See lbpw " + app.get_subcommands().front()->get_name() + " --help."));
  }
  for (const Declared& one : declared) {
    if (one.app.parsed()) return one.output(job);
  }
  const std::string typed = argc > 1 ? ", not with \"" + std::string(argv[1]) + "\"" : "";
  throw UsageError("Start with a subcommand" + typed + ".\n\n" + app.help());
}

int exitStatusOf(int argc, const char* const* argv) {
  const Interrupt interrupt;
  try {
    const Answer answer = outputFor(argc, argv, Job(interrupt.token(), progressBar()));
    printResult(answer.text);
    return answer.status;
  } catch (const Cancelled&) {
    printMessage("stopped.");
    return interrupt.exitStatus();
  } catch (const UsageError& error) {
    printMessage(error.what());
    return 2;
  } catch (...) {
    printMessage(describeFailure());
    return 1;
  }
}

}  // namespace

}  // namespace lbpw::cli

const bool lbpw::kOwnsAllThreads = true;

int main(int argc, char** argv) { return lbpw::cli::exitStatusOf(argc, argv); }
