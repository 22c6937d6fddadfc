#include <algorithm>

#include "ui/figures/plots/result_figures.hpp"
#include "ui/views/results/result_views.hpp"

namespace lbpw::ui {

ConfusionView::ConfusionView(ThumbnailCache& thumbnails)
    : ResultView([this](const RunRow& row) { showResult(*row.run.result); }),
      gallery_(new Gallery("cellSamples", thumbnails)) {
  threshold_->setPrefix(tr("Print from "));
  threshold_->setToolTip(tr("Smaller numbers are left out of the matrix"));
  for (QComboBox* box : {mode_, other_, unit_}) {
    panel_->addControl(box);
    connect(box, &QComboBox::activated, this, &LiveView::invalidate);
  }
  panel_->addControl(threshold_);
  connect(threshold_, &QSpinBox::valueChanged, this, &LiveView::invalidate);
  panel_->view()->setClickable(true);
  connect(panel_->view(), &figures::FigureWidget::partClicked, this, &ConfusionView::clickCell);

  auto* samples = new Card(tr("Samples"), {cell_, {gallery_, 1}});
  samples->setFixedWidth(2 * ThumbnailCache::kSide + 56);
  setLayout(row({panel_, samples}));
}

void ConfusionView::setChosen(const RunRow& row) {
  if (row.run.id != chosen().run.id || row.run.id == 0) {
    gallery_->samples().show(nullptr, {});
    cell_->setText(tr("Click a cell to see its samples."));
  }
  ResultView::setChosen(row);
}

void ConfusionView::showResult(const ExperimentResult& result) {
  QStringList others;
  for (int method = 0; method < int(result.methods.size()); ++method)
    if (method != chosen().method) others << qt(result.methods[method].title);
  setItems(other_, others);
  mode_->setVisible(!others.isEmpty());
  other_->setVisible(others.size() > 1 && mode_->currentIndex() <= Difference);

  const figures::ConfusionOptions options{unit_->currentIndex() == 1, double(threshold_->value())};
  threshold_->setSuffix(options.shares ? "%" : "");
  const std::vector<int> methods = methodsOnShow();
  panel_->showFigure(mode_->currentIndex() == Difference && methods.size() == 2
                         ? figures::confusionDifferenceFigure(result, methods[0], methods[1], options)
                         : figures::confusionFigure(result, methods, options));
}

std::vector<int> ConfusionView::methodsOnShow() const {
  std::vector<int> all = indicesBelow(chosen().run.result->methods.size());
  if (mode_->currentIndex() == All || all.size() == 1) return all;
  if (mode_->currentIndex() == Alone) return {chosen().method};
  std::erase(all, chosen().method);
  return {chosen().method, all.at(other_->currentIndex())};
}

void ConfusionView::clickCell(const figures::Part& part) {
  const std::vector<int> methods = methodsOnShow();
  int method = methods.at(part.panel);
  if (mode_->currentIndex() == Difference) {
    // Those of the method that has more in this cell.
    const auto count = [&](int one) { return chosen().run.result->methods[one].confusion[part.row][part.column]; };
    method = std::ranges::max(methods, {}, count);
  }
  showSamples(method, part.row, part.column);
}

void ConfusionView::showSamples(int method, int truth, int predicted) {
  const ExperimentResult& result = *chosen().run.result;
  std::vector<int> samples = samplesInCell(result, method, truth, predicted);
  std::ranges::sort(samples);
  const QString words = truth == predicted ? tr("%1 recognised %2 of %3.") : tr("%1 took %2 of %3 for %4.");
  const QString title = qt(result.methods[method].title);
  const QString count = countText(samples.size(), tr("sample"), tr("samples"));
  const auto& classes = result.dataset.classes;
  cell_->setText(truth == predicted ? words.arg(title, count, qt(classes[truth]))
                                    : words.arg(title, count, qt(classes[truth]), qt(classes[predicted])));
  gallery_->samples().show({chosen().run.result, &result.dataset}, std::move(samples));
}

}  // namespace lbpw::ui
