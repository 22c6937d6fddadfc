#include "ui/views/results/result_views.hpp"

#include <QHeaderView>

#include "core/base/number_text.hpp"
#include "core/evaluation/class_curves.hpp"
#include "core/evaluation/significance.hpp"
#include "ui/figures/plots/curve_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

void ResultView::setChosen(const RunRow& chosen) {
  chosen_ = chosen;
  invalidate();
}

void ResultView::refresh() {
  if (chosen_.run.result) showResult(*chosen_.run.result);
}

ResultBoard::ResultBoard(const char* name, FigureSource source, QString otherwise, std::function<Remedy()> remedy)
    : board_(new FigureBoard(name)), source_(source), otherwise_(std::move(otherwise)), remedy_(std::move(remedy)) {
  setLayout(column({board_}));
}

void ResultBoard::showResult(const ExperimentResult& result) {
  std::vector<figures::Figure> shown = source_(result, chosen().method);
  std::erase_if(shown, [](const figures::Figure& figure) { return figure.empty(); });
  board_->showFigures(shown, otherwise_, remedy_ ? remedy_() : Remedy{});
}

CurvesView::CurvesView() : class_(makeComboBox("curveClass", 18)) {
  connect(class_, &QComboBox::activated, this, &LiveView::invalidate);
  setLayout(column({widgetOf(row({makeLabel(tr("Positive class")), class_, nullptr})), board_}));
}

void CurvesView::showResult(const ExperimentResult& result) {
  const std::optional<int> usual = positiveClass(result.dataset);
  QStringList names = qt(result.dataset.classes);
  if (!usual) names.prepend(tr("All classes pooled"));
  const bool sameClasses =
      class_->count() == names.size() && names.value(class_->currentIndex()) == class_->currentText();
  setItems(class_, names, sameClasses ? class_->currentIndex() : usual.value_or(0));
  const int label = class_->currentIndex() - (usual ? 0 : 1);
  board_->showFigures(figures::curveFigures(result, label < 0 ? std::nullopt : std::optional(label)),
                      tr("Curves need scores, and test samples both in the class and outside it."));
}

TestsView::TestsView()
    : pairs_({tr("Better"), tr("Worse"), tr("Lead (points)"), tr("Verdict"), tr("Alone"), tr("Holm-adjusted"),
              tr("Test")}),
      table_(makeTable("tests", &pairs_)) {
  table_->horizontalHeader()->setStretchLastSection(true);
  auto* card = new Card(tr("Every pair of methods"));
  appendTo(card->body(), {{table_, 1}, basis_});
  setLayout(column({card}));
}

void TestsView::showResult(const ExperimentResult& result) {
  pairs_.show(result.comparisons.size(), [shown = chosen().run.result](int row, int column) {
    const Comparison& pair = shown->comparisons[row];
    const auto title = [&](bool better) {
      return shown->methods[better == (pair.difference >= 0) ? pair.first : pair.second].title;
    };
    const std::array cells{title(true),
                           title(false),
                           fixedText(100 * std::abs(pair.difference), 1),
                           std::string(pair.withinNoise ? "within noise" : "more than noise"),
                           pValueText(pair.pValue),
                           pValueText(pair.adjustedPValue),
                           pair.test};
    return TableCell{.text = qt(cells.at(column)), .tip = qt(pair.verdict), .strong = column == 0 && !pair.withinNoise};
  });
  table_->resizeColumnsToContents();
  QStringList basis{tr("Intervals and tests count %1.").arg(qt(describeUnits(result)))};
  if (result.dataset.task == TaskKind::Classify)
    basis << tr("Always answering the largest class gives %1.").arg(percentText(result.majorityBaseline));
  basis_->setText(basis.join(' ') +
                  tr(" To test methods of different runs, select their rows above with Ctrl or Shift."));
}

}  // namespace lbpw::ui
