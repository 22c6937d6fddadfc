#include "ui/controllers/workbench.hpp"

#include "ui/models/text.hpp"

namespace lbpw::ui {

Workbench::Workbench() {
  QObject::connect(&datasets, &DatasetOpener::opened, &projects, &ProjectKeeper::startAfresh);
  QObject::connect(&workspace, &Workspace::replaced, &thumbnails, &ThumbnailCache::clear);
}

void Workbench::begin(Project project) {
  workspace.reset(std::move(project));
  projects.startAfresh();
}

QString Workbench::workName() const {
  const Painting& painting = workspace.painting();
  if (!painting.model.empty()) return shown(painting.model.stem());
  if (painting.opened.empty()) return datasetName(workspace.settings().data);
  return shown((painting.opened.size() > 1 ? painting.opened.front().parent_path() : painting.opened.front()).stem());
}

std::function<void(const Job&)> Workbench::outputCheck(const std::vector<std::filesystem::path>& files,
                                                       OutputKind kind) const {
  std::vector<std::filesystem::path> inputs = viewed;
  inputs.push_back(projects.file());
  if (kind != OutputKind::Model) inputs.push_back(models.file());
  return [=, snapshot = workspace.snapshot(), corpus = workspace.corpus(), model = models.any(),
          answers = models.predictions()](const Job&) {
    Project project = snapshot();
    project.painting.model.clear();  // A model may be saved over itself.
    RunFiles run(Overwrite::Yes);
    protectInputs(project, run);
    if (corpus) run.reads(corpus->dataset());
    if (model) protectTrainingFiles(*model, run);
    for (const std::filesystem::path& input : inputs) run.reads(input);
    for (const Prediction& answer : answers->predictions) run.reads(answer.path);
    for (const SkippedFile& skipped : answers->skipped) run.reads(skipped.path);
    for (const std::filesystem::path& file : files) {
      run.writesInto(file.parent_path());
      run.writes(file, kind);
    }
  };
}

}  // namespace lbpw::ui
