#include "app/lbpw/flags/data_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/lbpw/output/console.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/run_files.hpp"
#include "core/image/bands.hpp"
#include "core/tasks/settings_json.hpp"

namespace lbpw::cli {
namespace {

std::map<std::string, std::string> correctionsFrom(const ParsedArguments& given) {
  std::map<std::string, std::string> corrections;
  for (const std::string& text : given.all("--correct")) {
    const std::size_t sign = text.rfind('=');
    if (sign == std::string::npos)
      throw UsageError("--correct takes FILE=LABEL, as in oak/3.png=ash, not \"" + text + "\".");
    corrections[text.substr(0, sign)] = text.substr(sign + 1);
  }
  return corrections;
}

}  // namespace

FlagGroup dataFlags() {
  return {"Data",
          {{.name = "DATA", .help = "Class folders, a CSV manifest or an Outex problem folder", .required = true},
           {"--label-pattern", "REGEX", "Take the label from the first group matched in each file name"},
           {"--label-map", "FILE.csv", "Merge or rename classes: rows of old name, new name"},
           {"--group-pattern", "REGEX", "Take the group from each file name: samples of one group are never split"},
           {"--exclude", "REGEX", "Leave out the files whose name or path within DATA matches", true},
           {"--correct", "FILE=LABEL",
            "Give one sample, by its path within DATA, another label, or none to leave it out", true},
           {"--masks", "", "Limit each sample to the mask that lies beside it"},
           {"--frames", "", "A folder inside a class folder is one clip, not a group of images"}}};
}

DataSource sourceFrom(const ParsedArguments& given) {
  return {.path = given.text("DATA"),
          .labelPattern = given.text("--label-pattern"),
          .labelMap = given.text("--label-map"),
          .frames = given.has("--frames"),
          .groupPattern = given.text("--group-pattern"),
          .exclude = fmt::format("{}", fmt::join(given.all("--exclude"), "|")),
          .masks = given.has("--masks"),
          .corrections = correctionsFrom(given)};
}

Flag pixelRangeFlag() {
  return {"--pixel-range", "BLACK,WHITE",
          "The values of black and white in deep files, as 0,4095 (from the training data)"};
}

std::optional<PixelRange> pixelRangeFrom(const ParsedArguments& given) {
  if (!given.has("--pixel-range")) return std::nullopt;
  const std::vector<std::string> ends = splitAt(given.text("--pixel-range"), ',');
  const auto end = [&](int index) { return numberFrom<double>(plainName(ends[index]), "--pixel-range"); };
  if (ends.size() == 2 && end(0) < end(1)) return PixelRange{end(0), end(1)};
  throw UsageError("--pixel-range takes black and then white, as in 0,4095, not \"" + given.text("--pixel-range") +
                   "\".");
}

Flag bandsFlag() { return {"--bands", "LIST", "The bands to use, counted from 1, as in 4,3,2 or 1-6 (all)"}; }

std::vector<int> bandsFrom(const ParsedArguments& given) {
  if (!given.has("--bands")) return {};
  try {
    return parseBands(given.text("--bands"));
  } catch (const Error& cause) {
    throw UsageError(fmt::format("--bands: {}", cause.what()));
  }
}

FlagGroup loadingFlags() {
  return {"Preprocessing",
          {bandsFlag(),
           pixelRangeFlag(),
           {"--resize", "N|WxH|none", "Resize to a shortest side, or to a fixed size"},
           {"--tan-triggs", "", "Normalise the illumination"},
           {"--no-tan-triggs", "", "Do not, whatever the preset says"},
           {"--pixel-budget", "SIZE", "Memory for decoded pixels, as 500M or 4G (2G); the rest is decoded again"}}};
}

Preprocessing preprocessingFrom(const ParsedArguments& given, Preprocessing preprocessing) {
  if (given.has("--resize")) {
    const std::vector<std::string> sides = splitAt(given.text("--resize"), 'x');
    preprocessing.size.reset();
    preprocessing.shortestSide.reset();
    if (sides.size() == 2) {
      preprocessing.size = cv::Size(numberFrom<int>(sides[0], "--resize"), numberFrom<int>(sides[1], "--resize"));
    } else if (given.text("--resize") != "none") {
      preprocessing.shortestSide = given.count("--resize");
    }
  }
  if (given.has("--bands")) preprocessing.bands = bandsFrom(given);
  if (given.has("--pixel-range")) preprocessing.range = pixelRangeFrom(given);
  preprocessing.tanTriggs = given.onOrOff("--tan-triggs").value_or(preprocessing.tanTriggs);
  validate(preprocessing);
  return preprocessing;
}

std::size_t pixelBudgetFrom(const ParsedArguments& given) {
  if (!given.has("--pixel-budget")) return kDefaultPixelBudget;
  const std::map<std::string, double> units = {{"", 0x1p20},    {"K", 0x1p10}, {"KiB", 0x1p10}, {"M", 0x1p20},
                                               {"MiB", 0x1p20}, {"G", 0x1p30}, {"GiB", 0x1p30}};
  const std::string text = given.text("--pixel-budget");
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto unit = units.find(text.substr(digits));
  if (digits == 0 || unit == units.end()) {
    throw UsageError("--pixel-budget takes a size such as 500M or 4G, not \"" + text + "\".");
  }
  return std::size_t(std::min(numberFrom<double>(text.substr(0, digits), "--pixel-budget") * unit->second, 0x1p60));
}

Survey survey(const DataSource& source, const Job& job) {
  Survey found{source, listDataset(source, TaskKind::Classify, job.quiet())};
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

std::function<void(const std::filesystem::path&)> overwriteGuard(const Survey& data) {
  return [&data](const std::filesystem::path& output) { refuseToOverwriteInput(output, data.source, data.dataset); };
}

std::string pluralOf(MediaKind kind) { return kind == MediaKind::Clip ? "clips" : "images"; }

std::string sizeText(const Dataset& dataset, MediaKind kind) {
  return countOf(dataset.samples.size(), kind == MediaKind::Clip ? "clip" : "image") + " in " +
         countOf(dataset.classes.size(), "class");
}

void reportProblems(const std::vector<SkippedFile>& skipped, const std::vector<std::string>& warnings, Answer& answer) {
  constexpr std::size_t kMostListed = 20;
  for (std::size_t index = 0; index < std::min(skipped.size(), kMostListed); ++index) {
    warn(fmt::format("skipped {}: {}", skipped[index].path.native(), skipped[index].reason));
  }
  if (skipped.size() > kMostListed) {
    warn(fmt::format("skipped {} more; --json lists them all.", skipped.size() - kMostListed));
  }
  for (const std::string& warning : warnings) warn(warning);
  answer.json["skipped"] = skipped;
  answer.json["warnings"] = warnings;
}

}  // namespace lbpw::cli
