#pragma once

#include "core/analysis/class_codes.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// A row for each code: its pattern, its shares, and as many of its examples as fit. Empty if there is no code.
/// Parts: Cell, whose `row` is the code and `index` the sample.
Figure classCodesFigure(const ClassCodes& found);

}  // namespace lbpw::figures
