#include "core/store/project_file.hpp"

#include <algorithm>

#include "core/base/json_fields.hpp"
#include "core/dataset/run_files.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/store/container.hpp"
#include "core/store/result_json.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

using PathVisitor = std::function<void(fs::path&)>;

/// The paths that the user gave: datasets, test sets and label maps.
void forEachSourcePath(Project& project, const PathVisitor& visit) {
  const auto visitSource = [&](DataSource& data) {
    for (fs::path* path : {&data.path, &data.testPath, &data.labelMap}) {
      if (!path->empty()) visit(*path);
    }
  };
  visitSource(project.settings.data);
  for (ExperimentResult& result : project.results) visitSource(result.experiment.data);
}

void forEachProjectPath(Project& project, const PathVisitor& visit) {
  forEachSourcePath(project, visit);
  for (ExperimentResult& result : project.results) {
    std::ranges::for_each(result.dataset.samples, visit, &Sample::path);
    std::ranges::for_each(result.dataset.skipped, visit, &SkippedFile::path);
  }
  if (project.study) std::ranges::for_each(project.study->skipped, visit, &SkippedFile::path);
}

bool isPresent(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

fs::path tidied(const fs::path& path) {
  const fs::path normal = (path.empty() ? path : fs::absolute(path)).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

/// What lay inside `from` now lies inside `to`. What lay beside it, as a manifest's images do, follows if it is found.
void followMove(Project& project, const fs::path& from, const fs::path& to) {
  const fs::path oldPlace = tidied(from);
  const fs::path newPlace = tidied(to);
  if (oldPlace == newPlace) return;
  forEachProjectPath(project, [&](fs::path& path) {
    const fs::path relative = tidied(path).lexically_relative(oldPlace);
    if (relative.empty()) return;
    const fs::path moved = tidied(newPlace / relative);
    if (*relative.begin() != ".." || isPresent(moved)) path = moved;
  });
}

/// `places` has each source's path from the project's folder, under its absolute path.
void followProject(Project& project, const std::map<std::string, std::string>& places, const fs::path& folder) {
  for (const auto& [absolute, relative] : places) {
    bool stillThere = false;  // An earlier move may have taken it along.
    forEachSourcePath(project, [&, place = absolute](fs::path& path) { stillThere = stillThere || path == place; });
    // A folder around the project is found wherever the project goes, so finding it proves nothing.
    const bool surroundsProject = relative.find_first_not_of("./") == std::string::npos;
    const fs::path nearby = tidied(folder / relative);
    if (stillThere && isPresent(nearby) && !(surroundsProject && isPresent(absolute))) {
      followMove(project, absolute, nearby);
    }
  }
}

/// Each file twice: absolute, and from the project's folder.
nlohmann::json storedWork(const TaskWork& work, const fs::path& folder) {
  nlohmann::json files = nlohmann::json::array();
  for (const fs::path& file : work.files) {
    files.push_back({{"path", tidied(file).string()}, {"place", tidied(file).lexically_relative(folder).string()}});
  }
  return {{"files", files}, {"state", work.state}};
}

TaskWork loadedWork(const nlohmann::json& stored, const fs::path& folder) {
  TaskWork work{.state = stored.at("state")};
  for (const nlohmann::json& file : stored.at("files")) {
    const fs::path nearby = tidied(folder / file.at("place").get<std::string>());
    work.files.push_back(isPresent(nearby) ? nearby : fs::path(file.at("path").get<std::string>()));
  }
  return work;
}

nlohmann::json storedStyling(const FigureStyling& styling) {
  nlohmann::json shapes = nlohmann::json::object();
  for (const auto& [kind, shape] : styling.shapes) {
    nlohmann::json& stored = shapes[kind] = {{"hidden", shape.hidden}, {"order", shape.order}};
    putOptional(stored, "least_key", shape.keys.low);
    putOptional(stored, "most_key", shape.keys.high);
    putOptional(stored, "least_value", shape.values.low);
    putOptional(stored, "most_value", shape.values.high);
  }
  return {{"font", styling.font}, {"names", styling.names}, {"shapes", shapes}};
}

FigureStyling loadedStyling(const nlohmann::json& stored) {
  FigureStyling styling{.font = stored.at("font"), .names = stored.at("names")};
  for (const auto& [kind, shape] : stored.at("shapes").items()) {
    styling.shapes[kind] = {shape.at("hidden"),
                            shape.at("order"),
                            {getOptional<double>(shape, "least_key"), getOptional<double>(shape, "most_key")},
                            {getOptional<double>(shape, "least_value"), getOptional<double>(shape, "most_value")}};
  }
  return styling;
}

}  // namespace

void protectInputs(const Project& project, RunFiles& run) {
  protectInputs(project.settings, run);
  for (const fs::path& file : project.work.files) run.reads(file);
  for (const ExperimentResult& result : project.results) run.reads(result.experiment.data).reads(result.dataset);
}

void saveProject(const Project& project, const fs::path& file, Overwrite overwrite) {
  RunFiles run(overwrite);
  protectInputs(project, run);
  run.writes(file, OutputKind::Project);
  Project stored = project;
  forEachProjectPath(stored, [](fs::path& path) { path = path.empty() ? path : fs::absolute(path); });
  std::map<std::string, std::string> places;
  const fs::path folder = tidied(file).parent_path();
  forEachSourcePath(stored, [&](fs::path& path) { places[path] = tidied(path).lexically_relative(folder); });

  nlohmann::json document = {{"settings", stored.settings},       {"places", places},
                             {"fingerprint", stored.fingerprint}, {"results", stored.results},
                             {"edited", nlohmann::json::array()}, {"view", stored.view}};
  for (const auto& [name, set, note] : stored.edited) {
    document["edited"].push_back({{"name", name}, {"set", set}, {"note", note}});
  }
  document["styling"] = storedStyling(stored.styling);
  document["method_order"] = stored.methodOrder;
  document["task"] = stored.task;
  document["work"] = storedWork(stored.work, folder);
  putOptional(document, "pixel_budget", stored.pixelBudget);
  if (stored.studied) document["studied"] = preprocessingToJson(*stored.studied);
  putOptional(document, "study", stored.study);
  writeContainer(kProjectContainer, std::move(document), file);
}

Project loadProject(const fs::path& file) {
  Project project;
  readContainer(kProjectContainer, file, [&](const nlohmann::json& document, std::uint32_t /*version*/) {
    project = {.settings = document.at("settings").get<Experiment>(),
               .fingerprint = document.at("fingerprint"),
               .results = document.at("results"),
               .study = getOptional<InformationStudy>(document, "study"),
               .view = document.at("view"),
               .methodOrder = document.value("method_order", std::vector<std::string>()),
               .pixelBudget = getOptional<std::size_t>(document, "pixel_budget"),
               .task = document.value("task", std::string(kClassifyTask))};
    if (document.contains("studied")) project.studied = preprocessingFromJson(document.at("studied"));
    if (document.contains("styling")) project.styling = loadedStyling(document.at("styling"));
    if (document.contains("work")) project.work = loadedWork(document.at("work"), tidied(file).parent_path());
    for (const nlohmann::json& edited : document.at("edited")) {
      project.edited.push_back({edited.at("name"), edited.at("set").get<StructureSet>(), edited.value("note", "")});
    }
    followProject(project, document.at("places"), tidied(file).parent_path());
  });
  return project;
}

void relocate(Project& project, const fs::path& dataPath) {
  followMove(project, project.settings.data.path, dataPath);
  project.settings.data.path = tidied(dataPath);
}

}  // namespace lbpw
