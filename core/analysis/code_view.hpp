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
  cv::Mat counted;  ///< CV_8UC1, of the same size: 0 where the sample's mask leaves a centre out. Empty if none.
  Picture around;   ///< All that the codes read: the frames about the chosen one, with their margins.

  bool counts(cv::Point centre) const {
    return patch.contains(centre) && (counted.empty() || counted.at<std::uint8_t>(centre) != 0);
  }
};

/// `sample` indexes `lab.corpus()`. `frame` moves to the nearest that has centres. Ternary shows the upper code.
CodeView viewCodes(const StructureLab& lab, int sample, int frame, const Structure& structure, int index,
                   const Job& job = {});

}  // namespace lbpw
