#include "core/store/project_file.hpp"

#include <algorithm>

#include "core/base/json_fields.hpp"
#include "core/descriptor/learned_summary_json.hpp"
#include "core/model/settings_json.hpp"
#include "core/store/container.hpp"
#include "core/store/result_json.hpp"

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

}  // namespace

void saveProject(const Project& project, const fs::path& file) {
  refuseToOverwriteInput(file, project.settings.data, {});
  for (const ExperimentResult& result : project.results) {
    refuseToOverwriteInput(file, result.experiment.data, result.dataset);
  }

  Project stored = project;
  forEachProjectPath(stored, [](fs::path& path) { path = path.empty() ? path : fs::absolute(path); });
  std::map<std::string, std::string> places;
  const fs::path folder = tidied(file).parent_path();
  forEachSourcePath(stored, [&](fs::path& path) { places[path] = tidied(path).lexically_relative(folder); });

  nlohmann::json document = {{"settings", stored.settings},       {"places", places},
                             {"fingerprint", stored.fingerprint}, {"results", stored.results},
                             {"edited", nlohmann::json::array()}, {"view", stored.view}};
  for (const auto& [name, set] : stored.edited) document["edited"].push_back({{"name", name}, {"set", set}});
  putOptional(document, "study", stored.study);
  writeContainer(kProjectContainer, std::move(document), file);
}

Project loadProject(const fs::path& file) {
  Project project;
  readContainer(kProjectContainer, file, [&](const nlohmann::json& document) {
    project = {.settings = document.at("settings").get<Experiment>(),
               .fingerprint = document.at("fingerprint"),
               .results = document.at("results"),
               .study = getOptional<InformationStudy>(document, "study"),
               .view = document.at("view")};
    for (const nlohmann::json& edited : document.at("edited")) {
      project.edited.push_back({edited.at("name"), edited.at("set").get<StructureSet>()});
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
