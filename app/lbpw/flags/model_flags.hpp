#pragma once

#include "app/lbpw/flags/flags.hpp"
#include "app/lbpw/output/output_paths.hpp"

namespace lbpw::cli {

inline Flag modelArgument() { return {.name = "MODEL", .help = "A file written by lbpw train", .required = true}; }

/// For the subcommands that read MODEL and FILE: throws for a path that would replace either.
inline auto modelAndFileGuard(const ParsedArguments& given) {
  return [&given](const std::filesystem::path& output) {
    requireDistinct(output, given.text("MODEL"));
    requireDistinct(output, given.text("FILE"));
  };
}

}  // namespace lbpw::cli
