#include "ui/views/structures/rbm_page.hpp"

#include <QGridLayout>
#include <QKeyEvent>
#include <utility>

#include "ui/figures/plots/rbm_figures.hpp"
#include "ui/views/widgets/sample_stepper.hpp"

namespace lbpw::ui {

RbmPage::RbmPage(Workspace& workspace, JobQueue& jobs) : workspace_(workspace), explorer_(workspace, jobs) {
  setObjectName("rbmPage");
  QHBoxLayout* controls = row({new SampleStepper(workspace, QBoxLayout::LeftToRight), sources_, train_});
  controls->setStretch(0, 1);
  auto* panels = new QGridLayout;
  panels->setSpacing(kGap);
  panels->addWidget(ellipses_, 0, 0);
  panels->addWidget(steps_, 0, 1);
  panels->addWidget(curve_, 1, 0);
  panels->addWidget(weights_, 1, 1);
  panels->setRowStretch(0, 4);
  panels->setRowStretch(1, 5);
  panels->setColumnStretch(0, 3);
  panels->setColumnStretch(1, 5);
  content()->addLayout(controls);
  content()->addLayout(panels, 1);
  ellipses_->view()->setClickable(true);
  sources_->setAccessibleName(tr("RBM to show"));

  connect(ellipses_->view(), &figures::FigureWidget::partClicked, this, [this](const figures::Part& part) {
    explorer_.setPixel({part.pixel.x(), part.pixel.y()});
  });
  connect(train_, &QPushButton::clicked, &explorer_, &RbmExplorer::train);
  connect(sources_, &QComboBox::textActivated, this, [this](const QString& source) {
    chosenSource_ = source;
    invalidate();
  });
  connect(&explorer_, &RbmExplorer::trained, this, [this] { chosenSource_.clear(); });
  connect(&explorer_, &RbmExplorer::traced, this, [this](const RbmExplorer::Trace& trace) {
    trace.problem.isEmpty() ? ellipses_->showFigure(trace.ellipses) : ellipses_->showEmpty(trace.problem);
    trace.problem.isEmpty() ? steps_->showFigure(trace.steps) : steps_->showEmpty(trace.problem);
  });
  follow(&explorer_, &RbmExplorer::changed);
}

RbmExplorer::Rbm RbmPage::chooseRbm() {
  const std::vector<RbmExplorer::Source> sources = explorer_.sources();
  QStringList names;
  for (const RbmExplorer::Source& source : sources) names << source.name;
  const int chosen = int(names.contains(chosenSource_) ? names.indexOf(chosenSource_) : names.size() - 1);
  setItems(sources_, names, chosen);
  return sources.empty() ? nullptr : sources[chosen].rbm;
}

void RbmPage::fill() {
  const auto corpus = workspace_.corpus();
  if (!corpus) return explain(tr("Open a dataset of images to see RBM-LBP at work."));
  if (corpus->kind() == MediaKind::Clip)
    return explain(tr("RBM-LBP describes still images. Open a dataset of images to see it at work."));
  const RbmExplorer::Rbm rbm = chooseRbm();
  if (!rbm && explorer_.training()) return explain(tr("Training the RBM…"));
  if (!rbm) {
    return explain(tr("RBM-LBP samples ellipses around each pixel and lets a restricted Boltzmann machine encode their "
                      "patterns, so that turning the image changes little."),
                   {tr("Train on this dataset"), [this] { explorer_.train(); }});
  }
  train_->setEnabled(!explorer_.training());
  if (std::exchange(shown_, rbm) != rbm) {
    curve_->showFigure(figures::rbmTrainingFigure(*rbm));
    weights_->showFigure(figures::rbmWeightsFigure(*rbm));
  }
  explorer_.trace(rbm);
}

void RbmPage::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const cv::Point step(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                       int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
  const std::optional<cv::Point>& pixel = explorer_.pixel();
  if (!pixel || step == cv::Point()) return GatedView::keyPressEvent(event);
  explorer_.setPixel(*pixel + step);
}

}  // namespace lbpw::ui
