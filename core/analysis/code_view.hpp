#pragma once

#include "core/analysis/structure_lab.hpp"
#include "core/pattern/code_counts.hpp"

namespace lbpw {

/// One frame of one sample under one structure, at the scale of the patch that it belongs to.
struct CodeView {
  cv::Mat grey;    ///< CV_8UC1, the centres only.
  cv::Mat codes;   ///< CV_32SC1, of the same size.
  cv::Rect patch;  ///< The centres that `histogram` counts.
  CodeCounts histogram;
  int bits = 0;
};

/// `sample` indexes `lab.corpus()`. `frame` moves to the nearest that has centres. Ternary shows the upper code.
CodeView viewCodes(const StructureLab& lab, int sample, int frame, const Structure& structure, int index,
                   const Job& job = {});

}  // namespace lbpw
