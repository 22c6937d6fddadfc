#pragma once

#include "app/lbpw/flags/data_flags.hpp"
#include "core/pattern/pattern_space.hpp"
#include "core/select/selection.hpp"

namespace lbpw::cli {

/// The bits, the candidates, the patches and the coding.
struct SpaceFlags : FlagGroup {
  explicit SpaceFlags(CLI::App& app) : FlagGroup(app, "Structure") {}

  Option<int> bits{*this, {"--bits", "N", "Neighbours in a structure (8)"}, countIn};
  Option<Neighbourhood> neighbourhood{
      *this,
      {"--neighbourhood", "NAME",
       "Candidates: 3x3, 5x5, 7x7, 9x9, 3x3x3, 5x5x3, wide (5x5; 3x3x3 for video; wide for sample-mi)"},
      Neighbourhood::parse};
  Option<Layout> layout{
      *this,
      {"--layout", "NAME", "Patches: whole, pyramid, a grid such as 3x3, or time slices such as 2t (whole)"},
      Layout::parse};
  Option<Coding> coding{*this, {"--coding", "NAME", "binary, ternary or magnitude (binary)"}, parseCoding};
  Option<double> threshold{
      *this, {"--threshold", "T", "Of ternary and magnitude bits, on a scale of 0 to 255 (5)"}, positiveIn};

  int bitCount() const { return bits.value_or(8); }
  /// Throws unless so many bits can be chosen in it from this kind of sample.
  PatternSpace spaceFor(const Survey& data, Selector selector = Selector::Mcmi) const;
};

}  // namespace lbpw::cli
