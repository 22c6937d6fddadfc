#include "app/lbpw/commands/pixel_tasks.hpp"

#include <fmt/format.h>

#include "app/lbpw/output/output_paths.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/inspect_layout.hpp"
#include "core/tasks/pixel_samples.hpp"

namespace lbpw::cli {
namespace {

/// A setting that would be ignored is refused.
void refuseForeignFlags(const Subcommand& subcommand, const ParsedArguments& given, TaskKind task) {
  const std::string shared = subcommand.name == "predict"
                                 ? "--output --pixel-range"
                                 : "--task --output --method --test --exclude --bands --pixel-range --pixel-budget "
                                   "--tan-triggs --no-tan-triggs "
                                   "--timings --per-class --figures --figure-format --figure-width --dpi";
  const std::string own = task == TaskKind::Segment ? " --maps --folds" : " --maps --false-alarms --region";
  for (const FlagGroup& group : subcommand.flags) {
    for (const Flag& flag : group.flags) {
      const std::string name = splitAt(flag.name, ',').back();
      if (!name.starts_with('-') || !given.has(name)) continue;
      if (task == TaskKind::Classify ? !isOneOf(name, "--maps --false-alarms --region") : isOneOf(name, shared + own))
        continue;
      throw UsageError(fmt::format("{} does not apply to the task \"{}\".", name, nameOf(task)));
    }
  }
}

/// What the value of a flag is refused for is an error of usage.
template <class Read>
auto readFlag(const Read& read) try {
  return read();
} catch (const Error& error) {
  throw UsageError(error.what());
}

FlagGroup pixelFlags(const std::string& subcommand) {
  const Flag falseAlarms{"--false-alarms", "RATE",
                         "Inspect: the share of good images that may be called defective (5%)"};
  if (subcommand == "sample")
    return {"Task", {{"--task", "TASK", "The built-in sample to classify, segment or inspect"}}};
  if (subcommand == "predict") {
    return {"Segmenters and inspectors",
            {{"--maps", "DIR", "Write each file's label image, or its scores as a float TIFF, there"}, falseAlarms}};
  }
  return {"Segmenting and inspecting (methods: a selector such as mcmi:bits=4, fixed, or filters)",
          {{"--task", "TASK", "classify, segment or inspect (as the dataset's layout says)"},
           falseAlarms,
           {"--region", "MASK", "Inspect: only where this image is bright"}}};
}

Answer samplePixels(TaskKind task, const ParsedArguments& given, const Job& job) {
  const std::string folder = given.text("DIR");
  requireWritableFolder(folder);
  writePixelSample(task, folder, seedFrom(given), job.part(0, 1, "Generating"));
  return {{{"path", folder}, {"task", nameOf(task)}},
          fmt::format("Wrote synthetic images to {} to {}\n", nameOf(task), folder)};
}

}  // namespace

Subcommand withPixelTasks(Subcommand classifying) {
  if (!isOneOf(classifying.name, "train evaluate predict sample")) return classifying;
  classifying.flags.push_back(pixelFlags(classifying.name));
  classifying.run = [classifying](const ParsedArguments& given, const Job& job) {
    const std::string& name = classifying.name;
    TaskKind task = TaskKind::Classify;
    std::optional<PixelModel> model;
    if (name == "predict") {
      model = loadPixelModel(given.text("MODEL"));
      if (model) task = std::holds_alternative<Segmenter>(*model) ? TaskKind::Segment : TaskKind::Inspect;
    } else if (given.has("--task")) {
      task = readFlag([&] { return parseTask(given.text("--task")); });
    } else if (name != "sample" && !given.has("--label-pattern")) {
      task = taskOfLayout(given.text("DATA"));
    }
    refuseForeignFlags(classifying, given, task);
    if (task == TaskKind::Classify) return classifying.run(given, job);
    if (model) return predictPixels(*model, given, job);
    return (name == "train" ? trainPixels : name == "evaluate" ? evaluatePixels : samplePixels)(task, given, job);
  };
  return classifying;
}

PixelDataset listPixels(TaskKind task, const DataSource& source, const Job& job) {
  return task == TaskKind::Segment ? listSegmentation(source, job.quiet()) : listInspection(source, job.quiet());
}

std::vector<CodeSettings> codeSettingsFrom(const ParsedArguments& given) {
  std::vector<CodeSettings> methods;
  for (const std::string& list : given.all("--method")) {
    for (const std::string& text : splitAt(list, ','))
      methods.push_back(readFlag([&] { return CodeSettings::parse(text); }));
  }
  if (methods.empty()) methods.emplace_back();
  return methods;
}

std::optional<double> falseAlarmRateFrom(const ParsedArguments& given) {
  if (!given.has("--false-alarms")) return std::nullopt;
  const std::string text = given.text("--false-alarms");
  const bool percent = text.ends_with('%');
  const double rate =
      numberFrom<double>(text.substr(0, text.size() - int(percent)), "--false-alarms") / (percent ? 100 : 1);
  if (rate <= 0 || rate > 0.5)
    throw UsageError("--false-alarms takes a share such as 0.05 or 5%, above 0 and up to 50%.");
  return rate;
}

InspectSettings inspectSettingsFrom(const ParsedArguments& given, const CodeSettings& codes) {
  InspectSettings settings{.codes = codes, .seed = seedFrom(given)};
  settings.falseAlarmRate = falseAlarmRateFrom(given).value_or(settings.falseAlarmRate);
  if (given.has("--region")) settings.region = readBinaryMask(given.text("--region"));
  return settings;
}

Json planJson(const SegmentPlan& plan) {
  return {{"texture", plan.texture},
          {"tree_stages", plan.treeStages},
          {"smoothing", plan.smoothing},
          {"text", plan.text()}};
}

}  // namespace lbpw::cli
