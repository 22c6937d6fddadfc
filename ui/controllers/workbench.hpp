#pragma once

#include "ui/controllers/dataset_opener.hpp"
#include "ui/controllers/experiment_launcher.hpp"
#include "ui/controllers/model_keeper.hpp"
#include "ui/controllers/project_keeper.hpp"
#include "ui/controllers/structure_explorer.hpp"
#include "ui/controllers/thumbnail_cache.hpp"

namespace lbpw::ui {

/// All of the window that is not a widget: the data, runs and models of every task. It must outlive the views.
struct Workbench {
  Workspace workspace;
  JobQueue jobs;
  ThumbnailCache thumbnails{jobs};
  DatasetOpener datasets{workspace, jobs};
  ProjectKeeper projects{workspace, jobs};
  ExperimentLauncher launcher{workspace, jobs};
  ModelKeeper models{workspace, jobs};
  StructureEditor editor{workspace};
  StructureExplorer explorer{workspace, jobs, editor};
  /// Files that a view has read beside the work's own.
  std::vector<std::filesystem::path> viewed;

  Workbench();

  /// Replaces all work by a beginning that has nothing to lose yet.
  void begin(Project project = {});
  /// For the window's title, and the first name of a project or a model.
  QString workName() const;
  /// Work that throws unless `files` can be written without harm to anything that is being read now. The user has
  /// agreed to replace them.
  std::function<void(const Job&)> outputCheck(const std::vector<std::filesystem::path>& files, OutputKind kind) const;
};

}  // namespace lbpw::ui
