#include "ui/views/results/result_views.hpp"

#include <QHeaderView>

#include "core/base/number_text.hpp"
#include "core/evaluation/result.hpp"
#include "core/evaluation/significance.hpp"
#include "ui/figures/plots/result_figures.hpp"

namespace lbpw::ui {

ResultView::ResultView(const std::function<void(const RunRow&)>& show) {
  onRefresh([this, show] {
    if (chosen_.run.result) show(chosen_);
  });
}

void ResultView::setChosen(const RunRow& chosen) {
  chosen_ = chosen;
  invalidate();
}

ResultView* makeResultBoard(const char* name, FigureSource source, const QString& otherwise,
                            const std::function<Remedy()>& remedy, std::optional<FigureBoard::OnSheet> sheet) {
  auto* board = new FigureBoard(name, sheet);
  auto* view = new ResultView([=](const RunRow& chosen) {
    board->showFigures(source(*chosen.run.result, chosen.method), otherwise, remedy ? remedy() : Remedy{});
  });
  view->setLayout(column({board}));
  return view;
}

ResultView* makeRocView() {
  QComboBox* box = makeComboBox("curveClass", 18);
  auto* board = new FigureBoard("curves", FigureBoard::OnSheet{360});
  auto* view = new ResultView([=](const RunRow& chosen) {
    const ExperimentResult& result = *chosen.run.result;
    const std::optional<int> usual = positiveClass(result.dataset);
    QStringList names = qt(result.dataset.classes);
    if (!usual) names.prepend(tr("All classes pooled"));
    const bool sameClasses = box->count() == names.size() && names.value(box->currentIndex()) == box->currentText();
    setItems(box, names, sameClasses ? box->currentIndex() : usual.value_or(0));
    const int label = box->currentIndex() - (usual ? 0 : 1);
    board->showFigures(figures::curveFigures(result, label < 0 ? std::nullopt : std::optional(label)),
                       tr("Curves need scores, and test samples both in the class and outside it."));
  });
  view->setLayout(
      column({widgetOf(row({makeLabel(tr("Curves for the class"), TextRole::Heading), box, nullptr})), board}));
  view->follow(box, &QComboBox::activated);
  return view;
}

ResultView* makeTestsView() {
  QLabel* note = makeParagraph({}, TextRole::Muted);
  auto* pairs = new TextTableModel(
      {tr("Better"), tr("Worse"), tr("Lead"), tr("Verdict"), tr("Alone"), tr("Holm-adjusted"), tr("Test")}, note);
  QTableView* table = makeTable("tests", pairs);
  table->horizontalHeader()->setStretchLastSection(true);
  auto* view = new ResultView([=](const RunRow& chosen) {
    const ExperimentResult& result = *chosen.run.result;
    pairs->show(result.comparisons.size(), [shown = chosen.run.result](int row, int column) {
      const Comparison& pair = shown->comparisons[row];
      const TaskMetric& metric = *shown->methods.front().measurements.front().metric;
      const auto title = [&](bool better) {
        return shown->methods[better == (metric.merit(pair.difference) >= 0) ? pair.first : pair.second].title;
      };
      const std::array cells{title(true),
                             title(false),
                             metric.text(std::abs(pair.difference)) + (metric.isShare ? " points" : ""),
                             std::string(pair.withinNoise ? "within noise" : "more than noise"),
                             pValueText(pair.pValue),
                             pValueText(pair.adjustedPValue),
                             pair.test};
      return TableCell{
          .text = qt(cells.at(column)), .tip = qt(pair.verdict), .strong = column == 0 && !pair.withinNoise};
    });
    table->resizeColumnsToContents();
    table->setMinimumHeight((std::min(pairs->rowCount(), 8) + 2) * table->verticalHeader()->defaultSectionSize());
    QStringList basis{tr("Intervals and tests count %1.").arg(qt(describeUnits(result)))};
    if (!labelsPixels(result.dataset.task)) basis << qt(baselineSentence(result));
    note->setText(basis.join(' ') +
                  tr(" To test methods of different runs, select their rows above with Ctrl or Shift."));
  });
  view->setLayout(column({new Card(tr("Are the differences real?"), {{table, 1}, note})}));
  return view;
}

}  // namespace lbpw::ui
