#pragma once

#include "core/analysis/accuracy_study.hpp"
#include "core/analysis/audit.hpp"
#include "core/evaluation/study.hpp"
#include "core/store/figure_styling.hpp"
#include "core/tasks/painting.hpp"

namespace lbpw {

inline constexpr std::string_view kProjectExtension = ".lbpw";

struct EditedStructure {
  std::string name;
  StructureSet set;
  std::string note;
};

/// The samples that a study measured.
struct StudiedPixels {
  Preprocessing preprocessing;
  std::uint64_t fingerprint = 0;
};

template <class Finding>
struct Measured {
  std::optional<Finding> found;
  StudiedPixels pixels;
};

/// A user's work on one or more datasets, for the task of its settings.
struct Project {
  Experiment settings;            ///< Its `data` is the dataset on show.
  std::uint64_t fingerprint = 0;  ///< `Corpus::fingerprint()` of the settings' data when it was saved; 0 if unknown.
  std::vector<EditedStructure> edited;
  std::vector<ExperimentResult> results;
  std::optional<InformationStudy> study;
  std::map<std::string, std::string> view;  ///< The window's own state.
  StudiedPixels studied;                    ///< By `study`.
  FigureStyling styling;
  std::vector<std::string> methodOrder;    ///< Titles, in the order in which they took their colours.
  std::optional<std::size_t> pixelBudget;  ///< In bytes.
  Painting painting;
  Measured<AccuracyStudy> accuracyStudy;
  std::optional<LabelAudit> audit;
  std::vector<int> runNumbers;  ///< Of the results. If empty, they count from 1.
  int sample = 0;               ///< The one on show.
  /// All of them, with that of `settings`. It may be empty where that is the only one.
  std::vector<DataSource> datasets;
  std::vector<Study> studies;  ///< Those that were started. Their results are among `results`.
};

/// Names the files that the project's settings, results and painting refer to as inputs.
void protectInputs(const Project& project, RunFiles& run);

/// Atomic. Paths are stored so that the project opens whether it moves with its dataset or alone.
void saveProject(const Project& project, const std::filesystem::path& file, Overwrite overwrite = Overwrite::No);
/// Refuses a damaged, newer or foreign file. The dataset need not exist.
Project loadProject(const std::filesystem::path& file);
/// With one spelling for each place, so that experiments can be compared.
Experiment withAbsolutePaths(const Experiment& experiment);
/// Points the settings, the results and the painting at the new place of a dataset, an image or a model.
void relocate(Project& project, const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace lbpw
