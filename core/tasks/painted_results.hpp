#pragma once

#include "core/dataset/run_files.hpp"
#include "core/tasks/painting.hpp"

namespace lbpw {

/// Writes the labels of every painted image into `folder`/scribbles, and the classes' names into `folder`. With the
/// images in `folder`/images, that is a dataset. The files become outputs of `run` before any is written.
void writeScribbles(const Corpus& data, const Painting& painting, const std::filesystem::path& folder, RunFiles run,
                    const Job& job = {});

}  // namespace lbpw
