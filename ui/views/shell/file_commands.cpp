#include "ui/views/shell/file_commands.hpp"

#include <QFileDialog>

#include "core/base/error.hpp"
#include "core/evaluation/preset.hpp"
#include "core/store/model_file.hpp"
#include "ui/views/data/data_page.hpp"
#include "ui/views/export/export_run.hpp"

namespace lbpw::ui {
namespace {

bool endsIn(const std::filesystem::path& path, std::string_view extension) {
  return shown(path).endsWith(QLatin1String(extension.data(), qsizetype(extension.size())), Qt::CaseInsensitive);
}

}  // namespace

FileCommands::FileCommands(Workbench& bench, QWidget* window, MessageBar& problems) : bench_(bench), window_(window) {
  const Workspace& workspace = bench.workspace;
  connect(&workspace, &Workspace::replaced, &problems, &MessageBar::dismiss);
  connect(&bench.datasets, &DatasetOpener::opened, this, [this, &workspace] {
    const Paths& images = workspace.painting().opened;
    remember({images.size() == 1 ? DataSource{images.front()} : workspace.settings().data, workspace.task()});
  });
  for (const auto done : {&ProjectKeeper::opened, &ProjectKeeper::saved})
    connect(&bench.projects, done, this, [this] { remember({{bench_.projects.file()}}); });

  connect(&bench.datasets, &DatasetOpener::openFailed, &problems,
          [this, &problems](const DataSource& source, TaskKind task, const QString& reason, bool adding) {
            const Remedy options{tr("Label options…"), [=, this] { chooseLabelOptions(source, adding, task); }};
            problems.say(reason, std::vector(labelsPixels(task) ? 0 : 1, options));
          });
  connect(&bench.datasets, &DatasetOpener::rereadFailed, &problems, [&, this](const QString& reason) {
    problems.say(tr("The dataset could not be read. %1").arg(reason),
                 {locating(tr("Locate it…"), firstInput(workspace.settings().data, workspace.painting())),
                  {tr("Try again"), [this] { bench_.datasets.reread(); }}});
  });
  connect(&bench.datasets, &DatasetOpener::datasetDiffers, &problems, [&, this] {
    problems.say(tr("The dataset has changed since these results were made. They are kept as they were, and new runs "
                    "will not be comparable with them."),
                 {locating(tr("Locate the original…"), firstInput(workspace.settings().data, workspace.painting()))});
  });
  connect(&bench.datasets, &DatasetOpener::strokesAstray, &problems, [&, this](const std::filesystem::path& image) {
    problems.say(tr("%1 is gone, or is no longer the image that was painted. Its strokes are kept.").arg(shown(image)),
                 {locating(tr("Locate it…"), image)});
  });
  connect(&bench.models, &ModelKeeper::networkMissing, &problems,
          [&, this](const QString& reason, const std::function<void(const std::filesystem::path&)>& retry) {
            const auto locate = [this, retry] {
              const std::filesystem::path file = askForNetwork(window_, tr("Where is the network now?"));
              if (!file.empty()) retry(file);
            };
            problems.say(reason, {{tr("Locate the network…"), locate}});
          });
  connect(&bench.models, &ModelKeeper::storedModelFailed, &problems, [&, this](const QString& reason) {
    problems.say(reason, {locating(tr("Locate it…"), workspace.painting().model)});
  });
}

TaskKind FileCommands::taskFor(const DataSource& source) const try {
  const TaskKind task = taskOfLayout(source);
  return task != TaskKind::Classify || endsIn(source.path, ".csv") || bench_.workspace.regresses()
             ? task
             : bench_.workspace.task();
} catch (const Error&) {
  return bench_.workspace.task();  // Opening it says what is wrong.
}

void FileCommands::open(const DataSource& source, std::optional<TaskKind> task) {
  if (endsIn(source.path, kProjectExtension)) return startAnew([this, source] { bench_.projects.open(source.path); });
  if (endsIn(source.path, kModelExtension)) {
    return bench_.models.read(source.path, {},
                              [this, file = std::filesystem::absolute(source.path)](const AnyModel& model) {
                                // Later, since it may ask a question, and the job that read the model is not over yet.
                                QMetaObject::invokeMethod(
                                    this, [=, this] { takeModel(model, file); }, Qt::QueuedConnection);
                              });
  }
  const TaskKind chosen = task ? *task : taskFor(source);
  startAnew([=, this] { bench_.datasets.open(source, chosen); }, chosen == TaskKind::Classify && bench_.models.model());
}

void FileCommands::takeModel(const AnyModel& model, const std::filesystem::path& file) {
  const auto adopt = [=, this] {
    bench_.models.adopt(model, file);
    remember({{file}});
    emit modelOpened();
  };
  const TaskKind task = taskKindOf(model);
  if (!labelsPixels(task) && bench_.workspace.task() == task) return whenModelIsSafe(adopt);
  startAnew([=, this] {
    Project project{.settings = defaultExperiment(MediaKind::Image, {}, task), .painting = paintingFor(model, file)};
    project.settings.preprocessing = inputOf(model).preprocessing;
    bench_.begin(std::move(project));
    adopt();
  });
}

void FileCommands::startAnew(const std::function<void()>& start, bool keepsModel) {
  whenWorkIsSafe(keepsModel, [this, start] {
    bench_.datasets.abandon();
    bench_.projects.abandon();
    start();
  });
}

void FileCommands::close() {
  startAnew([this] {
    bench_.models.adopt(std::nullopt);
    bench_.begin();
  });
}

void FileCommands::chooseFolder(std::optional<TaskKind> task) {
  const QString folder = QFileDialog::getExistingDirectory(window_, tr("Open a folder"), startFolder());
  if (!folder.isEmpty()) open({pathOf(folder)}, task);
}

void FileCommands::chooseImages(TaskKind task) {
  const Paths images = askForFiles(window_, tr("Open images"), startFolder());
  if (!images.empty()) startAnew([=, this] { bench_.datasets.open({}, task, images); });
}

void FileCommands::chooseFile() {
  const QString file =
      QFileDialog::getOpenFileName(window_, tr("Open a project, a model or a list of samples"), startFolder(),
                                   tr("Projects, models and lists (*.lbpw *.lbpm *.csv);;All files (*)"));
  if (!file.isEmpty()) open({pathOf(file)});
}

void FileCommands::chooseModel() {
  const QString file = QFileDialog::getOpenFileName(window_, tr("Open model"), startFolder(), tr("Models (*.lbpm)"));
  if (!file.isEmpty()) open({pathOf(file)});
}

void FileCommands::chooseLabelOptions(const DataSource& start, bool adding, std::optional<TaskKind> task) {
  bool numeric = task.value_or(bench_.workspace.task()) == TaskKind::Regress;
  const std::optional<DataSource> source = askForSource(start, numeric, bench_.jobs, window_);
  if (!source) return;
  // Other options for one dataset of a study leave the rest as it is.
  const bool inStudy = bench_.workspace.datasets().size() > 1 && source->path == start.path;
  const TaskKind chosen = numeric ? TaskKind::Regress : TaskKind::Classify;
  (adding || inStudy) && chosen == bench_.workspace.task() ? bench_.datasets.add(*source) : open(*source, chosen);
}

Remedy FileCommands::locating(const QString& label, const std::filesystem::path& lost) {
  return {label, [this, lost] {
            const QString title = tr("Where is %1 now?").arg(shown(lost.filename()));
            const bool folder = lost == bench_.workspace.settings().data.path && !endsIn(lost, ".csv");
            const QString place = folder ? QFileDialog::getExistingDirectory(window_, title, startFolder())
                                         : QFileDialog::getOpenFileName(window_, title, startFolder());
            if (place.isEmpty()) return;
            Project project = bench_.workspace.snapshot()();
            relocate(project, lost, pathOf(place));
            bench_.workspace.reset(std::move(project));
          }};
}

void FileCommands::save(const std::function<void()>& then) {
  bench_.projects.file().empty() ? saveAs(then) : bench_.projects.save(bench_.projects.file(), then);
}

void FileCommands::saveAs(const std::function<void()>& then) {
  const std::filesystem::path& known = bench_.projects.file();
  const QString name =
      known.empty() ? QDir(startFolder()).filePath(bench_.workName()) : shown(known.parent_path() / known.stem());
  const std::filesystem::path file = askWhereToSave(window_, tr("Save project"), name, {tr("Projects (*.lbpw)")});
  if (!file.empty()) bench_.projects.save(file, then);
}

void FileCommands::saveModel(const std::function<void()>& then) {
  ModelKeeper& models = bench_.models;
  const QString name = models.file().empty() ? bench_.workName() : shown(models.file().stem());
  const auto write = [&models, then, model = models.any(), version = models.version()](
                         const std::filesystem::path& file, const RunningJob& job) {
    lbpw::saveModel(*model, file, Overwrite::Yes);
    job.post([=, &models] {
      models.noteSaved(version, file);
      if (then) then();
    });
  };
  ui::saveAs(window_, tr("Save model"), name.isEmpty() ? "model" : name, {tr("Models (*.lbpm)")}, write,
             OutputKind::Model);
}

void FileCommands::whenModelIsSafe(const std::function<void()>& proceed) {
  if (!bench_.models.unsaved()) return proceed();
  askToSave(
      window_, tr("Unsaved model"), tr("The trained model is not saved. Save it first?"), [&] { saveModel(proceed); },
      proceed);
}

void FileCommands::whenWorkIsSafe(bool keepsModel, const std::function<void()>& proceed) {
  std::vector<JobStatus> queued = bench_.jobs.active();
  std::erase_if(queued,
                [](const JobStatus& job) { return job.lane != Lane::Queued || job.state == JobState::Stopping; });
  if (!queued.empty() &&
      !agrees(window_, tr("Work in progress"), tr("“%1” has not finished. Stop it?").arg(queued.front().title),
              tr("Stop it"), tr("Let it run")))
    return;
  const auto next = [=, this] { keepsModel ? proceed() : whenModelIsSafe(proceed); };
  if (!bench_.projects.hasUnsavedWork()) return next();
  askToSave(
      window_, tr("Unsaved work"),
      tr("Save this work as a project first? It keeps the settings, your edits and the results."), [&] { save(next); },
      next);
}

void FileCommands::offerRecovery(MessageBar& bar) {
  const std::shared_ptr<RecoveryFile> orphan = RecoveryFile::findOrphan();
  if (!orphan) return;
  const auto recover = [this, orphan] { startAnew([this, orphan] { bench_.projects.recover(orphan); }); };
  bar.say(tr("The workbench closed unexpectedly and left unsaved work behind."),
          {{tr("Recover it"), recover}, {tr("Discard it"), [orphan] { orphan->claim(); }}});
}

void FileCommands::remember(const Recent& source) {
  if (source.path.empty() || builtInSampleAt(source.path)) return;
  rememberOpened(source);
  emit recentChanged();
}

QString FileCommands::startFolder() const {
  const std::vector<Recent> recent = recentlyOpened();
  return recent.empty() ? QDir::currentPath() : shown(recent.front().path.parent_path());
}

}  // namespace lbpw::ui
