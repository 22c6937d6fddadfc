#pragma once

#include "core/analysis/information_study.hpp"
#include "core/evaluation/result.hpp"

namespace lbpw {

inline constexpr std::string_view kProjectExtension = ".lbpw";

struct EditedStructure {
  std::string name;
  StructureSet set;
};

/// A user's work on one dataset.
struct Project {
  Experiment settings;            ///< Its `data` is the dataset.
  std::uint64_t fingerprint = 0;  ///< `Corpus::fingerprint()` when the results were made.
  std::vector<EditedStructure> edited;
  std::vector<ExperimentResult> results;
  std::optional<InformationStudy> study;
  std::map<std::string, std::string> view;  ///< The window's own state.
};

/// Atomic. Paths are stored so that the project opens whether it moves with its dataset or alone.
void saveProject(const Project& project, const std::filesystem::path& file);
/// Refuses a damaged, newer or foreign file. The dataset need not exist.
Project loadProject(const std::filesystem::path& file);
/// Points the settings and every result at the dataset's new place.
void relocate(Project& project, const std::filesystem::path& dataPath);

}  // namespace lbpw
