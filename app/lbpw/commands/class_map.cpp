#include <fmt/format.h>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/matrix_json.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/codecs/names.hpp"

namespace lbpw::cli {
namespace {

/// The legend, and above it the map where a terminal has room for it.
std::string classMapText(const ClassMap& map) {
  constexpr int kMostDrawnWindows = 40;
  const bool drawn = std::max(map.labels.rows, map.labels.cols) <= kMostDrawnWindows;
  const std::size_t digits = std::to_string(map.classes.size()).size();
  std::string text;
  std::vector<int> windows(map.classes.size());
  for (int row = 0; row < map.labels.rows; ++row) {
    for (int column = 0; column < map.labels.cols; ++column) {
      const int label = map.labels.at<int>(row, column);
      if (label != ClassMap::kNoClass) ++windows[label];
      if (drawn)
        text += fmt::format("{:>{}}{}", label == ClassMap::kNoClass ? "." : std::to_string(label), digits,
                            column + 1 == map.labels.cols ? '\n' : ' ');
    }
  }
  TextTable legend({"Key", "Class", "Windows", "Share"});
  for (std::size_t label = 0; label < windows.size(); ++label) {
    if (windows[label] == 0) continue;
    legend.add({std::to_string(label), map.classes[label], std::to_string(windows[label]),
                percentText(windows[label] / double(map.labels.total()))});
  }
  text += (drawn ? "\n" : "") + legend.text();
  const int unfamiliar = map.unfamiliar.empty() ? 0 : cv::countNonZero(map.unfamiliar);
  return unfamiliar == 0 ? text : text + fmt::format("\nUnfamiliar to the model: {}.\n", countOf(unfamiliar, "window"));
}

void checkLabelImageName(const ParsedArguments& given) {
  const std::filesystem::path output = given.text("--output");
  const std::string extension = lowerCased(output.extension().native());
  if (!isOneOf(extension, ".png .tif .tiff"))
    throw UsageError(fmt::format("The label image {} must end in .tif or .png.", output.native()));
  requireWritableFile(output);
  modelAndFileGuard(given)(output);
  if (extension == ".png" && isGeoreferenced(given.text("FILE")))
    warn("a PNG cannot keep the image's place on Earth. A .tif does.");
}

Answer runClassMap(const ParsedArguments& given, const Job& job) {
  const FigureOutput figures(given, WithReport::No, modelAndFileGuard(given));
  if (given.has("--output")) checkLabelImageName(given);
  const std::filesystem::path file = given.text("FILE");
  const ClassMapSettings settings{given.count("--window"), given.count("--stride")};
  const ClassMap map = classMap(modelFrom(given), file, settings, job.part(0, 0.95, "Classifying windows"));

  Answer answer{{{"classes", map.classes},
                 {"window", {map.window.width, map.window.height}},
                 {"left", map.left},
                 {"top", map.top},
                 {"labels", matrixJson<int>(map.labels)},
                 {"confidence", matrixJson<float>(map.confidence)}},
                fmt::format("{} by {} windows of {}x{} pixels.\n\n{}", map.labels.cols, map.labels.rows,
                            map.window.width, map.window.height, classMapText(map))};
  answer.json["familiar"] = map.unfamiliar.empty() ? Json() : matrixJson<bool>((map.unfamiliar == 0) / 255);
  reportProblems({}, map.warnings, answer);
  if (given.has("--output")) {
    saveLabelImage(map, given.text("--output"), file);
    answer.json["map"] = given.text("--output");
    answer.text += fmt::format("\nWrote the label image {}\n", given.text("--output"));
  }
  figures.save(map, answer, job.part(0.95, 1, "Drawing"));
  return answer;
}

}  // namespace

Subcommand classMapCommand() {
  const FlagGroup flags{
      "Windows",
      {modelArgument(),
       {.name = "FILE", .help = "A large image", .required = true},
       {"--window", "PIXELS", "The side of a window (that of the training images)"},
       {"--stride", "PIXELS", "The step between windows (half a window)"},
       {"-o,--output", "FILE", "Write a label image (.tif or .png) whose values are the classes' keys"},
       pixelRangeFlag()}};
  return {"class-map",
          "Classify a large image window by window",
          "textures.lbpm mosaic.png --window 64 --figures figures",
          {flags, figureFlags(WithReport::No)},
          runClassMap};
}

}  // namespace lbpw::cli
