#include "app/lbpw/commands/pixel_tasks.hpp"
#include "app/lbpw/interrupt.hpp"
#include "app/lbpw/output/console.hpp"
#include "app/lbpw/parser.hpp"
#include "core/base/parallel.hpp"

namespace lbpw::cli {
namespace {

std::string outputFor(int argc, const char* const* argv, const Job& job) {
  std::vector<Subcommand> subcommands = {infoCommand(),     learnCommand(),    studyCommand(),    evaluateCommand(),
                                         trainCommand(),    predictCommand(),  auditCommand(),    suggestCommand(),
                                         featuresCommand(), evidenceCommand(), classMapCommand(), methodsCommand(),
                                         presetsCommand(),  sampleCommand()};
  for (Subcommand& subcommand : subcommands) subcommand = withPixelTasks(subcommand);
  const auto parsed = parseCommandLine(subcommands, argc, argv);
  if (const auto* help = std::get_if<std::string>(&parsed)) return *help;

  const auto& [subcommand, given] = std::get<Invocation>(parsed);
  limitThreads(given.count("--threads", 0).value_or(0));
  const Answer answer = subcommand->run(given, job);
  if (answer.json.is_null()) return {};  // It has printed as it went.
  if (!given.has("--json")) return printable(answer.text);
  return answer.json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

int exitStatusOf(int argc, const char* const* argv) {
  const Interrupt interrupt;
  try {
    printResult(outputFor(argc, argv, Job(interrupt.token(), progressBar())));
    return 0;
  } catch (const Cancelled&) {
    printMessage("stopped.");
    return interrupt.exitStatus();
  } catch (const UsageError& error) {
    printMessage(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    printMessage("Out of memory. Lower --pixel-budget, or use fewer bits or patches.");
    return 1;
  } catch (const std::exception& error) {
    printMessage(error.what());
    return 1;
  }
}

}  // namespace
}  // namespace lbpw::cli

int main(int argc, char** argv) { return lbpw::cli::exitStatusOf(argc, argv); }
