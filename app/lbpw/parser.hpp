#pragma once

#include <variant>

#include "app/lbpw/commands/subcommand.hpp"

namespace lbpw::cli {

struct Invocation {
  const Subcommand* subcommand = nullptr;
  ParsedArguments given;
};

/// What to run, or the help or version to print. Throws UsageError.
std::variant<Invocation, std::string> parseCommandLine(const std::vector<Subcommand>& subcommands, int argc,
                                                       const char* const* argv);

}  // namespace lbpw::cli
