#include <fmt/format.h>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/output_paths.hpp"
#include "core/dataset/synthetic.hpp"

namespace lbpw::cli {
namespace {

SyntheticSpec syntheticSpecFrom(const ParsedArguments& given) {
  SyntheticSpec spec = builtInSample(given.has("--video") ? MediaKind::Clip : MediaKind::Image);
  spec.classes = given.count("--classes").value_or(spec.classes);
  spec.perClass = given.count("--per-class").value_or(spec.perClass);
  if (given.has("--seed")) spec.seed = seedFrom(given);
  if (!given.has("--size")) return spec;
  const std::vector<std::string> sides = splitAt(given.text("--size"), 'x');
  if (sides.size() != 2 && sides.size() != 3)
    throw UsageError("--size is WxH, or WxHxFRAMES for clips, as in 50x50x50.");
  spec.shape = {numberFrom<int>(sides[0], "--size"), numberFrom<int>(sides[1], "--size"),
                sides.size() == 3 ? numberFrom<int>(sides[2], "--size") : spec.shape.frames};
  return spec;
}

Answer runSample(const ParsedArguments& given, const Job& job) {
  const std::string folder = given.text("DIR");
  const SyntheticSpec spec = syntheticSpecFrom(given);
  requireWritableFolder(folder);
  writeSyntheticDataset(spec, folder, job.part(0, 1, "Generating"));

  const std::string kind = pluralOf(spec.shape.frames > 1 ? MediaKind::Clip : MediaKind::Image);
  const std::int64_t samples = std::int64_t(spec.classes) * spec.perClass;
  return {{{"path", folder}, {"kind", kind}, {"classes", spec.classes}, {"samples", samples}},
          fmt::format("Wrote {} synthetic {} in {} classes to {}\n", samples, kind, spec.classes, folder)};
}

}  // namespace

Subcommand sampleCommand() {
  const FlagGroup flags{"Size (without these: the workbench's built-in sample)",
                        {{.name = "DIR", .help = "A new or empty folder", .required = true},
                         {"--video", "", "Clips instead of images"},
                         {"--classes", "N", "How many classes"},
                         {"--per-class", "N", "Samples in each"},
                         {"--size", "WxH[xFRAMES]", "Of each sample; more than one frame makes clips"}}};
  return {"sample", "Write a synthetic dataset to try things on", "textures", {flags}, runSample};
}

}  // namespace lbpw::cli
