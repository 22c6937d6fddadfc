#pragma once

#include "core/analysis/information_study.hpp"
#include "core/dataset/run_files.hpp"
#include "core/evaluation/result.hpp"
#include "core/store/figure_styling.hpp"

namespace lbpw {

inline constexpr std::string_view kProjectExtension = ".lbpw";

struct EditedStructure {
  std::string name;
  StructureSet set;
  std::string note;
};

inline constexpr std::string_view kClassifyTask = "classify";

/// The work of a task other than classifying, which that task alone can read.
struct TaskWork {
  std::vector<std::filesystem::path> files;  ///< Its inputs. They are found again when they move with the project.
  std::string state;                         ///< Any bytes. It names files by their place in `files`.
};

/// A user's work on one dataset.
struct Project {
  Experiment settings;            ///< Its `data` is the dataset.
  std::uint64_t fingerprint = 0;  ///< `Corpus::fingerprint()` when the results were made.
  std::vector<EditedStructure> edited;
  std::vector<ExperimentResult> results;
  std::optional<InformationStudy> study;
  std::map<std::string, std::string> view;  ///< The window's own state.
  std::optional<Preprocessing> studied;     ///< Of the pixels that `study` measured.
  FigureStyling styling;
  std::vector<std::string> methodOrder;    ///< Titles, in the order in which they took their colours.
  std::optional<std::size_t> pixelBudget;  ///< In bytes.
  std::string task{kClassifyTask};
  TaskWork work;
};

/// Names the files that the project's settings, results and work refer to as inputs.
void protectInputs(const Project& project, RunFiles& run);

/// Atomic. Paths are stored so that the project opens whether it moves with its dataset or alone.
void saveProject(const Project& project, const std::filesystem::path& file, Overwrite overwrite = Overwrite::No);
/// Refuses a damaged, newer or foreign file. The dataset need not exist.
Project loadProject(const std::filesystem::path& file);
/// Points the settings and every result at the dataset's new place.
void relocate(Project& project, const std::filesystem::path& dataPath);

}  // namespace lbpw
