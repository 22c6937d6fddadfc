#pragma once

#include <set>
#include <utility>

#include "core/dataset/dataset.hpp"

namespace lbpw {

/// The first eight bytes of our models and projects.
inline constexpr std::string_view kModelMagic = "LBPWMODL";
inline constexpr std::string_view kProjectMagic = "LBPWPROJ";
/// Those of any file; zeros if it has none.
std::string magicOf(const std::filesystem::path& file);

/// Whether an output may replace a file that is not an earlier output of its kind.
enum class Overwrite { No, Yes };

enum class OutputKind {
  Result,  ///< A table, a figure or a report.
  Model,
  Project,
  Map,     ///< What a model made of an image.
  Labels,  ///< Strokes or class names that the user exports.
};

/// The inputs and outputs of one run. Name them all before the work starts, in any order: a clash throws at once.
/// Nothing replaces an input, under any of its names, or a dataset's images and labels.
class RunFiles {
 public:
  explicit RunFiles(Overwrite overwrite = Overwrite::No) : overwrite_(overwrite) {}

  /// A file, a folder of frames, or a network with its files of weights.
  RunFiles& reads(const std::filesystem::path& input);
  RunFiles& reads(const Dataset& dataset);
  /// Also protects the images in its folders that the run leaves out.
  RunFiles& reads(const DataSource& source);

  /// Also throws if the file cannot be written, or is another output of this run.
  void writes(const std::filesystem::path& file, OutputKind kind = OutputKind::Result);
  /// A folder that will be made if need be, so that outputs may lie in it.
  void writesInto(const std::filesystem::path& folder);

 private:
  using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

  void refuseIfBoth(const FileIdentity& file) const;
  void lookUpInputs();
  bool liesInDataset(const std::filesystem::path& file) const;

  Overwrite overwrite_;
  /// Inputs are looked up only once an output exists, and each only once.
  std::vector<std::filesystem::path> pendingInputs_;
  std::map<FileIdentity, std::filesystem::path> inputs_;
  std::map<FileIdentity, std::filesystem::path> replaced_;
  std::vector<std::filesystem::path> datasets_;
  std::set<std::filesystem::path> outputs_;
  std::set<std::filesystem::path> newFolders_;
};

/// Makes the folder and those above it.
void makeFolder(const std::filesystem::path& folder);

}  // namespace lbpw
