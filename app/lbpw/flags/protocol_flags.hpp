#pragma once

#include "app/lbpw/flags/flags.hpp"
#include "core/tasks/experiment.hpp"

namespace lbpw::cli {

FlagGroup protocolFlags();
/// The flags override `protocol`. Throws where they ask for two protocols at once.
Protocol protocolFrom(const ParsedArguments& given, Protocol protocol);
std::vector<Sweep> sweepsFrom(const ParsedArguments& given);

}  // namespace lbpw::cli
