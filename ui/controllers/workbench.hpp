#pragma once

#include "ui/controllers/dataset_opener.hpp"
#include "ui/controllers/experiment_launcher.hpp"
#include "ui/controllers/project_keeper.hpp"
#include "ui/controllers/structure_explorer.hpp"
#include "ui/controllers/thumbnail_cache.hpp"

namespace lbpw::ui {

/// All of the window that is not a widget. It must outlive the views.
struct Workbench {
  Workspace workspace;
  JobQueue jobs;
  ThumbnailCache thumbnails{jobs};
  DatasetOpener datasets{workspace, jobs};
  ProjectKeeper projects{workspace, jobs};
  ExperimentLauncher launcher{workspace, jobs};
  StructureEditor editor{workspace};
  StructureExplorer explorer{workspace, jobs, editor};

  Workbench() {
    QObject::connect(&datasets, &DatasetOpener::opened, &projects, &ProjectKeeper::startAfresh);
    QObject::connect(&workspace, &Workspace::replaced, &thumbnails, &ThumbnailCache::clear);
  }

  /// Replaces all work by the beginning of `task`, which has nothing to lose yet.
  void begin(std::string task, TaskWork work = {}) {
    workspace.reset({.task = std::move(task), .work = std::move(work)});
    projects.startAfresh();
  }
};

}  // namespace lbpw::ui
