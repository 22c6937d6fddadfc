#include "ui/views/shell/file_commands.hpp"

#include <QFileDialog>
#include <QMessageBox>
#include <algorithm>

#include "core/store/model_file.hpp"
#include "ui/models/recent_list.hpp"
#include "ui/models/text.hpp"
#include "ui/views/data/source_dialog.hpp"

namespace lbpw::ui {
namespace {

bool endsIn(const std::filesystem::path& path, std::string_view extension) {
  return shown(path).endsWith(QLatin1String(extension.data(), qsizetype(extension.size())), Qt::CaseInsensitive);
}

}  // namespace

FileCommands::FileCommands(Workbench& bench, QWidget* window, MessageBar& problems) : bench_(bench), window_(window) {
  connect(&bench.workspace, &Workspace::replaced, &problems, &MessageBar::dismiss);
  connect(&bench.datasets, &DatasetOpener::opened, this, [this] {
    remember({bench_.workspace.settings().data, std::string(kClassifyTask)});
  });
  connect(&bench.workspace, &Workspace::replaced, this, [this, &problems] {
    const std::string& task = bench_.workspace.task();
    if (const auto source = std::exchange(awaited_, std::nullopt); source && source->task == task) remember(*source);
    if (!activityFor(task))
      problems.say(tr("This project is for the task “%1”, which this version lacks.").arg(qt(task)));
  });
  for (const auto done : {&ProjectKeeper::opened, &ProjectKeeper::saved})
    connect(&bench.projects, done, this, [this] { remember({{bench_.projects.file()}}); });

  connect(&bench.datasets, &DatasetOpener::openFailed, &problems,
          [this, &problems](const DataSource& source, const QString& reason) {
            problems.say(reason, {{tr("Label options…"), [this, source] { chooseLabelOptions(source); }}});
          });
  connect(&bench.datasets, &DatasetOpener::rereadFailed, &problems, [this, &problems](const QString& reason) {
    problems.say(
        tr("The dataset could not be read. %1").arg(reason),
        {{tr("Locate it…"), [this] { locateDataset(); }}, {tr("Try again"), [this] { bench_.datasets.reread(); }}});
  });
  connect(&bench.datasets, &DatasetOpener::datasetDiffers, &problems, [this, &problems] {
    problems.say(tr("The dataset has changed since these results were made. They are kept as they were, and new runs "
                    "will not be comparable with them."),
                 {{tr("Locate the original…"), [this] { locateDataset(); }}});
  });
}

Activity* FileCommands::activityFor(const std::string& task) const {
  const auto found = std::ranges::find_if(activities_, [&](const auto& entry) { return entry.first == task; });
  return found == activities_.end() ? nullptr : found->second;
}

std::string FileCommands::taskFor(const std::filesystem::path& path) const {
  for (const auto& [task, activity] : activities_) {
    if (activity->recognises(path)) return task;
  }
  return endsIn(path, kModelExtension) || endsIn(path, ".csv") ? std::string(kClassifyTask) : bench_.workspace.task();
}

void FileCommands::open(const DataSource& source, const std::string& task) {
  if (endsIn(source.path, kProjectExtension)) return startAnew([this, source] { bench_.projects.open(source.path); });
  const std::string chosen = task.empty() ? taskFor(source.path) : task;
  if (Activity* activity = activityFor(chosen); activity && chosen != kClassifyTask) {
    return startAnew([=, this] {
      awaited_ = Recent{{std::filesystem::absolute(source.path)}, chosen};
      activity->open({source.path});
    });
  }
  if (!endsIn(source.path, kModelExtension)) return startAnew([this, source] { bench_.datasets.open(source); });
  if (bench_.workspace.task() == kClassifyTask) return emit modelChosen(source.path);
  startAnew([this, source] {
    bench_.begin(std::string(kClassifyTask));
    emit modelChosen(source.path);
  });
}

void FileCommands::startAnew(const std::function<void()>& start) {
  whenWorkIsSafe(bench_.launcher.comparing(), [this, start] {
    for (const auto& [task, activity] : activities_) activity->abandon();
    bench_.projects.abandon();
    awaited_.reset();
    start();
  });
}

void FileCommands::chooseFolder(const std::string& task) {
  const QString folder = QFileDialog::getExistingDirectory(window_, tr("Open a folder"), startFolder());
  if (!folder.isEmpty()) open({pathOf(folder)}, task);
}

void FileCommands::chooseImages(const std::string& task) {
  const QStringList files = QFileDialog::getOpenFileNames(window_, tr("Open images"), startFolder());
  Activity::Paths paths(files.size());
  std::ranges::transform(files, paths.begin(), pathOf);
  if (!paths.empty()) startAnew([=, this] { activityFor(task)->open(paths); });
}

void FileCommands::chooseFile() {
  const QString file =
      QFileDialog::getOpenFileName(window_, tr("Open a project, a model or a list of samples"), startFolder(),
                                   tr("Projects, models and lists (*.lbpw *.lbpm *.csv);;All files (*)"));
  if (!file.isEmpty()) open({pathOf(file)});
}

void FileCommands::chooseLabelOptions(const DataSource& start) {
  SourceDialog dialog(start, bench_.jobs, window_);
  if (dialog.exec() == QDialog::Accepted) open(dialog.source(), std::string(kClassifyTask));
}

void FileCommands::locateDataset() {
  const std::filesystem::path old = bench_.workspace.settings().data.path;
  const QString title = tr("Where is %1 now?").arg(shown(old.filename()));
  const QString place = endsIn(old, ".csv") ? QFileDialog::getOpenFileName(window_, title, startFolder())
                                            : QFileDialog::getExistingDirectory(window_, title, startFolder());
  if (!place.isEmpty()) bench_.datasets.relocateTo(pathOf(place));
}

void FileCommands::save(const std::function<void()>& then) {
  bench_.projects.file().empty() ? saveAs(then) : bench_.projects.save(bench_.projects.file(), then);
}

void FileCommands::saveAs(const std::function<void()>& then) {
  QFileDialog dialog(window_, tr("Save project"), startFolder(), tr("Projects (*.lbpw)"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(qt(std::string(kProjectExtension)));
  const Activity* activity = activityFor(bench_.workspace.task());
  const std::filesystem::path named =
      bench_.projects.file().empty() && activity ? pathOf(activity->workName()) : bench_.projects.file();
  dialog.selectFile(shown(named.stem().concat(kProjectExtension)));
  if (dialog.exec() == QDialog::Accepted) bench_.projects.save(pathOf(dialog.selectedFiles().front()), then);
}

bool FileCommands::agreesToStop() {
  const std::vector<JobStatus> jobs = bench_.jobs.active();
  const auto running = std::ranges::find_if(
      jobs, [](const JobStatus& job) { return job.lane == Lane::Queued && job.state != JobState::Stopping; });
  if (running == jobs.end()) return true;
  QMessageBox question(QMessageBox::NoIcon, tr("Work in progress"),
                       tr("“%1” has not finished. Stop it?").arg(running->title),
                       QMessageBox::Yes | QMessageBox::Cancel, window_);
  question.setTextFormat(Qt::PlainText);
  question.button(QMessageBox::Yes)->setText(tr("Stop it"));
  question.button(QMessageBox::Cancel)->setText(tr("Let it run"));
  question.setDefaultButton(QMessageBox::Cancel);
  return question.exec() == QMessageBox::Yes;
}

void FileCommands::whenWorkIsSafe(bool stopsWork, const std::function<void()>& proceed) {
  if (stopsWork && !agreesToStop()) return;
  if (!bench_.projects.hasUnsavedWork()) return proceed();
  QMessageBox question(QMessageBox::NoIcon, tr("Unsaved work"), tr("Save this work as a project first?"),
                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
  question.setInformativeText(tr("A project keeps the settings, your edits and the results."));
  question.button(QMessageBox::Discard)->setText(tr("Discard"));
  const int answer = question.exec();
  if (answer == QMessageBox::Save) save(proceed);
  if (answer == QMessageBox::Discard) proceed();
}

void FileCommands::offerRecovery(MessageBar& bar) {
  const std::shared_ptr<RecoveryFile> orphan = RecoveryFile::findOrphan();
  if (!orphan) return;
  const auto recover = [this, orphan] { startAnew([this, orphan] { bench_.projects.recover(orphan); }); };
  bar.say(tr("The workbench closed unexpectedly and left unsaved work behind."),
          {{tr("Recover it"), recover}, {tr("Discard it"), [orphan] { orphan->claim(); }}});
}

void FileCommands::remember(const Recent& source) {
  if (source.path.empty() || isBuiltInSample(source)) return;
  rememberOpened(source);
  emit recentChanged();
}

QString FileCommands::startFolder() const {
  const std::vector<Recent> recent = recentlyOpened();
  return recent.empty() ? QDir::currentPath() : shown(recent.front().path.parent_path());
}

}  // namespace lbpw::ui
