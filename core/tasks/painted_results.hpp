#pragma once

#include "core/tasks/painting.hpp"
#include "core/tasks/segment/segment_evaluation.hpp"

namespace lbpw {

/// What one way of choosing structures made of a painting.
struct SelectorTrial {
  CodeSettings codes;
  double information = 0;               ///< The mean of its structures', in bits a pixel.
  double heldOutIou = 0;                ///< Of the plan that validation chose; see PlanScore.
  std::optional<SegmentResult> tested;  ///< On the unpainted test images, if any has labels.
};

SelectorTrial trySelector(const PixelCorpus& data, const Painting& painting, const CodeSettings& codes,
                          const Job& job = {});

/// The files that `writeScribbles` writes.
std::vector<std::filesystem::path> scribbleFiles(const PixelCorpus& data, const Painting& painting,
                                                 const std::filesystem::path& folder);

/// Writes the labels of every painted image into `folder`/scribbles, and the classes' names into `folder`. With the
/// images in `folder`/images, that is a dataset.
void writeScribbles(const PixelCorpus& data, const Painting& painting, const std::filesystem::path& folder,
                    const Job& job = {});

}  // namespace lbpw
