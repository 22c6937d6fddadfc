#include "ui/views/model/model_page.hpp"

#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QStackedLayout>
#include <algorithm>

#include "core/dataset/run_files.hpp"
#include "core/features/method.hpp"
#include "core/store/feature_file.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/models/text.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/model/audit_view.hpp"
#include "ui/views/model/confidence_view.hpp"
#include "ui/views/model/prediction_view.hpp"
#include "ui/views/model/scan_view.hpp"
#include "ui/views/model/suggestion_view.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/tabbed_page.hpp"
#include "ui/views/widgets/wrapping_row.hpp"

namespace lbpw::ui {
namespace {

QString modelFilter() { return QObject::tr("Model (*%1)").arg(qt(std::string(kModelExtension))); }

std::vector<std::filesystem::path> droppedPaths(const QMimeData& contents) {
  std::vector<std::filesystem::path> paths;
  for (const QUrl& url : contents.urls()) {
    // Through the URL's own bytes, which need not be UTF-8.
    const QByteArray bytes = QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1());
    if (url.isLocalFile()) paths.emplace_back(bytes.toStdString());
  }
  return paths;
}

/// The model's method without its parameters, of which it has a value for every one.
std::string methodTitleOf(const Model& model) { return titleOf({model.experiment().methods.front().name}); }

QString modelSummary(const ModelKeeper& keeper) {
  const Model& model = *keeper.model();
  const Dataset& data = model.trainingData();
  QString text = QObject::tr("%1, trained on %2.").arg(qt(methodTitleOf(model)), qt(trainingSizeText(model)));
  if (!data.skipped.empty()) text += ' ' + countText(data.skipped.size(), "file was", "files were") + " skipped.";
  if (const std::string dependence = dependenceSentence(model.learned()); !dependence.empty())
    text += ' ' + qt(dependence);
  return text + ' ' +
         (keeper.unsaved() ? QObject::tr("Not saved yet.")
                           : QObject::tr("Saved as %1.").arg(shown(keeper.file().filename())));
}

}  // namespace

ModelPage::ModelPage(Workspace& workspace, JobQueue& jobs, ThumbnailCache& thumbnails, QUndoStack* history)
    : workspace_(workspace),
      jobs_(jobs),
      keeper_(jobs),
      tabs_(new TabbedPage("modelViews")),
      predictions_(new PredictionView(keeper_, workspace, jobs, thumbnails)),
      scan_(new ScanView(keeper_, jobs)),
      suggestions_(new SuggestionView(keeper_, jobs, thumbnails)),
      learned_(new FigureBoard("learnedFigures")) {
  setObjectName("modelPage");
  setAcceptDrops(true);
  addModelView(tr("Classify"), predictions_, tr("Classify new files"));
  addModelView(tr("Map or timeline"), scan_, tr("Classify a large image or a long video, window by window"));
  addModelView(tr("Confidence"), new ConfidenceView(keeper_),
               tr("How far its answers can be trusted, and which to review"));
  addModelView(tr("Learned"), learned_, tr("What the model learned"));
  tabs_->addView(tr("Check labels"), new AuditView(workspace, jobs, thumbnails, history),
                 tr("Find and mend wrong labels in the open dataset"));
  addModelView(tr("Label next"), suggestions_, tr("Find the unlabelled files that are most worth labelling"));
  QVBoxLayout* page = column({makeHeader(), tabs_});
  page->setStretch(1, 1);
  setLayout(page);

  connect(&keeper_, &ModelKeeper::modelReplaced, this, [this] {
    learnedShown_ = false;
    news_.clear();
  });
  follow(&keeper_, &ModelKeeper::statusChanged, &ModelKeeper::modelReplaced);
  follow(&workspace, &Workspace::corpusChanged);
  protectInputs(this, workspace);
  protectInputs(this, [this] {
    return [predictions = keeper_.predictions(), mapped = scan_->file()](const std::filesystem::path& output) {
      Dataset inputs{.samples = {{mapped}}, .skipped = predictions->skipped};
      for (const Prediction& prediction : predictions->predictions) inputs.samples.push_back({prediction.path});
      refuseToOverwriteInput(output, {}, inputs);
    };
  });
}

void ModelPage::addModelView(const QString& title, QWidget* view, const QString& tip) {
  const auto& [stack, empty] = gates_.emplace_back(new QStackedLayout, new EmptyState);
  stack->addWidget(empty);
  stack->addWidget(view);
  tabs_->addView(title, widgetOf(stack), tip);
}

bool ModelPage::isShowing(const QWidget* view) const { return tabs_->currentView() == view->parentWidget(); }

QWidget* ModelPage::makeHeader() {
  QPushButton* open = makeButton(tr("Open model…"), "openModel");
  trainBest_->setToolTip(tr("Learns a bank of structures, and chooses its make-up by validation on this dataset"));
  trainOther_->setToolTip(tr("Trains one method with the current preprocessing and classifier"));
  addSamples_->setToolTip(
      tr("Teaches this model the open dataset too, which may bring new classes. Its own files are not needed."));
  features_->setToolTip(tr("The model's feature vectors of the open dataset, as CSV, NPY or libsvm text"));
  trainOther_->setMenu(methods_);
  summary_->setObjectName("modelSummary");
  connect(trainBest_, &QPushButton::clicked, this, &ModelPage::trainBestModel);
  connect(methods_, &QMenu::aboutToShow, this, &ModelPage::fillMethodMenu);
  connect(addSamples_, &QPushButton::clicked, this,
          [this] { keeper_.addSamples(*workspace_.corpus(), workspace_.pixelBudget()); });
  connect(open, &QPushButton::clicked, this, &ModelPage::askToOpen);
  connect(save_, &QPushButton::clicked, this, [this] { save({}); });
  connect(features_, &QPushButton::clicked, this, &ModelPage::exportFeatures);

  QVBoxLayout* header = column({summary_});
  header->insertLayout(0, wrappingRow({trainBest_, trainOther_, addSamples_, nullptr, open, save_, features_}));
  return widgetOf(header);
}

void ModelPage::refresh() {
  const Model* model = keeper_.model();
  const bool canTrain = workspace_.corpus() != nullptr && !keeper_.fetching();
  trainBest_->setEnabled(canTrain);
  trainOther_->setEnabled(canTrain);
  addSamples_->setEnabled(canTrain && model != nullptr);
  save_->setEnabled(model != nullptr);
  features_->setEnabled(model != nullptr && workspace_.corpus() != nullptr);
  summary_->setVisible(model != nullptr);
  const QString howToGetOne =
      canTrain ? tr("A model classifies new files, today or on another machine.\nPress “Train the best "
                    "model”, or open one that you saved.")
               : tr("Open a dataset to train a model, or open a model that you saved.");
  for (const auto& [stack, empty] : gates_) {
    stack->setCurrentIndex(model ? 1 : 0);
    empty->say(keeper_.fetching() ? tr("Preparing the model…") : howToGetOne);
  }
  if (!model) return;
  summary_->setText(modelSummary(keeper_) + ' ' + (keeper_.fetching() ? tr("Preparing the next model…") : news_));
  if (!std::exchange(learnedShown_, true)) {
    learned_->showFigures(figures::figuresOf(model->learned(), methodTitleOf(*model)),
                          tr("This method learns no structure to show. Train the best model, or MCMI, to see one."));
  }
}

void ModelPage::fillMethodMenu() {
  methods_->clear();
  if (!workspace_.corpus()) return;
  const auto offer = [this](const MethodSpec& method) {
    QAction* action =
        methods_->addAction(withoutMnemonics(qt(titleOf(method))), this, [this, method] { train(method); });
    action->setObjectName(qt(method.text()));
  };
  const std::vector<MethodSpec>& compared = workspace_.settings().methods;
  std::ranges::for_each(compared, offer);
  methods_->addSeparator();
  for (const Method& method : allMethods()) {
    // `custom` has no structures until the user gives it some; it is then among the compared.
    const bool listed = method.handMade || std::ranges::count(compared, MethodSpec{method.name}) > 0;
    if (!listed && method.accepts(workspace_.corpus()->kind())) offer({method.name});
  }
}

void ModelPage::train(const MethodSpec& method) {
  settleUnsavedModel([this, method] {
    if (workspace_.corpus())
      keeper_.train(workspace_.settings(), method, *workspace_.corpus(), workspace_.pixelBudget());
  });
}

void ModelPage::askToOpen() {
  const QString file = QFileDialog::getOpenFileName(this, tr("Open model"), shown(keeper_.file().parent_path()),
                                                    modelFilter() + tr(";;All files (*)"));
  if (!file.isEmpty()) openModel(pathOf(file));
}

void ModelPage::openModel(const std::filesystem::path& file) {
  settleUnsavedModel([this, file] { keeper_.open(file); });
}

void ModelPage::settleUnsavedModel(const std::function<void()>& then) {
  if (!hasUnsavedModel()) return then();
  const auto answer =
      QMessageBox::question(this, tr("Unsaved model"), tr("The trained model is not saved. Save it first?"),
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  if (answer == QMessageBox::Save) save(then);
  if (answer == QMessageBox::Discard) then();
}

void ModelPage::save(const std::function<void()>& then) {
  const std::filesystem::path name = keeper_.unsaved() ? keeper_.model()->experiment().data.path : keeper_.file();
  const std::filesystem::path file =
      askWhereToSave(this, tr("Save model"), name.has_stem() ? shown(name.stem()) : "model", {modelFilter()});
  if (!file.empty()) keeper_.save(file, outputCheckFor(this), then);
}

void ModelPage::exportFeatures() {
  const std::filesystem::path file =
      askWhereToSave(this, tr("Export features"), "features", {"CSV (*.csv)", "NumPy (*.npy)", "libsvm (*.libsvm)"});
  if (file.empty()) return;
  const auto write = [model = *keeper_.model(), data = workspace_.settings().data, file,
                      check = outputCheckFor(this)](const Job& job) {
    check(file);
    return lbpw::exportFeatures(model, data, file, job);
  };
  const auto written = [this, file](const FeatureExport& done) {
    news_ = tr("Wrote %1 of %2 to %3.")
                .arg(countText(done.dimension, "feature", "features"), countText(done.samples, "sample", "samples"),
                     shown(file.filename()));
    if (!done.skipped.empty()) news_ += tr(" Left out: %1.").arg(countText(done.skipped.size(), "file", "files"));
    invalidate();
  };
  jobs_.start(tr("Exporting features"), Lane::Queued, this, thenDeliver(write, written));
}

void ModelPage::dragEnterEvent(QDragEnterEvent* event) {
  // What is no use here is left to the window, which opens datasets and projects.
  const std::vector<std::filesystem::path> paths = droppedPaths(*event->mimeData());
  if (paths.empty() || paths.front().extension() == kProjectExtension) return;
  if (keeper_.model() || paths.front().extension() == kModelExtension) event->acceptProposedAction();
}

void ModelPage::dropEvent(QDropEvent* event) {
  const std::vector<std::filesystem::path> paths = droppedPaths(*event->mimeData());
  if (paths.empty()) return;
  event->acceptProposedAction();
  if (paths.front().extension() == kModelExtension) {
    // It may ask a question, which must not hold up the program that the file came from.
    QMetaObject::invokeMethod(
        this, [this, file = paths.front()] { openModel(file); }, Qt::QueuedConnection);
  } else if (isShowing(scan_) && paths.size() == 1 && paths.front().has_extension()) {
    scan_->setFile(paths.front());
  } else if (isShowing(suggestions_)) {
    suggestions_->setFiles(paths);
  } else {
    tabs_->showView(predictions_->parentWidget());
    keeper_.classify(paths);
  }
}

}  // namespace lbpw::ui
