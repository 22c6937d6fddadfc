#pragma once

#include "core/tasks/painting.hpp"

namespace lbpw {

/// The files that `writeScribbles` writes. Each has the path that its image has below `root`, the dataset's folder, or
/// below the folder `images` there.
std::vector<std::filesystem::path> scribbleFiles(const Corpus& data, const Painting& painting,
                                                 const std::filesystem::path& root,
                                                 const std::filesystem::path& folder);

/// Writes the labels of every painted image into `folder`/scribbles, and the classes' names into `folder`. With the
/// images in `folder`/images, that is a dataset. Name the files to `RunFiles` first.
void writeScribbles(const Corpus& data, const Painting& painting, const std::filesystem::path& root,
                    const std::filesystem::path& folder, const Job& job = {});

}  // namespace lbpw
