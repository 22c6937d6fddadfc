#include "app/lbpw/flags/data_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/lbpw/output/console.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/image/bands.hpp"

namespace lbpw::cli {

std::pair<std::string, std::string> correctionIn(const std::string& text) {
  const std::size_t sign = text.rfind('=');
  if (sign == std::string::npos) throw UsageError("takes FILE=LABEL, as in oak/3.png=ash, not \"" + text + "\".");
  return {text.substr(0, sign), text.substr(sign + 1)};
}

TaskKind taskIn(const std::string& text) try { return parseTask(text); } catch (const Error& cause) {
  throw UsageError(fmt::format("names no task. {}", cause.what()));
}

PixelRange pixelRangeIn(const std::string& text) {
  const std::vector<std::string> ends = splitAt(text, ',');
  const auto end = [&](int index) { return valueIn<double>(plainName(ends[index])); };
  if (ends.size() == 2 && end(0) < end(1)) return {end(0), end(1)};
  throw UsageError("takes black and then white, as in 0,4095, not \"" + text + "\".");
}

std::vector<int> bandsIn(const std::string& text) try { return parseBands(text); } catch (const Error& cause) {
  throw UsageError(fmt::format("takes a list of bands. {}", cause.what()));
}

Preprocessing resizingIn(const std::string& text) {
  const std::vector<std::string> sides = splitAt(text, 'x');
  if (sides.size() == 2) return {.size = cv::Size(valueIn<int>(sides[0]), valueIn<int>(sides[1]))};
  return {.shortestSide = orWord(countIn, "none")(text)};
}

std::size_t sizeIn(const std::string& text) {
  const std::map<std::string, double> units = {{"", 0x1p20},    {"K", 0x1p10}, {"KiB", 0x1p10}, {"M", 0x1p20},
                                               {"MiB", 0x1p20}, {"G", 0x1p30}, {"GiB", 0x1p30}};
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto unit = units.find(text.substr(digits));
  if (digits == 0 || unit == units.end()) throw UsageError("takes a size such as 500M or 4G, not \"" + text + "\".");
  return std::size_t(std::min(valueIn<double>(text.substr(0, digits)) * unit->second, 0x1p60));
}

Spacing spacingFlagIn(const std::string& text) try { return parseSpacing(text); } catch (const Error& cause) {
  throw UsageError(fmt::format("takes a spacing. {}", cause.what()));
}

StackOptions StackFlags::options() const {
  StackOptions stated;
  bool asVolumes = false;
  applyEither(volumes, noVolumes, asVolumes);
  if (volumes.given() || noVolumes.given()) stated.volumes = asVolumes;
  spacing.applyTo(stated.spacing);
  return stated;
}

DataSource DataFlags::source() const {
  if (frames.given()) refuseTogether(frames, {{&stacks.volumes}});
  StackOptions stack = stacks.options();
  resample.applyTo(stack.grid);
  return {.path = path.get(),
          .labelPattern = labelPattern.get(),
          .labelMap = labelMap.get(),
          .frames = frames.given(),
          .groupPattern = groupPattern.get(),
          .exclude = fmt::format("{}", fmt::join(exclude, "|")),
          .masks = masks.given(),
          .corrections = {corrections.rbegin(), corrections.rend()},
          .stack = stack};
}

DataSource TaskDataFlags::source() const {
  DataSource data = DataFlags::source();
  data.target = target.get();
  data.mapsAsLabels = mapsAsLabels.given();
  return data;
}

TaskKind TaskDataFlags::taskKind(const DataSource& data) const {
  const TaskKind kind = task ? *task : taskOfLayout(data);
  refuseTogether(target, {{&labelPattern}});
  if (labelsPixels(kind)) refuseForTask(kind, {{&masks, &frames, &resample}});
  if (kind == TaskKind::Inspect) refuseForTask(kind, {{&stacks.volumes, &stacks.spacing}});
  if (kind == TaskKind::Segment) refuseForTask(kind, {{&labelPattern, &labelMap, &target}});
  return kind;
}

void refuseForTask(TaskKind task, const std::vector<FlagList>& flags) {
  refuseAny(flags, fmt::format("does not apply to the task \"{}\".", nameOf(task)));
}

Preprocessing LoadingFlags::over(Preprocessing preprocessing) const {
  if (resize) std::tie(preprocessing.shortestSide, preprocessing.size) = std::tie(resize->shortestSide, resize->size);
  bands.applyTo(preprocessing.bands);
  range.applyTo(preprocessing.range);
  applyEither(tanTriggs, noTanTriggs, preprocessing.tanTriggs);
  validate(preprocessing);
  return preprocessing;
}

Survey survey(const DataSource& source, TaskKind task, Run& run) {
  const Job& job = run.job;
  Survey found{source, listDataset(source, task, job.quiet())};
  run.files.reads(source).reads(found.dataset);
  if (labelsPixels(task)) return found;
  // Two samples that agree decide, as a stray one of the other kind will be skipped.
  const std::vector<Sample>& samples = found.dataset.samples;
  std::optional<MediaKind> before;
  for (std::size_t step = 0; step < samples.size(); ++step) {
    const Sample& sample = samples[step % 2 == 0 ? step / 2 : samples.size() - 1 - step / 2];
    try {
      const bool clip = openMedia(sample.source(), {}, false, {}, job.quiet()).shape().frames > 1;
      found.kind = clip ? MediaKind::Clip : MediaKind::Image;
      if (before == found.kind) return found;
      before = found.kind;
      found.example = sample.path;
    } catch (const Error&) {
      job.throwIfCancelled();  // Loading the corpus reports this file.
    }
  }
  if (before) return found;
  found.kind = Corpus::load(source, {}, job.quiet()).kind();  // It throws, with the causes.
  return found;
}

std::string pluralOf(MediaKind kind) { return kind == MediaKind::Clip ? "clips" : "images"; }

std::string sizeText(const Dataset& dataset, MediaKind kind) {
  return countOf(dataset.samples.size(), sampleNoun(dataset, kind)) + targetText(dataset);
}

void reportProblems(const std::vector<SkippedFile>& skipped, const std::vector<std::string>& warnings, Answer& answer) {
  constexpr std::size_t kMostListed = 20;
  for (std::size_t index = 0; index < std::min(skipped.size(), kMostListed); ++index) {
    warn(fmt::format("skipped {}: {}", skipped[index].path.string(), skipped[index].reason));
  }
  if (skipped.size() > kMostListed) {
    warn(fmt::format("skipped {} more; --json lists them all.", skipped.size() - kMostListed));
  }
  for (const std::string& warning : warnings) warn(warning);
  answer.json["skipped"] = skipped;
  answer.json["warnings"] = warnings;
}

}  // namespace lbpw::cli
