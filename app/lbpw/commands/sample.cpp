#include <fmt/format.h>

#include "app/lbpw/flags/data_flags.hpp"
#include "core/dataset/synthetic.hpp"
#include "core/tasks/pixel_samples.hpp"

namespace lbpw::cli {
namespace {

std::vector<int> sidesIn(const std::string& text) {
  std::vector<int> sides;
  std::ranges::transform(splitAt(text, 'x'), std::back_inserter(sides), valueIn<int>);
  if (sides.size() != 2 && sides.size() != 3) throw UsageError("is WxH, or WxHxFRAMES for clips, as in 50x50x50.");
  return sides;
}

struct WriteSample : Command {
  using Command::Command;

  FlagGroup own{app, "Sample (without these: the workbench's built-in one)"};
  PathOption target{own, {"DIR", "", "A new or empty folder", true}};
  Option<TaskKind> task{
      own, {"--task", "TASK", "The built-in sample to classify, regress, segment or inspect"}, taskIn};
  Flag particles{own, {"--particles", "", "Particles to segment and measure"}};
  Flag video{own, {"--video", "", "Clips instead of images"}};
  Flag volumes{own, {"--volumes", "", "Volumes of rods and grains, to classify or to segment"}};
  Option<int> classes{own, {"--classes", "N", "How many classes"}, countIn};
  Option<int> perClass{own, {"--per-class", "N", "Samples in each"}, countIn};
  Option<std::vector<int>> size{
      own, {"--size", "WxH[xFRAMES]", "Of each sample; more than one frame makes clips"}, sidesIn};

  Answer execute(Run& run) const override {
    const std::string folder = target.get().string();
    const Job job = run.job.part(0, 1, "Generating");
    run.files.writesInto(folder);
    if (particles.given()) {
      refuseTogether(particles, {own.flagsBut({&target, &particles})});
      writeParticleSample(folder, run.seed.value_or(1), job);
      return {{{"path", folder}, {"task", "segment"}}, fmt::format("Wrote synthetic particles to {}\n", folder)};
    }
    if (volumes.given()) {
      refuseTogether(volumes, {own.flagsBut({&target, &volumes, &task})});
      writeSolidsSample(task.get(), folder, run.seed.value_or(1), job);
      return {{{"path", folder}, {"kind", "volumes"}, {"task", nameOf(task.get())}},
              fmt::format("Wrote synthetic volumes to {} to {}\n", nameOf(task.get()), folder)};
    }
    if (task.get() != TaskKind::Classify) {
      refuseForTask(task.get(), {own.flagsBut({&target, &task})});
      writePixelSample(task.get(), folder, run.seed.value_or(1), job);
      return {{{"path", folder}, {"task", nameOf(task.get())}},
              fmt::format("Wrote synthetic images to {} to {}\n", nameOf(task.get()), folder)};
    }
    SyntheticSpec spec = builtInSample(video.given() ? MediaKind::Clip : MediaKind::Image);
    classes.applyTo(spec.classes);
    perClass.applyTo(spec.perClass);
    spec.seed = run.seed.value_or(spec.seed);
    if (size) spec.shape = {size->at(0), size->at(1), size->size() == 3 ? size->at(2) : spec.shape.frames};
    writeSyntheticDataset(spec, folder, job);
    const std::string kind = pluralOf(spec.shape.frames > 1 ? MediaKind::Clip : MediaKind::Image);
    const std::int64_t samples = std::int64_t(spec.classes) * spec.perClass;
    return {{{"path", folder}, {"kind", kind}, {"classes", spec.classes}, {"samples", samples}},
            fmt::format("Wrote {} synthetic {} in {} classes to {}\n", samples, kind, spec.classes, folder)};
  }
};

}  // namespace

Subcommand sampleCommand() {
  return {"sample", "Write a synthetic dataset to try things on", "textures", declare<WriteSample>};
}

}  // namespace lbpw::cli
