#pragma once

#include "core/codecs/volume_writer.hpp"
#include "core/image/section_store.hpp"

namespace lbpw {

/// The header's free text. Throws the cause, without the path.
std::string niftiDescription(const std::filesystem::path& file);

/// Writes a NIfTI-1 file. `stored` has the axes of the file, and each of `bands` gives its frames: grey, or 8-bit BGR.
void writeNifti(std::ostream& stream, bool compressed, const Geometry& stored, const std::vector<SectionAt>& bands,
                std::string_view description);

}  // namespace lbpw
