#include "core/store/project_file.hpp"

#include <fstream>

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/store/container.hpp"
#include "core/store/result_json.hpp"
#include "core/tasks/settings_json.hpp"
#include "core/tasks/task.hpp"
#include "version.inc"

namespace lbpw {
namespace {

using PathVisitor = std::function<void(fs::path&)>;

void visitGiven(fs::path& path, const PathVisitor& visit) {
  if (!path.empty()) visit(path);
}

void forEachSourcePath(DataSource& data, const PathVisitor& visit) {
  for (fs::path* path : {&data.path, &data.testPath, &data.labelMap}) visitGiven(*path, visit);
}

void forEachSourcePath(Experiment& settings, const PathVisitor& visit) {
  forEachSourcePath(settings.data, visit);
  forEachSettingFile(settings, visit);
}

/// The paths that the user gave: datasets, test sets, label maps, region masks, networks, loose images and a model.
void forEachSourcePath(Project& project, const PathVisitor& visit) {
  forEachSourcePath(project.settings, visit);
  for (ExperimentResult& result : project.results) forEachSourcePath(result.experiment, visit);
  for (DataSource& data : project.datasets) forEachSourcePath(data, visit);
  for (Study& study : project.studies) {
    for (Experiment& experiment : study.experiments) forEachSourcePath(experiment, visit);
  }
  std::ranges::for_each(project.painting.opened, visit);
  std::ranges::for_each(project.painting.added, visit);
  visitGiven(project.painting.model, visit);
}

void forEachProjectPath(Project& project, const PathVisitor& visit) {
  forEachSourcePath(project, visit);
  for (ExperimentResult& result : project.results) {
    std::ranges::for_each(result.dataset.samples, visit, &Sample::path);
    std::ranges::for_each(result.dataset.skipped, visit, &SkippedFile::path);
  }
  if (project.study) std::ranges::for_each(project.study->skipped, visit, &SkippedFile::path);
  for (Suspect& suspect : project.audit ? std::span(project.audit->suspects) : std::span<Suspect>()) {
    visit(suspect.sample.path);
    std::ranges::for_each(suspect.nearest, visit, &NearSample::path);
  }
  project.painting.moveImages(visit);
}

bool isPresent(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

fs::path tidied(const fs::path& path) {
  const fs::path normal = (path.empty() ? path : fs::absolute(path)).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

/// A file's size and a stretch from its middle: enough to tell a copy from another file of the same name.
std::string glimpseOf(const fs::path& file) {
  std::error_code unreadable;
  const std::uintmax_t size = fs::file_size(file, unreadable);
  std::string bytes(4096, '\0');
  std::ifstream(file, std::ios::binary).seekg(std::streamoff(size / 2)).read(bytes.data(), std::ssize(bytes));
  return std::to_string(size) + bytes;
}

/// Whether `found` is there, and is `original` or a copy of it as far as that is still there to tell.
bool mayStandIn(const fs::path& found, const fs::path& original) {
  std::error_code unreadable;
  if (!isPresent(found) || !isPresent(original)) return isPresent(found);
  if (!fs::is_directory(original, unreadable)) return glimpseOf(found) == glimpseOf(original);
  constexpr int kMostCompared = 9;
  int compared = 0;
  int same = 0;
  for (fs::recursive_directory_iterator at(original, fs::directory_options::follow_directory_symlink, unreadable), end;
       at != end && compared < kMostCompared; at.increment(unreadable)) {
    if (!hasMediaName(at->path())) continue;
    ++compared;
    same += int(glimpseOf(found / at->path().lexically_relative(original)) == glimpseOf(at->path()));
  }
  return 2 * same >= compared;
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
    if (*relative.begin() != ".." || mayStandIn(moved, path)) path = moved;
  });
}

/// `places` has each source's path from the project's folder, under its absolute path.
void followProject(Project& project, const std::map<std::string, std::string>& places, const fs::path& folder) {
  for (const auto& [absolute, relative] : places) {
    bool stillThere = false;  // An earlier move may have taken it along.
    forEachSourcePath(project, [&, place = absolute](fs::path& path) { stillThere = stillThere || path == place; });
    const fs::path nearby = tidied(folder / relative);
    if (stillThere && mayStandIn(nearby, absolute)) followMove(project, absolute, nearby);
  }
}

nlohmann::json storedPainting(const Painting& painting) {
  nlohmann::json stored = {{"legend", painting.legend},
                           {"opened", painting.opened},
                           {"added", painting.added},
                           {"model", painting.model},
                           {"painted", nlohmann::json::array()}};
  for (const auto& [image, own] : painting.strokes) {
    stored["painted"].push_back({{"image", image}, {"strokes", own}});
    if (painting.hashes.contains(image)) stored["painted"].back()["hash"] = painting.hashes.at(image);
  }
  putOptional(stored, "threshold", painting.threshold);
  if (const auto& size = painting.pixelSize)
    stored["pixel_size"] = {{"x", size->x}, {"y", size->y}, {"unit", size->unit}};
  stored.update({{"least_area", painting.objects.leastArea.text()},
                 {"fill_holes", painting.objects.fillHoles},
                 {"split", painting.objects.split}});
  return stored;
}

using StoredFile = std::function<fs::path(const nlohmann::json&)>;

Painting loadedPainting(const nlohmann::json& stored, const StoredFile& file) {
  Painting painting{.legend = stored.at("legend"), .threshold = getOptional<double>(stored, "threshold")};
  std::ranges::transform(stored.at("opened"), std::back_inserter(painting.opened), file);
  std::ranges::transform(stored.at("added"), std::back_inserter(painting.added), file);
  if (const auto size = stored.find("pixel_size"); size != stored.end())
    painting.pixelSize = pixelSizeIn(size->at("x"), size->at("y"), size->at("unit").get<std::string>());
  painting.objects = {parseArea(stored.value("least_area", "0")), stored.value("fill_holes", false),
                      stored.value("split", false)};
  if (stored.contains("model")) painting.model = file(stored["model"]);
  for (const nlohmann::json& entry : stored.at("painted")) {
    const fs::path image = file(entry.at("image"));
    for (const Stroke& stroke : entry.at("strokes").get_to(painting.strokes[image]))
      requireConsistent(stroke.label == kUnlabelled || stroke.label < painting.legend.size());
    if (entry.contains("hash")) painting.hashes[image] = entry["hash"];
  }
  return painting;
}

/// Format 2 has a painting and its settings as text, which names each file by its place in a list.
void loadWorkOfFormat2(const nlohmann::json& work, TaskKind task, Project& project,
                       std::map<std::string, std::string>& places) {
  const StoredFile file = [&](const nlohmann::json& place) {
    const nlohmann::json& entry = work.at("files").at(place.get<std::size_t>());
    return places.emplace(entry.at("path"), entry.at("place")).first->first;
  };
  const auto state = nlohmann::json::parse(work.at("state").get<std::string>());
  project.painting = loadedPainting(state, file);
  project.settings = {.methods = {MethodSpec::parse(state.at("method").get<std::string>())},
                      .task = defaultSettingsOf(task)};
  if (task == TaskKind::Inspect)
    project.settings.task =
        InspectTask{state.at("false_alarm_rate"), {state.contains("region") ? file(state["region"]) : ""}};
  std::vector<fs::path>& opened = project.painting.opened;
  if (opened.size() == 1 && !hasMediaName(opened.front()))
    project.settings.data.path = std::exchange(opened, {}).front();
}

nlohmann::json storedPixels(const StudiedPixels& pixels) {
  nlohmann::json stored = preprocessingToJson(pixels.preprocessing);
  stored["fingerprint"] = pixels.fingerprint;
  return stored;
}

StudiedPixels loadedPixels(const nlohmann::json& document, const char* key) {
  const nlohmann::json stored = document.value(key, document.at("settings").at("preprocessing"));
  return {preprocessingFromJson(stored), stored.value("fingerprint", document.at("fingerprint"))};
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
  for (const DataSource& data : project.datasets) run.reads(data);
  run.reads(project.painting.model);
  for (const auto* images : {&project.painting.opened, &project.painting.added}) {
    for (const fs::path& image : *images) run.reads(image);
  }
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
  forEachSourcePath(stored,
                    [&](fs::path& path) { places[path.string()] = tidied(path).lexically_relative(folder).string(); });

  nlohmann::json document = {{"settings", stored.settings},       {"places", places},
                             {"fingerprint", stored.fingerprint}, {"results", stored.results},
                             {"edited", nlohmann::json::array()}, {"view", stored.view}};
  for (const auto& [name, set, note] : stored.edited) {
    document["edited"].push_back({{"name", name}, {"set", set}, {"note", note}});
  }
  document["styling"] = storedStyling(stored.styling);
  document["method_order"] = stored.methodOrder;
  document.update({{"painting", storedPainting(stored.painting)},
                   {"run_numbers", stored.runNumbers},
                   {"sample", stored.sample},
                   {"studied", storedPixels(stored.studied)},
                   {"accuracy_studied", storedPixels(stored.accuracyStudy.pixels)}});
  document["datasets"] = stored.datasets;
  document["studies"] = mapped(stored.studies, &Study::experiments);
  putOptional(document, "pixel_budget", stored.pixelBudget);
  putOptional(document, "accuracy_study", stored.accuracyStudy.found);
  putOptional(document, "audit", stored.audit);
  putOptional(document, "study", stored.study);
  document["program"] = kProgramVersion;
  writeContainer(kProjectContainer, std::move(document), file);
}

Project loadProject(const fs::path& file) {
  Project project;
  readContainer(kProjectContainer, file, [&](const nlohmann::json& document, std::uint32_t version) {
    project = {.settings = document.at("settings").get<Experiment>(),
               .fingerprint = document.at("fingerprint"),
               .results = document.at("results"),
               .study = getOptional<InformationStudy>(document, "study"),
               .view = document.at("view"),
               .studied = loadedPixels(document, "studied"),
               .methodOrder = document.value("method_order", std::vector<std::string>()),
               .pixelBudget = getOptional<std::size_t>(document, "pixel_budget"),
               .accuracyStudy = {getOptional<AccuracyStudy>(document, "accuracy_study"),
                                 loadedPixels(document, "accuracy_studied")},
               .audit = getOptional<LabelAudit>(document, "audit"),
               .runNumbers = document.value("run_numbers", std::vector<int>()),
               .sample = document.value("sample", 0),
               .datasets = document.value("datasets", std::vector<DataSource>())};
    for (const nlohmann::json& experiments : document.value("studies", nlohmann::json::array())) {
      requireConsistent(
          !project.studies.emplace_back(Study{experiments.get<std::vector<Experiment>>()}).experiments.empty());
      for (const Experiment& experiment : project.studies.back().experiments)
        requireConsistent(experiment.taskKind() == project.settings.taskKind());
    }
    // Before format 3 it is that of the first run's samples, which the user may have corrected since.
    if (version < 3 && !project.results.empty() && project.results.front().experiment.data != project.settings.data)
      project.fingerprint = 0;
    std::map<std::string, std::string> places = document.at("places");
    if (document.contains("styling")) project.styling = loadedStyling(document.at("styling"));
    if (document.contains("painting"))
      project.painting =
          loadedPainting(document["painting"], [](const nlohmann::json& path) { return path.get<std::string>(); });
    if (const TaskKind task = parseTask(document.value("task", "classify")); task != TaskKind::Classify)
      loadWorkOfFormat2(document.at("work"), task, project, places);
    if (const auto* inspecting = std::get_if<InspectTask>(&project.settings.task))
      validateFalseAlarmRate(inspecting->falseAlarmRate);
    for (const ExperimentResult& result : project.results)
      requireConsistent(result.experiment.taskKind() == project.settings.taskKind());
    for (const nlohmann::json& edited : document.at("edited")) {
      project.edited.push_back({edited.at("name"), edited.at("set").get<StructureSet>(), edited.value("note", "")});
    }
    followProject(project, places, tidied(file).parent_path());
  });
  return project;
}

Experiment withAbsolutePaths(const Experiment& experiment) {
  Experiment absolute = experiment;
  forEachSourcePath(absolute, [](fs::path& path) { path = tidied(path); });
  return absolute;
}

void relocate(Project& project, const fs::path& from, const fs::path& to) {
  followMove(project, from, to);
  // A painted image that has left its dataset is still wanted.
  Painting& painting = project.painting;
  if (painting.strokes.contains(tidied(to)) && std::ranges::count(painting.opened, tidied(to)) == 0)
    painting.added.push_back(tidied(to));
  painting.hashes.erase(tidied(to));
}

}  // namespace lbpw
