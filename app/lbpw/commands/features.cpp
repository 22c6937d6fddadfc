#include <fmt/format.h>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "core/codecs/names.hpp"
#include "core/store/feature_file.hpp"
#include "core/store/model_file.hpp"

namespace lbpw::cli {
namespace {

Answer runFeatures(const ParsedArguments& given, const Job& job) {
  const std::filesystem::path output = given.text("--output");
  for (const std::filesystem::path& file : featureFiles(output)) {
    requireWritableFile(file);
    requireDistinct(file, given.text("MODEL"));
  }
  const Model model = loadModel(given.text("MODEL"));
  DataSource source = sourceFrom(given);
  source.frames = source.frames || model.experiment().data.frames;

  const FeatureExport written = exportFeatures(model, source, output, job.part(0, 1, "Describing"));
  const std::vector<std::string> files(written.files.begin(), written.files.end());
  Answer answer{{{"samples", written.samples}, {"dimension", written.dimension}, {"files", files}},
                fmt::format("Wrote {} features of {} to {}\n", written.dimension, countOf(written.samples, "sample"),
                            fmt::join(files, " and "))};
  reportProblems(written.skipped, written.warnings, answer);
  return answer;
}

}  // namespace

Subcommand featuresCommand() {
  const FlagGroup output{
      "Output",
      {modelArgument(), {.name = "-o,--output", .value = "FILE", .help = ".csv, .npy or .libsvm", .required = true}}};
  return {"features",
          "Export the feature vectors that a model's classifier sees",
          "textures.lbpm textures -o features.npy",
          {output, dataFlags()},
          runFeatures};
}

}  // namespace lbpw::cli
