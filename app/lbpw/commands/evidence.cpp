#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/output/matrix_json.hpp"
#include "core/base/number_text.hpp"
#include "ui/figures/plots/sample_figures.hpp"

namespace lbpw::cli {
namespace {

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

struct Evidence : Command {
  using Command::Command;

  ModelFlags kept{app};
  PathOption sample{kept, {"FILE", "", "An image or a clip", true}};
  Option<std::string> sought{kept, {"--class", "NAME", "The class to look for (the one predicted)"}};
  FigureFlags drawings{app};

  Answer execute(Run& run) const override {
    const Model model = kept.classifier(run);
    run.files.reads(sample.get());
    drawings.plan(run);
    const std::vector<std::string>& classes = model.trainingData().classes;
    const auto label = int(std::ranges::find(classes, sought.get()) - classes.begin());
    if (sought && label == int(classes.size())) {
      throw UsageError(fmt::format("{} has no class \"{}\". Its classes are {}.", kept.file.get().string(), *sought,
                                   fmt::join(classes, ", ")));
    }
    const EvidenceMap map = evidenceMap(model, sample.get(), sought ? std::optional(label) : std::nullopt,
                                        run.job.part(0, 0.95, "Hiding regions"));
    const std::string& predicted = classes[map.prediction.label];
    Answer answer{{{"label", predicted},
                   {"confidence", map.prediction.confidence},
                   {"familiar", valueOrNull(map.prediction.familiar)},
                   {"class", map.className},
                   {"evidence", matrixJson<float>(map.evidence)}},
                  fmt::format("Classified as {} (confidence {}){}.\nRegions that speak for {} (# and +) and against it "
                              "(= and -):\n\n{}",
                              predicted, percentText(map.prediction.confidence),
                              map.prediction.familiar == false ? ", but it is unfamiliar" : "", map.className,
                              evidenceText(map.evidence))};
    drawings.save([&] { return std::vector{figures::evidenceFigure(map)}; }, answer, run,
                  run.job.part(0.95, 1, "Drawing"));
    return answer;
  }
};

}  // namespace

Subcommand evidenceCommand() {
  return {"evidence", "Show which regions of a sample speak for a class", "textures.lbpm part.png --figures figures",
          declare<Evidence>};
}

}  // namespace lbpw::cli
