#include "ui/controllers/dataset_opener.hpp"

#include <QStandardPaths>
#include <algorithm>

#include "core/dataset/synthetic.hpp"
#include "core/evaluation/preset.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

/// Projects and the recent list outlive the working directory.
std::filesystem::path anchored(const std::filesystem::path& path) {
  if (path.empty()) return path;
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

std::optional<MediaKind> sampleKindAt(const std::filesystem::path& path) {
  for (const MediaKind kind : {MediaKind::Image, MediaKind::Clip})
    if (path == sampleFolder(kind)) return kind;
  return std::nullopt;
}

/// The sample lives in a cache, which may have been emptied or hold another version's, so it is always written anew.
auto corpusReader(const DataSource& source, const LoadOptions& options, bool generate) {
  return [=, kind = generate ? sampleKindAt(source.path) : std::nullopt](const Job& job) {
    const double generating = kind ? 0.7 : 0;
    if (kind) writeSyntheticDataset(builtInSample(*kind), source.path, job.part(0, generating, "Generating"));
    return Corpus::load(source, options, job.part(generating, 1));
  };
}

}  // namespace

std::filesystem::path sampleFolder(MediaKind kind) {
  return pathOf(QStandardPaths::writableLocation(QStandardPaths::CacheLocation)) /
         (kind == MediaKind::Image ? "synthetic-images" : "synthetic-clips");
}

bool isBuiltInSample(const DataSource& source) { return sampleKindAt(source.path).has_value(); }

QString datasetName(const DataSource& source) {
  const std::optional<MediaKind> kind = sampleKindAt(source.path);
  if (!kind) return shown(source.path.filename());
  return kind == MediaKind::Image ? DatasetOpener::tr("Synthetic image sample")
                                  : DatasetOpener::tr("Synthetic video sample");
}

DatasetOpener::DatasetOpener(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), opening_(jobs, Lane::Background), rereading_(jobs, Lane::Background) {
  connect(&opening_, &JobSlot::failed, this, [this](const QString& reason, bool cancelled) {
    if (!cancelled) emit openFailed(asked_, reason);
  });
  connect(&rereading_, &JobSlot::failed, this, [this](const QString& reason) {
    // Pixels that were prepared in another way would mislead every view.
    workspace_.setCorpus(std::nullopt);
    emit rereadFailed(reason);
  });
  for (const JobSlot* slot : {&opening_, &rereading_})
    connect(slot, &JobSlot::ended, this, &DatasetOpener::busyChanged);
  connect(&workspace_, &Workspace::replaced, this, [this] {
    rereading_.cancel();
    readFor_.reset();
    if (workspace_.corpus()) readFor_ = {workspace_.settings().data, workspace_.corpus()->options().preprocessing};
  });
  connect(&workspace_, &Workspace::settingsChanged, this, &DatasetOpener::followSettings);
  connect(&workspace_, &Workspace::pixelBudgetChanged, this, &DatasetOpener::reread);
}

void DatasetOpener::open(DataSource source) {
  for (std::filesystem::path* path : {&source.path, &source.testPath, &source.labelMap}) *path = anchored(*path);
  asked_ = source;
  opening_.run(tr("Open %1").arg(datasetName(source)),
               corpusReader(source, {.pixelBudget = workspace_.pixelBudget()}, true),
               [this, source](const Corpus& corpus) {
                 workspace_.reset({.settings = defaultExperiment(corpus.kind(), source)}, corpus);
                 emit opened();
               });
  emit busyChanged();
}

void DatasetOpener::abandon() {
  opening_.cancel();
  emit busyChanged();
}

void DatasetOpener::relocateTo(const std::filesystem::path& path) {
  Project project = workspace_.snapshot()();
  relocate(project, anchored(path));
  workspace_.reset(std::move(project));
}

void DatasetOpener::reread() {
  readFor_.reset();
  followSettings();
}

void DatasetOpener::takeCorpus(const Corpus& corpus) {
  // Samples change their places when others are excluded or restored.
  const std::vector<Sample>& samples = corpus.dataset().samples;
  auto current = samples.end();
  if (const Corpus* before = workspace_.corpus()) {
    const Sample& was = before->dataset().samples[workspace_.sample()];
    current = std::ranges::find_if(samples,
                                   [&](const Sample& now) { return now.path == was.path && now.region == was.region; });
  }
  workspace_.setCorpus(corpus);
  if (current != samples.end()) workspace_.setSample(int(current - samples.begin()));
}

void DatasetOpener::followSettings() {
  const Experiment& settings = workspace_.settings();
  const std::pair wanted{settings.data, settings.preprocessing};
  if (settings.data.path.empty() || readFor_ == wanted) return;
  readFor_ = wanted;
  const bool first = workspace_.corpus() == nullptr;
  rereading_.run(
      tr("Read %1").arg(datasetName(settings.data)),
      corpusReader(settings.data, {.preprocessing = settings.preprocessing, .pixelBudget = workspace_.pixelBudget()},
                   first),
      [this, first](const Corpus& corpus) {
        takeCorpus(corpus);
        if (first && corpus.fingerprint() != workspace_.fingerprint()) emit datasetDiffers();
      });
  emit busyChanged();
}

}  // namespace lbpw::ui
