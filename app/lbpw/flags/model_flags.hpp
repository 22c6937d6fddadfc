#pragma once

#include "app/lbpw/flags/data_flags.hpp"
#include "core/store/model_file.hpp"

namespace lbpw::cli {

inline const FlagText kNetworkFlag{"--network", "FILE.onnx",
                                   "Where the model's pretrained network is, if it has moved"};
inline const std::string kNetworkWithoutModel =
    "locates a saved model's network. To learn with one, give --method auto:network=FILE.onnx.";

/// `readModelFile`, which names that flag if the network is missing.
AnyModel modelIn(const PathOption& file, const PathOption& network, std::optional<TaskKind> wanted);

/// MODEL, and the scale on which it reads new files.
struct ModelFlags : FlagGroup {
  explicit ModelFlags(CLI::App& app) : FlagGroup(app, "Model and files") {}

  PathOption file{*this, {"MODEL", "", "A file written by lbpw train", true}};
  Option<PixelRange> range{*this, kPixelRangeFlag, pixelRangeIn};
  PathOption network{*this, kNetworkFlag};

  /// The model, and the files that it was trained from, become inputs of the run.
  AnyModel load(Run& run, std::optional<TaskKind> wanted = {}) const;
  Model classifier(Run& run) const { return std::get<Model>(load(run, TaskKind::Classify)); }
};

/// For the subcommands that take MODEL and PATH…, and write a list.
struct FilesFlags : ModelFlags {
  FilesFlags(CLI::App& app, const std::string& help) : ModelFlags(app), paths(*this, {"PATH", "", help}) {}

  Repeated<std::string> paths;
  PathOption output{*this, {"-o,--output", "FILE.csv", "Write the list there"}};
  Flag frames{*this, {"--frames", "", "A folder of images is one clip (as at training)"}};
  Flag noFrames{*this, {"--no-frames", "", "It is not, although it was at training"}};
  StackFlags stacks{*this};

  /// They become inputs of the run, and the list its output.
  Dataset list(const AnyModel& model, Run& run) const;
  /// Reports the problems, and writes the list if asked to. Throws if there is no prediction.
  void finish(const AnyModel& model, const Predictions& found, const std::optional<ReviewRule>& review,
              Answer& answer) const;
};

}  // namespace lbpw::cli
