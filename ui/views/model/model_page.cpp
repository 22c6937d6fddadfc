#include <QDragEnterEvent>
#include <QMenu>
#include <algorithm>

#include "core/features/method.hpp"
#include "core/store/feature_file.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/plots/model_figures.hpp"
#include "ui/views/model/model_views.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {
namespace {

/// The model's method without its parameters, of which it has a value for every one.
std::string methodTitleOf(const Model& model) { return titleOf({model.experiment().methods.front().name}); }

QString modelSummary(const ModelKeeper& keeper) {
  const Model& model = *keeper.sampleModel();
  const Dataset& data = model.trainingData();
  QString text = tr("%1, trained on %2.").arg(qt(methodTitleOf(model)), qt(trainingSizeText(model)));
  if (!data.skipped.empty()) text += ' ' + countText(data.skipped.size(), "file was", "files were") + " skipped.";
  if (const std::string dependence = dependenceSentence(model.learned()); !dependence.empty())
    text += ' ' + qt(dependence);
  return text + ' ' +
         (keeper.unsaved() ? tr("Not saved yet.") : tr("Saved as %1.").arg(shown(keeper.file().filename())));
}

/// How far the model's answers can be trusted, and which of them a person should review.
QWidget* makeConfidenceView(ModelKeeper& keeper) {
  QLabel* validation = makeParagraph({});
  QLabel* review = makeParagraph({}, TextRole::Muted, "reviewRule");
  auto* board = new FigureBoard("confidenceFigures", FigureBoard::OnSheet());
  QDoubleSpinBox* box = makeRealSpinBox("toleratedError", 0, 49);
  box->setDecimals(1);
  box->setSingleStep(0.5);
  box->setSuffix("%");
  box->setSpecialValueText(tr("Not set"));
  box->setMinimumWidth(box->fontMetrics().horizontalAdvance(box->specialValueText()) + 44);
  QObject::connect(box, &QDoubleSpinBox::valueChanged, box, [&keeper](double percent) {
    keeper.toleratedError.set(percent > 0 ? std::optional(percent / 100) : std::nullopt);
  });
  auto* view =
      new LiveView(column({validation, row({makeLabel(tr("Tolerated error")), box, {review, 1}}), {board, 1}}));
  view->follow({&keeper, &keeper.toleratedError});
  view->onRefresh([=, &keeper] {
    const Model* model = keeper.model();
    if (!model) return;
    const std::optional<double> tolerated = keeper.toleratedError();
    validation->setText(qt(validationSentence(*model)));
    review->setText(
        tolerated
            ? qt(reviewSentence(model->validation(), *tolerated))
            : tr("Say how many wrong answers you can bear, and the model marks those that a person should review."));
    board->showFigures(figures::validationFigures(*model, tolerated), tr("This model has no validation to show."));
  });
  return view;
}

QWidget* makeRegressorValidationView(ModelKeeper& keeper) {
  QLabel* validation = makeParagraph({}, TextRole::Body, "valueValidation");
  auto* board = new FigureBoard("confidenceFigures", FigureBoard::OnSheet());
  auto* view = new LiveView(column({validation, {board, 1}}));
  view->follow({&keeper});
  view->onRefresh([=, &keeper] {
    const Regressor* regressor = keeper.model<Regressor>();
    if (!regressor) return;
    validation->setText(qt(regressor->validationSentence()));
    board->showFigures(figures::validationFigures(regressor->model()), {});
  });
  return view;
}

class ModelPage : public LiveView {
 public:
  ModelPage(Workbench& bench, FileCommands& files) : bench_(bench), files_(files) {
    setObjectName("modelPage");
    setAcceptDrops(true);
    if (numeric_) {
      addModelView(tr("Predict"), predictions_, tr("Find the values of new files"), "regression.md");
    } else {
      addModelView(tr("Classify"),
                   scrolling(column({{atLeast(470, predictions_), 1}, atLeast(380, suggestions_.view)})),
                   tr("Classify new files, and find those most worth labelling"), "models.md#train-and-classify");
      addModelView(tr("Map or timeline"), scan_.view, tr("Classify a large image or a long video, window by window"),
                   "models.md#class-map");
    }
    addModelView(tr("Confidence"),
                 scrolling(column({(numeric_ ? makeRegressorValidationView : makeConfidenceView)(bench.models),
                                   underHeading(tr("What it learned"), learned_)})),
                 tr("How far its answers can be trusted, which to review, and what it learned"),
                 numeric_ ? "regression.md#prediction-intervals" : "models.md#confidence");
    setLayout(column({makeHeader(), {tabs_, 1}}));

    follow({&bench.models, &bench.workspace.corpus});
  }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override {
    // What is no use here is left to the window, which opens datasets, projects and models.
    const Paths paths = draggedPaths(*event);
    if (bench_.models.sampleModel() && !paths.empty() && paths.front().extension() != kProjectExtension &&
        paths.front().extension() != kModelExtension)
      event->acceptProposedAction();
  }

  void dropEvent(QDropEvent* event) override {
    const Paths paths = draggedPaths(*event);
    event->acceptProposedAction();
    if (scan_.view && scan_.view->isVisible() && paths.size() == 1 && paths.front().has_extension())
      return scan_.take(paths);
    if (suggestions_.view && suggestions_.view->isAncestorOf(childAt(event->position().toPoint())))
      return suggestions_.take(paths);
    TabbedPage::reveal(predictions_);
    bench_.models.predict(paths);
  }

 private:
  QWidget* makeHeader() {
    QPushButton* open = makeButton(tr("Open model…"), "openModel", [this] { files_.chooseModel(); });
    trainBest_->setToolTip(tr("Learns a bank of structures, and chooses its make-up by validation on this dataset"));
    trainOther_->setToolTip(tr("Trains one method with the current preprocessing and classifier"));
    addSamples_->setToolTip(
        tr("Teaches this model the open dataset too, which may bring new classes. Its own files are not needed."));
    features_->setToolTip(tr("The model's feature vectors of the open dataset, as CSV, NPY or libsvm text"));
    trainOther_->setMenu(methods_);
    connect(trainBest_, &QPushButton::clicked, this, [this] { train(automaticMethod()); });
    connect(methods_, &QMenu::aboutToShow, this, &ModelPage::fillMethodMenu);
    return widgetOf(
        column({wrappingRow({trainBest_, trainOther_, addSamples_, nullptr, open, save_, features_}), summary_}));
  }

  /// Until there is a model, the tab says how to get one.
  void addModelView(const QString& title, QWidget* view, const QString& tip, const QString& manual) {
    tabs_->addView(title, gates_.emplace_back(new Gate(view)), tip, manual);
  }

  void refresh() override {
    const Model* model = bench_.models.sampleModel();
    const bool canTrain = bench_.workspace.corpus() != nullptr && !bench_.models.fetching();
    trainBest_->setEnabled(canTrain);
    trainOther_->setEnabled(canTrain);
    addSamples_->setHidden(numeric_);
    addSamples_->setEnabled(canTrain && model != nullptr);
    save_->setEnabled(model != nullptr);
    features_->setEnabled(model != nullptr && bench_.workspace.corpus() != nullptr);
    summary_->setVisible(model != nullptr);
    const QString howToGetOne =
        canTrain ? tr("A model answers for new files, today or on another machine.\nPress “Train the best "
                      "model”, or open one that you saved.")
                 : tr("Open a dataset to train a model, or open a model that you saved.");
    for (Gate* gate : gates_)
      model ? gate->open() : gate->say(bench_.models.fetching() ? tr("Preparing the model…") : howToGetOne);
    if (!model) return;
    if (std::exchange(shownVersion_, bench_.models.version()) != bench_.models.version()) {
      news_.clear();
      learned_->showFigures(figures::figuresOf(model->learned(), methodTitleOf(*model)),
                            tr("This method learns no structure to show. Train the best model, or MCMI, to see one."));
    }
    summary_->setText(modelSummary(bench_.models) + ' ' +
                      (bench_.models.fetching() ? tr("Preparing the next model…") : news_));
  }

  void fillMethodMenu() {
    methods_->clear();
    if (!bench_.workspace.corpus()) return;
    for (const MethodSpec& method : bench_.workspace.settings().methods) {
      methods_->addAction(withoutMnemonics(qt(titleOf(method))), this, [this, method] { train(method); })
          ->setObjectName(qt(method.text()));
    }
    methods_->addSeparator();
    methods_->addAction(tr("For another, add it to Methods on the left"))->setEnabled(false);
  }

  void train(const MethodSpec& method) {
    files_.whenModelIsSafe([this, method] {
      if (!bench_.workspace.corpus()) return;
      Experiment experiment = bench_.workspace.settings();
      experiment.methods = {method};
      experiment.sweeps.clear();
      experiment.cross = false;
      experiment.reference.reset();
      bench_.models.train(tr("Training %1").arg(qt(titleOf(method))),
                          withCorpus(bench_.workspace, experiment, std::bind_front(trainModel, experiment)));
    });
  }

  void addSamples() {
    bench_.models.train(tr("Adding samples"), [model = *bench_.models.model(), corpus = bench_.workspace.corpus(),
                                               budget = bench_.workspace.pixelBudget()](const Job& job) {
      return model.withSamples(
          corpusToAdd(model.experiment(), corpus->source(), job.part(0, 0.1), corpus.get(), budget), job.part(0.1, 1));
    });
  }

  void exportFeatures() {
    const auto write = [this, model = *bench_.models.sampleModel(), data = bench_.workspace.settings().data](
                           const std::filesystem::path& file, const RunningJob& job) {
      const FeatureExport done = lbpw::exportFeatures(model, data, file, RunFiles(Overwrite::Yes), job);
      job.post([=, this] {
        news_ = tr("Wrote %1 of %2 to %3.")
                    .arg(countText(done.dimension, "feature", "features"), countText(done.samples, "sample", "samples"),
                         shown(file.filename()));
        if (!done.skipped.empty()) news_ += tr(" Left out: %1.").arg(countText(done.skipped.size(), "file", "files"));
        invalidate();
      });
    };
    saveAs(this, tr("Export features"), "features", {"CSV (*.csv)", "NumPy (*.npy)", "libsvm (*.libsvm)"}, write);
  }

  Workbench& bench_;
  FileCommands& files_;
  bool numeric_ = bench_.workspace.regresses();
  int shownVersion_ = 0;
  QString news_;  ///< What the last export did.

  QPushButton* trainBest_ = makeButton(tr("Train the best model"), "trainBest", ButtonRole::Primary);
  QPushButton* trainOther_ = makeButton(tr("Train a method ▾"), "trainOther");
  QPushButton* addSamples_ = makeButton(tr("Add this dataset"), "addSamples", [this] { addSamples(); });
  QPushButton* save_ = makeButton(tr("Save model…"), "saveModel", [this] { files_.saveModel(); });
  QPushButton* features_ = makeButton(tr("Export features…"), "exportFeatures", [this] { exportFeatures(); });
  QMenu* methods_ = new QMenu(this);
  QLabel* summary_ = makeParagraph({}, TextRole::Body, "modelSummary");
  std::vector<Gate*> gates_;
  TabbedPage* tabs_ = new TabbedPage("modelViews");
  QWidget* predictions_ = makePredictionView(bench_);
  DropTarget scan_ = numeric_ ? DropTarget() : makeScanView(bench_);
  DropTarget suggestions_ = numeric_ ? DropTarget() : makeSuggestionView(bench_);
  FigureBoard* learned_ = new FigureBoard("learnedFigures", FigureBoard::OnSheet());
};

}  // namespace

QWidget* makeModelPage(Workbench& bench, FileCommands& files) { return new ModelPage(bench, files); }

}  // namespace lbpw::ui
