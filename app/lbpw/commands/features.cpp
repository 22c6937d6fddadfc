#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/lbpw/flags/model_flags.hpp"
#include "core/codecs/names.hpp"
#include "core/store/feature_file.hpp"

namespace lbpw::cli {
namespace {

struct Features : Command {
  using Command::Command;

  ModelFlags kept{app};
  PathOption output{kept, {"-o,--output", "FILE", ".csv, .npy or .libsvm", true}};
  DataFlags data{app};

  Answer execute(Run& run) const override {
    featureFiles(output.get());  // An unknown extension is refused before anything is read.
    const AnyModel any = kept.load(run);
    const Model model = sampleModelOf(any) ? *sampleModelOf(any) : kept.classifier(run);  // That says why not.
    DataSource source = data.source();
    source.frames = source.frames || model.experiment().data.frames;
    const FeatureExport written =
        exportFeatures(model, source, output.get(), run.files, run.job.part(0, 1, "Describing"));
    const auto files = mapped(written.files, [](const std::filesystem::path& file) { return file.string(); });
    Answer answer{{{"samples", written.samples}, {"dimension", written.dimension}, {"files", files}},
                  fmt::format("Wrote {} features of {} to {}\n", written.dimension, countOf(written.samples, "sample"),
                              fmt::join(files, " and "))};
    reportProblems(written.skipped, written.warnings, answer);
    return answer;
  }
};

}  // namespace

Subcommand featuresCommand() {
  return {"features", "Export the feature vectors that a model's classifier sees",
          "textures.lbpm textures -o features.npy", declare<Features>};
}

}  // namespace lbpw::cli
