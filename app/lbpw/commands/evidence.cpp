#include <fmt/format.h>

#include <algorithm>

#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/figure_output.hpp"
#include "app/lbpw/output/matrix_json.hpp"
#include "app/lbpw/output/text.hpp"

namespace lbpw::cli {
namespace {

std::optional<int> classAskedFor(const ParsedArguments& given, const std::vector<std::string>& classes) {
  if (!given.has("--class")) return std::nullopt;
  const auto found = std::ranges::find(classes, given.text("--class"));
  if (found == classes.end()) {
    throw UsageError(fmt::format("{} has no class \"{}\". Its classes are {}.", given.text("MODEL"),
                                 given.text("--class"), fmt::join(classes, ", ")));
  }
  return int(found - classes.begin());
}

std::string evidenceText(const cv::Mat& evidence) {
  constexpr std::string_view kShades = "=-.+#";
  const double strongest = cv::norm(evidence, cv::NORM_INF);
  std::string text;
  for (int row = 0; row < evidence.rows; ++row) {
    for (int column = 0; column < evidence.cols; ++column) {
      const double strength = strongest > 0 ? evidence.at<float>(row, column) / strongest : 0;
      text.append(2, kShades.at(std::lround(2 + 2 * strength)));
    }
    text += '\n';
  }
  return text;
}

Answer runEvidence(const ParsedArguments& given, const Job& job) {
  const FigureOutput figures(given, WithReport::No, modelAndFileGuard(given));
  const Model model = modelFrom(given);
  const std::vector<std::string>& classes = model.trainingData().classes;
  const EvidenceMap map = evidenceMap(model, std::filesystem::path(given.text("FILE")), classAskedFor(given, classes),
                                      job.part(0, 0.95, "Hiding regions"));

  const std::string& predicted = classes[map.prediction.label];
  Answer answer{{{"label", predicted},
                 {"confidence", map.prediction.confidence},
                 {"familiar", map.prediction.familiar ? Json(*map.prediction.familiar) : Json()},
                 {"class", map.className},
                 {"evidence", matrixJson<float>(map.evidence)}},
                fmt::format("Classified as {} (confidence {}){}.\nRegions that speak for {} (# and +) and against it "
                            "(= and -):\n\n{}",
                            predicted, percentText(map.prediction.confidence),
                            map.prediction.familiar == false ? ", but it is unfamiliar" : "", map.className,
                            evidenceText(map.evidence))};
  figures.save(map, answer, job.part(0.95, 1, "Drawing"));
  return answer;
}

}  // namespace

Subcommand evidenceCommand() {
  const FlagGroup flags{"Evidence",
                        {modelArgument(),
                         {.name = "FILE", .help = "An image or a clip", .required = true},
                         {"--class", "NAME", "The class to look for (the one predicted)"},
                         pixelRangeFlag()}};
  return {"evidence",
          "Show which regions of a sample speak for a class",
          "textures.lbpm part.png --figures figures",
          {flags, figureFlags(WithReport::No)},
          runEvidence};
}

}  // namespace lbpw::cli
