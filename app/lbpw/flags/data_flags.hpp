#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/dataset/corpus.hpp"

namespace lbpw::cli {

/// What is known of a dataset before the long work starts.
struct Survey {
  DataSource source;
  Dataset dataset;
  MediaKind kind = MediaKind::Image;  ///< Of the first samples that decode.
  std::filesystem::path example;      ///< One of them.
};

/// Names the dataset's files as inputs of the run. Throws if no sample can be read.
Survey survey(const DataSource& source, TaskKind task, Run& run);

std::pair<std::string, std::string> correctionIn(const std::string& text);
TaskKind taskIn(const std::string& text);
PixelRange pixelRangeIn(const std::string& text);
std::vector<int> bandsIn(const std::string& text);
Preprocessing resizingIn(const std::string& text);
std::size_t sizeIn(const std::string& text);

Spacing spacingFlagIn(const std::string& text);

/// How stacks are read.
struct StackFlags {
  explicit StackFlags(FlagGroup& group)
      : volumes(group, {"--volumes", "",
                        "Numbered images in a folder, and the frames of a stack, are the sections of one volume"}),
        noVolumes(group, {"--no-volumes", "", "Every stack is a clip, and every DICOM file a sample"}),
        spacing(group, {"--spacing", "X,Y,Z", "The size of a voxel, as 0.5,0.5,2mm (from the file)"}, spacingFlagIn) {}

  Flag volumes;
  Flag noVolumes;
  Option<Spacing> spacing;

  StackOptions options() const;
};

/// DATA, and how to read its labels.
struct DataFlags : FlagGroup {
  explicit DataFlags(CLI::App& app) : FlagGroup(app, "Data") {}

  PathOption path{*this, {"DATA", "", "A dataset's folder, or a CSV manifest", true}};
  Option<std::string> labelPattern{
      *this, {"--label-pattern", "REGEX", "Take the label from the first group matched in each file name"}};
  PathOption labelMap{*this, {"--label-map", "FILE.csv", "Merge or rename classes: rows of old name, new name"}};
  Option<std::string> groupPattern{
      *this, {"--group-pattern", "REGEX", "Take the group from each file name: samples of one group are never split"}};
  Repeated<std::string> exclude{*this,
                                {"--exclude", "REGEX", "Leave out the files whose name or path within DATA matches"}};
  Repeated<std::pair<std::string, std::string>> corrections{
      *this,
      {"--correct", "FILE=LABEL", "Give one sample, by its path within DATA, another label, or none to leave it out"},
      correctionIn};
  Flag masks{*this, {"--masks", "", "Limit each sample to the mask that lies beside it"}};
  Flag frames{*this, {"--frames", "", "A folder inside a class folder is one clip, not a group of images"}};
  StackFlags stacks{*this};
  Option<Spacing> resample{
      *this,
      {"--resample", "X,Y,Z", "Compare whole volumes on voxels of this size (the training volumes' median)"},
      spacingFlagIn};

  DataSource source() const;
};

/// For the subcommands that serve every task.
struct TaskDataFlags : DataFlags {
  using DataFlags::DataFlags;

  Option<TaskKind> task{
      *this, {"--task", "TASK", "classify, regress, segment or inspect (as the dataset's layout says)"}, taskIn};
  Option<std::string> target{
      *this, {"--target", "COLUMN", "The manifest's column to predict: a number, unless the task is classify"}};
  Flag mapsAsLabels{*this, {"--maps-as-labels", "", "Take the maps that a model wrote for labels too"}};

  DataSource source() const;
  /// Also refuses the flags above that do not apply to it.
  TaskKind taskKind(const DataSource& data) const;
  TaskKind taskKind() const { return taskKind(source()); }
};

/// For the subcommands that study structures: to regress where the labels are measurements, and else to classify.
inline TaskKind sampleTaskOf(const DataSource& source) {
  return taskOfLayout(source) == TaskKind::Regress ? TaskKind::Regress : TaskKind::Classify;
}
/// Throws if one of `flags` was given.
void refuseForTask(TaskKind task, const std::vector<FlagList>& flags);

inline const FlagText kBandsFlag{"--bands", "LIST", "The bands to use, counted from 1, as in 4,3,2 or 1-6 (all)"};
inline const FlagText kPixelRangeFlag{
    "--pixel-range", "BLACK,WHITE", "The values of black and white in deep files, as 0,4095 (from the training data)"};

struct LoadingFlags : FlagGroup {
  explicit LoadingFlags(CLI::App& app) : FlagGroup(app, "Preprocessing") {}

  Option<std::vector<int>> bands{*this, kBandsFlag, bandsIn};
  Option<PixelRange> range{*this, kPixelRangeFlag, pixelRangeIn};
  Option<Preprocessing> resize{
      *this, {"--resize", "N|WxH|none", "Resize to a shortest side, or to a fixed size"}, resizingIn};
  Flag tanTriggs{*this, {"--tan-triggs", "", "Normalise the illumination"}};
  Flag noTanTriggs{*this, {"--no-tan-triggs", "", "Do not, whatever the preset says"}};
  Option<std::size_t> budget{
      *this,
      {"--pixel-budget", "SIZE", "Memory for decoded pixels, as 500M or 4G (2G); the rest is decoded again"},
      sizeIn};

  Preprocessing over(Preprocessing preprocessing = {}) const;
  std::size_t pixelBudget() const { return budget.value_or(kDefaultPixelBudget); }
};

/// "images" or "clips".
std::string pluralOf(MediaKind kind);
/// For instance "2100 images in 21 classes".
std::string sizeText(const Dataset& dataset, MediaKind kind);

/// Tells of both on stderr, and adds them to the JSON.
void reportProblems(const std::vector<SkippedFile>& skipped, const std::vector<std::string>& warnings, Answer& answer);

}  // namespace lbpw::cli
