#pragma once

#include "app/lbpw/flags/data_flags.hpp"
#include "core/pattern/pattern_space.hpp"
#include "core/select/selection.hpp"

namespace lbpw::cli {

constexpr int kUsualBits = 8;

/// The bits, the candidates, the patches and the coding.
FlagGroup spaceFlags();
/// Throws unless `--bits` bits can be chosen in it from this kind of sample.
PatternSpace spaceFrom(const ParsedArguments& given, MediaKind kind, Selector selector = Selector::Mcmi);

}  // namespace lbpw::cli
