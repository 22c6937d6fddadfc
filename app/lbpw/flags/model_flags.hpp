#pragma once

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/output_paths.hpp"
#include "core/tasks/classify/model.hpp"

namespace lbpw::cli {

inline Flag modelArgument() { return {.name = "MODEL", .help = "A file written by lbpw train", .required = true}; }

/// MODEL, on the scale that `pixelRangeFlag` gives, if any.
Model modelFrom(const ParsedArguments& given);

/// For the subcommands that take MODEL and PATH…, and write a list.
FlagGroup filesFlags();
/// Throws if the list would replace one of them.
Dataset filesFrom(const ParsedArguments& given, const Model& model, const Job& job);

/// For the subcommands that train one method on DATA.
std::vector<FlagGroup> oneMethodFlags(const FlagGroup& output);
Experiment oneMethodFrom(const ParsedArguments& given, const Survey& data);

/// For the subcommands that read MODEL and FILE: throws for a path that would replace either.
inline auto modelAndFileGuard(const ParsedArguments& given) {
  return [&given](const std::filesystem::path& output) {
    requireDistinct(output, given.text("MODEL"));
    requireDistinct(output, given.text("FILE"));
  };
}

}  // namespace lbpw::cli
