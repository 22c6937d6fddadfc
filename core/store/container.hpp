#pragma once

#include <string_view>
#include "core/dataset/run_files.hpp"

// The envelope of model and project files; docs/file-formats.md has the layout.
namespace lbpw {

struct ContainerKind {
  std::string_view magic;  ///< The file's first eight bytes.
  std::string_view noun;
  std::uint32_t version;  ///< The one written, and the newest read.
};

inline constexpr ContainerKind kModelContainer{kModelMagic, "model", 6};
inline constexpr ContainerKind kProjectContainer{kProjectMagic, "project", 4};

void writeContainer(const ContainerKind& kind, nlohmann::json document, const std::filesystem::path& file);

/// Hands the checked document to `read`. Whatever that throws is reported as damage to `file`.
void readContainer(const ContainerKind& kind, const std::filesystem::path& file,
                   const std::function<void(nlohmann::json&, std::uint32_t version)>& read);

}  // namespace lbpw
