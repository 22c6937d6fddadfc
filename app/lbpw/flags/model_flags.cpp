#include "app/lbpw/flags/model_flags.hpp"

#include <fmt/format.h>

#include "app/lbpw/flags/experiment_flags.hpp"
#include "core/dataset/run_files.hpp"
#include "core/evaluation/check.hpp"
#include "core/store/model_file.hpp"

namespace lbpw::cli {

Model modelFrom(const ParsedArguments& given) {
  const std::optional<PixelRange> range = pixelRangeFrom(given);
  const Model model = loadModel(given.text("MODEL"));
  return range ? model.withPixelRange(*range) : model;
}

Experiment oneMethodFrom(const ParsedArguments& given, const Survey& data) {
  Experiment experiment = experimentFrom(given, data);
  if (given.has("--method") && experiment.methods.size() > 1) {
    throw UsageError("A model has one method. To compare several, use lbpw evaluate.");
  }
  if (!given.has("--method") && !given.has("--preset")) experiment.methods = {automaticMethod()};
  experiment.methods.resize(1);
  experiment.protocol = {};  // A preset's halves would train on half of each sample.
  checkMethods(given, experiment, data.kind);
  return experiment;
}

std::vector<FlagGroup> oneMethodFlags(const FlagGroup& output) {
  return {dataFlags(), output, methodFlags("The method (auto, or the preset's first)"), classifierFlags(),
          loadingFlags()};
}

Dataset filesFrom(const ParsedArguments& given, const Model& model, const Job& job) {
  const std::vector<std::string>& paths = given.all("PATH");
  Dataset files = listFiles({paths.begin(), paths.end()},
                            given.onOrOff("--frames").value_or(model.experiment().data.frames), job.quiet());
  if (given.has("--output")) {
    requireWritableFile(given.text("--output"));
    requireDistinct(given.text("--output"), given.text("MODEL"));
    refuseToOverwriteInput(given.text("--output"), model.experiment().data, files);
  }
  return files;
}

FlagGroup filesFlags() {
  return {"Model and files",
          {modelArgument(),
           {.name = "PATH", .help = "Files, or folders to search", .repeats = true, .required = true},
           {"-o,--output", "FILE.csv", "Write the list there"},
           {"--frames", "", "A folder of images is one clip (as at training)"},
           {"--no-frames", "", "It is not, although it was at training"},
           pixelRangeFlag()}};
}

}  // namespace lbpw::cli
