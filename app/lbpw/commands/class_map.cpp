#include <fmt/format.h>

#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/matrix_json.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/codecs/names.hpp"
#include "ui/figures/plots/sample_figures.hpp"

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

struct MapClasses : Command {
  using Command::Command;

  ModelFlags kept{app};
  PathOption image{kept, {"FILE", "", "A large image", true}};
  Option<int> window{kept, {"--window", "PIXELS", "The side of a window (that of the training images)"}, countIn};
  Option<int> stride{kept, {"--stride", "PIXELS", "The step between windows (half a window)"}, countIn};
  PathOption output{kept,
                    {"-o,--output", "FILE", "Write a label image (.tif or .png) whose values are the classes' keys"}};
  FigureFlags drawings{app};

  Answer execute(Run& run) const override {
    const Model model = kept.classifier(run);
    run.files.reads(image.get());
    drawings.plan(run);
    if (output) {
      const std::string extension = lowerCased(output->extension().string());
      if (!isOneOf(extension, ".png .tif .tiff"))
        throw UsageError(fmt::format("The label image {} must end in .tif or .png.", output->string()));
      run.files.writes(*output, OutputKind::Map);
      if (extension == ".png" && isGeoreferenced(image.get()))
        warn("a PNG cannot keep the image's place on Earth. A .tif does.");
    }
    const ClassMap map = classMap(model, image.get(), {window, stride}, run.job.part(0, 0.95, "Classifying windows"));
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
    drawings.save([&] { return std::vector{figures::classMapFigure(map)}; }, answer, run,
                  run.job.part(0.95, 1, "Drawing"));
    if (!output) return answer;
    saveLabelImage(map, *output, image.get());
    answer.json["map"] = output->string();
    answer.text += fmt::format("\nWrote the label image {}\n", output->string());
    return answer;
  }
};

}  // namespace

Subcommand classMapCommand() {
  return {"class-map", "Classify a large image window by window",
          "textures.lbpm mosaic.png --window 64 --figures figures", declare<MapClasses>};
}

}  // namespace lbpw::cli
