#include "ui/controllers/dataset_opener.hpp"

#include <QStandardPaths>
#include <algorithm>
#include <utility>

#include "core/codecs/folder_walk.hpp"
#include "core/dataset/synthetic.hpp"
#include "core/evaluation/preset.hpp"
#include "core/tasks/pixel_samples.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

/// Projects and the recent list outlive the working directory.
std::filesystem::path anchored(const std::filesystem::path& path) {
  if (path.empty()) return path;
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

}  // namespace

std::filesystem::path BuiltInSample::folder() const {
  return pathOf(QStandardPaths::writableLocation(QStandardPaths::CacheLocation)) / folderName;
}

const std::vector<BuiltInSample>& builtInSamples() {
  static const std::vector<BuiltInSample> samples{
      {TaskKind::Classify, "imageSample", "Image sample", "Synthetic image sample", "synthetic-images"},
      {TaskKind::Classify, "videoSample", "Video sample", "Synthetic video sample", "synthetic-clips", MediaKind::Clip},
      {TaskKind::Classify, "volumeSample", "Volume sample", "Synthetic volumes", "synthetic-volumes", {}, false, true},
      {TaskKind::Segment, "segmentSample", "Mosaics", "Synthetic mosaics", "synthetic-mosaics"},
      {TaskKind::Segment, "particleSample", "Particles", "Synthetic particles", "synthetic-particles", {}, true},
      {TaskKind::Segment, "solidsSample", "Volume", "Synthetic rods and grains", "synthetic-solids", {}, false, true},
      {TaskKind::Regress, "regressSample", "Grain sizes", "Synthetic grains", "synthetic-grains"},
      {TaskKind::Inspect, "inspectSample", "Sample", "Synthetic fabric", "synthetic-fabric"}};
  return samples;
}

const BuiltInSample* builtInSampleAt(const std::filesystem::path& path) {
  const auto found = std::ranges::find(builtInSamples(), path, &BuiltInSample::folder);
  return found == builtInSamples().end() ? nullptr : &*found;
}

QString datasetName(const DataSource& source) {
  const BuiltInSample* sample = builtInSampleAt(source.path);
  return sample ? tr(sample->title) : shown(source.path.filename());
}

Corpus DatasetOpener::Request::read(bool generate, const Job& job) const {
  // A sample lives in a cache, which may have been emptied or hold another version's, so it is written anew.
  const BuiltInSample* sample = generate ? builtInSampleAt(data.path) : nullptr;
  const Job generating = job.part(0, 0.7, "Generating");
  if (sample && sample->solids)
    writeSolidsSample(sample->task, data.path, 1, generating);
  else if (sample && sample->task == TaskKind::Classify)
    writeSyntheticDataset(builtInSample(sample->kind), data.path, generating);
  else if (sample && sample->particles)
    writeParticleSample(data.path, 1, generating);
  else if (sample)
    writePixelSample(sample->task, data.path, 1, generating);
  const Job reading = job.part(sample ? 0.7 : 0, 1);
  const LoadOptions options{
      .preprocessing = preprocessing, .keepColour = labelsPixels(task), .pixelBudget = pixelBudget, .task = task};
  if (!labelsPixels(task)) return Corpus::load(data, options, reading);
  return Corpus::fromSamples(listPainting(data, task, {opened, added}, reading.quiet()), options, reading);
}

DatasetOpener::DatasetOpener(Workspace& workspace, JobQueue& jobs)
    : workspace_(workspace), opening_(jobs, Lane::Background), rereading_(jobs, Lane::Background) {
  connect(&opening_, &JobSlot::failed, this, [this](const QString& reason, bool cancelled) {
    if (!cancelled) emit openFailed(asked_.data, asked_.task, reason, adding_);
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
    readFor_ = workspace_.corpus() ? std::optional(wanted()) : std::nullopt;
  });
  for (const Part* part :
       std::initializer_list<Part*>{&workspace.settings, &workspace.painting, &workspace.pixelBudget})
    connect(part, &Part::changed, this, &DatasetOpener::followSettings);
}

bool DatasetOpener::busy(TaskKind task) const {
  return (opening_.busy() && asked_.task == task) || (rereading_.busy() && workspace_.task() == task);
}

void DatasetOpener::open(DataSource source, TaskKind task, std::vector<std::filesystem::path> images) {
  for (std::filesystem::path* path : {&source.path, &source.testPath, &source.labelMap}) *path = anchored(*path);
  if (labelsPixels(task) && hasMediaName(source.path)) images = {std::exchange(source, {}).path};
  std::ranges::transform(images, images.begin(), anchored);
  asked_ = {.data = source, .task = task, .opened = images, .pixelBudget = workspace_.pixelBudget()};
  adding_ = false;
  opening_.run(
      tr("Open %1").arg(datasetName(images.empty() ? source : DataSource{images.front()})),
      [asked = asked_](const Job& job) { return asked.read(true, job); },
      [this](const Corpus& corpus) {
        Project project{.settings = defaultExperiment(corpus.kind(), asked_.data, asked_.task),
                        .painting = {asked_.opened}};
        fitPainting(corpus, project.painting);
        workspace_.reset(std::move(project), corpus);
        emit opened();
      });
  emit busyChanged();
}

void DatasetOpener::add(DataSource source) {
  for (std::filesystem::path* path : {&source.path, &source.testPath, &source.labelMap}) *path = anchored(*path);
  opening_.run(
      tr("Add %1").arg(datasetName(source)),
      [source, task = workspace_.task()](const Job& job) { listDataset(source, task, job); },
      [this, source] { workspace_.showDataset(source); });
  asked_ = {.data = source, .task = workspace_.task()};
  adding_ = true;
  emit busyChanged();
}

void DatasetOpener::abandon() {
  opening_.cancel();
  emit busyChanged();
}

void DatasetOpener::reread() {
  readFor_.reset();
  followSettings();
}

DatasetOpener::Request DatasetOpener::wanted() const {
  const Painting& painting = workspace_.painting();
  return {workspace_.settings().data,
          workspace_.task(),
          workspace_.settings().preprocessing,
          painting.opened,
          painting.added,
          workspace_.pixelBudget()};
}

void DatasetOpener::followSettings() {
  const Request request = wanted();
  if (std::exchange(readFor_, request) == request) return;
  rereading_.cancel();
  if (request.data.path.empty() && request.opened.empty() && request.added.empty())
    return workspace_.setCorpus(std::nullopt);
  const bool first = !workspace_.corpus();
  // The user has asked for other samples, so what comes is no change that they need to hear of.
  if (!first) workspace_.fingerprint = 0;
  rereading_.run(
      tr("Read the samples"), [request, first](const Job& job) { return request.read(first, job); },
      [this](const Corpus& corpus) { take(corpus); });
  emit busyChanged();
}

void DatasetOpener::take(const Corpus& corpus) {
  const bool holdsResults = !workspace_.runs().empty() || workspace_.study().found;
  const bool differs = holdsResults && workspace_.fingerprint != 0 && workspace_.fingerprint != corpus.fingerprint();
  if (!differs) workspace_.fingerprint = corpus.fingerprint();
  std::vector<std::filesystem::path> astray;
  workspace_.painting.change([&](Painting& painting) { astray = fitPainting(corpus, painting); });
  workspace_.setCorpus(corpus);
  if (differs) emit datasetDiffers();
  if (!astray.empty()) emit strokesAstray(astray.front());
}

}  // namespace lbpw::ui
