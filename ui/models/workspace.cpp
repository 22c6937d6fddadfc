#include "ui/models/workspace.hpp"

#include <algorithm>

#include "core/base/lists.hpp"
#include "ui/figures/draw/colours.hpp"

namespace lbpw::ui {

namespace {

std::vector<DataSource> withDataset(std::vector<DataSource> all, const DataSource& source) {
  const auto known = std::ranges::find(all, source.path, &DataSource::path);
  (known == all.end() ? all.emplace_back() : *known) = source;
  return all;
}

}  // namespace

Workspace::Workspace() {
  pixelBudget.value_ = kDefaultPixelBudget;
  // A later run may get its number.
  connect(&runs, &RunList::removed, this, [this](int run) {
    styling.change([ending = figures::nameKey({}, run)](FigureStyling& all) {
      std::erase_if(all.names, [&](const auto& name) { return name.first.ends_with(ending); });
    });
    // A study goes with the last of its runs.
    studies.change([&](std::vector<Study>& all) {
      std::erase_if(all, [&](const Study& one) {
        const auto own = filtered(
            runs(), [&](const Run& kept) { return std::ranges::count(one.experiments, kept.result->experiment) > 0; });
        return own.size() == 1 && own.front().id == run;
      });
    });
  });
  for (const Part* part : storedParts()) {
    connect(part, &Part::changed, this, [this] {
      ++revision_;
      emit revised();
    });
  }
}

std::vector<Part*> Workspace::storedParts() {
  return {&datasets, &studies, &settings,      &runs,  &styling, &pixelBudget,
          &edited,   &study,   &accuracyStudy, &audit, &painting};
}

bool Workspace::holdsWork() const {
  const bool painted = !painting().strokes.empty() || (paintHistory.count() > 0 && painting().model.empty());
  return painted || !runs().empty() || !edited().empty() || study().found || accuracyStudy().found || audit() ||
         !settings().data.corrections.empty() || datasets().size() > 1;
}

bool Workspace::hasPixels(const StudiedPixels& pixels) const {
  return pixels.preprocessing == settings().preprocessing &&
         (!corpus() || pixels.fingerprint == corpus()->fingerprint());
}

void Workspace::setCorpus(std::optional<Corpus> read) {
  int place = cursor().sample;
  if (read && corpus()) {
    // Samples change their places when others are excluded or restored.
    const Sample& was = corpus()->dataset().samples[place];
    for (int index = 0; const Sample& now : read->dataset().samples) {
      if (now.path == was.path && now.region == was.region) place = index;
      ++index;
    }
  }
  cursor.value_ = {read && place >= 0 && place < read->size() ? place : 0};
  corpus.set(read ? std::make_shared<const Corpus>(std::move(*read)) : nullptr);
  emit cursor.changed();
}

std::vector<DataSource> Workspace::allDatasets() const { return withDataset(datasets(), settings().data); }

void Workspace::showDataset(const DataSource& source) {
  if (source == settings().data) return;
  datasets.set(withDataset(allDatasets(), source));
  // All of these belong to the samples that were open.
  fingerprint = 0;
  labelHistory.clear();
  audit.set(nullptr);
  setCorpus(std::nullopt);
  settings.change([&](Experiment& experiment) { experiment.data = source; });
}

void Workspace::removeDataset(const std::filesystem::path& path) {
  const auto others = filtered(allDatasets(), [&](const DataSource& one) { return one.path != path; });
  if (others.empty()) return;
  if (path == settings().data.path) showDataset(others.front());
  datasets.set(others);
}

void Workspace::correct(const QString& title, const std::function<void(Corrections&)>& change) {
  const Corrections before = settings().data.corrections;
  Corrections after = before;
  change(after);
  const auto becoming = [this](const Corrections& state) {
    return [this, state] { settings.change([&](Experiment& experiment) { experiment.data.corrections = state; }); };
  };
  if (after != before) pushEdit(labelHistory, title, becoming(after), becoming(before));
}

void Workspace::reset(Project project, std::optional<Corpus> read) {
  fingerprint = read ? read->fingerprint() : project.fingerprint;
  settings.value_ = std::move(project.settings);
  corpus.value_ = read ? std::make_shared<const Corpus>(std::move(*read)) : nullptr;
  cursor.value_ = {project.sample};
  datasets.value_ = std::move(project.datasets);
  studies.value_ = std::move(project.studies);
  styling.value_ = std::move(project.styling);
  pixelBudget.value_ = project.pixelBudget.value_or(pixelBudget());
  edited.value_ = std::move(project.edited);
  study.value_ = {std::move(project.study), project.studied};
  accuracyStudy.value_ = std::move(project.accuracyStudy);
  audit.value_ = project.audit ? std::make_shared<const LabelAudit>(std::move(*project.audit)) : nullptr;
  painting.value_ = std::move(project.painting);
  view = std::move(project.view);
  figures::setMethodOrder(project.methodOrder);
  runs.value_.clear();
  runs.removed_.clear();
  runs.lastId_ = 0;
  for (std::size_t index = 0; index < project.results.size(); ++index) {
    const int id = index < project.runNumbers.size() ? project.runNumbers[index] : runs.lastId_ + 1;
    runs.lastId_ = std::max(runs.lastId_, id);
    runs.value_.push_back({id, std::make_shared<const ExperimentResult>(std::move(project.results[index]))});
  }
  for (QUndoStack* history : histories.stacks()) history->clear();
  emit replaced();
  emit corpus.changed();
  emit cursor.changed();
  for (Part* part : storedParts()) emit part->changed();
}

std::function<Project()> Workspace::snapshot() const {
  Project light{.settings = settings(),
                .fingerprint = fingerprint,
                .edited = edited(),
                .study = study().found,
                .view = view,
                .studied = study().pixels,
                .styling = styling(),
                .methodOrder = figures::methodOrder(),
                .pixelBudget = pixelBudget(),
                .painting = painting(),
                .accuracyStudy = accuracyStudy(),
                .sample = cursor().sample};
  if (datasets().size() > 1) light.datasets = allDatasets();
  light.studies = studies();
  return [light = std::move(light), all = runs(), audited = audit()] {
    Project project = light;
    if (audited) project.audit = *audited;
    for (const Run& run : all) {
      project.results.push_back(*run.result);
      project.runNumbers.push_back(run.id);
    }
    return project;
  };
}

}  // namespace lbpw::ui
