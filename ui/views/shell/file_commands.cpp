#include "ui/views/shell/file_commands.hpp"

#include <QFileDialog>
#include <QMessageBox>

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
  connect(&bench.datasets, &DatasetOpener::opened, this, [this] { remember(bench_.workspace.settings().data); });
  for (const auto done : {&ProjectKeeper::opened, &ProjectKeeper::saved})
    connect(&bench.projects, done, this, [this] { remember({bench_.projects.file()}); });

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

void FileCommands::open(const DataSource& source) {
  if (endsIn(source.path, kModelExtension)) return emit modelChosen(source.path);
  whenWorkIsSafe([this, source] {
    bench_.datasets.abandon();
    bench_.projects.abandon();
    endsIn(source.path, kProjectExtension) ? bench_.projects.open(source.path) : bench_.datasets.open(source);
  });
}

void FileCommands::chooseFolder() {
  const QString folder =
      QFileDialog::getExistingDirectory(window_, tr("Open a folder with one folder for each class"), startFolder());
  if (!folder.isEmpty()) open({pathOf(folder)});
}

void FileCommands::chooseFile() {
  const QString file =
      QFileDialog::getOpenFileName(window_, tr("Open a project, a model or a list of samples"), startFolder(),
                                   tr("Projects, models and lists (*.lbpw *.lbpm *.csv);;All files (*)"));
  if (!file.isEmpty()) open({pathOf(file)});
}

void FileCommands::chooseLabelOptions(const DataSource& start) {
  SourceDialog dialog(start, bench_.jobs, window_);
  if (dialog.exec() == QDialog::Accepted) open(dialog.source());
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
  const std::filesystem::path& named =
      bench_.projects.file().empty() ? bench_.workspace.settings().data.path : bench_.projects.file();
  dialog.selectFile(shown(named.stem().concat(kProjectExtension)));
  if (dialog.exec() == QDialog::Accepted) bench_.projects.save(pathOf(dialog.selectedFiles().front()), then);
}

void FileCommands::whenWorkIsSafe(const std::function<void()>& proceed) {
  if (!bench_.projects.hasUnsavedWork()) return proceed();
  QMessageBox question(QMessageBox::NoIcon, tr("Unsaved work"), tr("Save this work as a project first?"),
                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
  question.setInformativeText(tr("A project keeps the settings, edited structures and results."));
  question.button(QMessageBox::Discard)->setText(tr("Discard"));
  const int answer = question.exec();
  if (answer == QMessageBox::Save) save(proceed);
  if (answer == QMessageBox::Discard) proceed();
}

void FileCommands::offerRecovery(MessageBar& bar) {
  const std::shared_ptr<RecoveryFile> orphan = RecoveryFile::findOrphan();
  if (!orphan) return;
  const auto recover = [this, orphan] {
    whenWorkIsSafe([this, orphan] {
      bench_.datasets.abandon();
      bench_.projects.recover(orphan);
    });
  };
  bar.say(tr("The workbench closed unexpectedly and left unsaved work behind."),
          {{tr("Recover it"), recover}, {tr("Discard it"), [orphan] { orphan->claim(); }}});
}

void FileCommands::remember(const DataSource& source) {
  if (source.path.empty() || isBuiltInSample(source)) return;
  rememberOpened(source);
  emit recentChanged();
}

QString FileCommands::startFolder() const {
  const std::vector<DataSource> recent = recentlyOpened();
  return recent.empty() ? QDir::currentPath() : shown(recent.front().path.parent_path());
}

}  // namespace lbpw::ui
