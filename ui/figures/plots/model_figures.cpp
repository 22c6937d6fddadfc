#include "ui/figures/plots/model_figures.hpp"

#include <algorithm>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/regress_figures.hpp"

namespace lbpw::figures {

Figure reliabilityFigure(const Validation& validation) {
  if (validation.answers.empty()) return {};
  Series measured{
      .name = "This model",
      .mark = Series::Mark::Markers,
      .detail = ": off by " + fixed(100 * validation.calibrationError().value_or(0), 1) + " points on average"};
  Table table{{"Confidence", "Accuracy", "Answers"}};
  for (const auto& [confidence, accuracy, count] : validation.reliability()) {
    measured.data.push_back({100 * confidence, 100 * accuracy,
                             QString("%1 answers, %2 sure on average\n%3 were right")
                                 .arg(count)
                                 .arg(percent(confidence), percent(accuracy)),
                             int(measured.data.size())});
    table.rows.push_back({confidence, accuracy, count});
  }
  const Series ideal{
      .name = "Exact", .mark = Series::Mark::Line, .style = Series::kFaint, .data = {{0, 0}, {100, 100}}};
  return chartFigure("reliability", "Is it as sure as it should be?",
                     {.keys = {.label = "Confidence (%)", .fromZero = true, .ceiling = 100},
                      .values = {.label = "Answers that are right (%)", .fromZero = true, .ceiling = 100},
                      .series = {ideal, measured}},
                     std::move(table));
}

Figure coverageFigure(const Validation& validation, std::optional<double> toleratedError) {
  if (validation.answers.empty()) return {};
  const auto pointOf = [](const ReviewRule& rule) {
    return Datum{100 * rule.coverage, 100 * rule.error,
                 QString("At least %1 sure: %2 of the answers\n%3 of these are wrong")
                     .arg(percent(rule.leastConfidence), percent(rule.coverage), percent(rule.error))};
  };
  Chart chart{.keys = {.label = "Answers accepted, the surest first (%)", .fromZero = true, .ceiling = 100},
              .values = {.label = "Wrong among them (%)", .fromZero = true, .ceiling = 100},
              .series = {{.mark = Series::Mark::Line}}};
  Table table{{"Least confidence", "Coverage", "Error"}};
  for (const ReviewRule& rule : validation.errorAgainstCoverage()) {
    chart.series.front().data.push_back(pointOf(rule));
    table.rows.push_back({rule.leastConfidence, rule.coverage, rule.error});
  }
  if (toleratedError) {
    const double level = 100 * *toleratedError;
    chart.series.push_back(
        {.name = "Tolerated", .mark = Series::Mark::Line, .style = Series::kFaint, .data = {{0, level}, {100, level}}});
    if (const ReviewRule rule = validation.reviewRule(*toleratedError); rule.coverage > 0)
      chart.series.push_back(
          {.name = "Review from here", .mark = Series::Mark::Markers, .style = 1, .data = {pointOf(rule)}});
  }
  return chartFigure("error-coverage", "Errors left after review", std::move(chart), std::move(table));
}

Figure validationRecallFigure(const Validation& validation, const std::vector<std::string>& classes) {
  constexpr int kAlwaysShown = 6;
  constexpr int kMostShown = 25;
  const std::vector<std::optional<double>> recalls = validation.recalls(int(classes.size()));
  std::vector<int> order = indicesBelow(classes.size());
  std::ranges::stable_sort(order, {}, [&](int label) { return recalls[label]; });
  Chart chart{.values = {.label = "Recall on validation (%)", .fromZero = true, .ceiling = 100},
              .series = {{.mark = Series::Mark::Bars, .kind = Part::Kind::Bar}}};
  Table table{{"Class", "Recall"}};
  for (const int label : order) {
    const std::optional<double> recall = recalls[label];
    table.rows.push_back({classes[label], cellOf(recall)});
    if (chart.rows.size() == kMostShown) continue;
    const QString name = textOf(classes[label]);
    if (recall)
      chart.series.front().data.push_back(
          {double(chart.rows.size()), 100 * *recall, name + '\n' + percent(*recall), label});
    chart.rows.push_back(name);
    chart.rowNotes.push_back(recall ? percent(*recall) : "not validated");
  }
  chart.spareRows = std::max(0, int(chart.rows.size()) - kAlwaysShown);
  return chartFigure("validation-recall", "The hardest classes", std::move(chart), std::move(table));
}

std::vector<Figure> validationFigures(const Model& model, std::optional<double> toleratedError) {
  const Validation& validation = model.validation();
  if (!validation.values.empty()) return {heldOutValuesFigure(validation.values, model.trainingData().classes.front())};
  if (validation.answers.empty()) return {};
  return {reliabilityFigure(validation), coverageFigure(validation, toleratedError),
          validationRecallFigure(validation, model.trainingData().classes)};
}

}  // namespace lbpw::figures
