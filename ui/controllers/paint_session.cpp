#include "ui/controllers/paint_session.hpp"

#include <algorithm>
#include <set>

#include "core/analysis/orthogonal_cuts.hpp"
#include "core/base/lists.hpp"
#include "core/tasks/pixel_task.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

PaintSession::PaintSession(Workbench& bench, TaskKind task, QObject* parent)
    : QObject(parent),
      bench_(bench),
      task_(task),
      showing_(bench.jobs, Lane::Instant),
      turning_(bench.jobs, Lane::Instant) {
  const Workspace& workspace = bench.workspace;
  connect(&workspace.corpus, &Part::changed, this, [this] {
    shown_ = {};
    turning_.cancel();
    // An image that was added is shown at once.
    const int known = std::exchange(known_, int(samples().size()));
    if (known > 0 && known_ > known) choose(known);
  });
  connect(&workspace, &Workspace::replaced, this, [this] {
    known_ = 0;
    display_ = parseDisplay(bench_.workspace.viewState("display"));
  });
  for (const Part* part :
       std::initializer_list<const Part*>{&workspace.corpus, &workspace.settings, &workspace.painting})
    connect(part, &Part::changed, this, &PaintSession::noteTrainingData);
  connect(&workspace.cursor, &Part::changed, this, &PaintSession::showChosen);
  connect(&showing_, &JobSlot::failed, this, [this](const QString& reason) {
    problem_ = reason;
    emit shownChanged();
  });
}

const std::vector<Sample>& PaintSession::samples() const {
  static const std::vector<Sample> kNone;
  return data() ? data()->dataset().samples : kNone;
}

Experiment PaintSession::training() const {
  const Experiment& settings = bench_.workspace.settings();
  return {.data = settings.data,
          .preprocessing = settings.preprocessing,
          .methods = {settings.methods.empty() ? automaticMethod() : settings.methods.front()},
          .seed = settings.seed,
          .task = settings.task};
}

void PaintSession::noteTrainingData() {
  Experiment experiment = training();
  // A threshold is set without training again.
  if (auto* inspecting = std::get_if<InspectTask>(&experiment.task)) inspecting->falseAlarmRate = 0;
  const std::tuple now{bench_.workspace.corpus(), experiment, painting().strokes, painting().legend.size()};
  if (std::exchange(trainingData_, now) == now) return;
  ++revision_;
  emit trainingDataChanged();
}

void PaintSession::edit(const QString& title, const std::function<void(Painting&, Experiment&)>& change, int mergeId) {
  Workspace& workspace = bench_.workspace;
  Painting changed = painting();
  Experiment settings = workspace.settings();
  change(changed, settings);
  if (changed == painting() && settings == workspace.settings()) return;
  const auto becoming = [&workspace](const Painting& state, const Experiment& experiment) {
    return [&workspace, state, experiment] {
      workspace.painting.set(state);
      workspace.settings.change(
          [&](Experiment& now) { std::tie(now.methods, now.task) = std::tie(experiment.methods, experiment.task); });
    };
  };
  pushEdit(workspace.paintHistory, title, becoming(changed, settings), becoming(painting(), workspace.settings()),
           mergeId);
}

// It keeps only the stroke, where `edit` would keep the whole painting twice.
void PaintSession::addStroke(const Stroke& drawn) {
  if (shown_.image < 0 || !learns()) return;
  Stroke stroke = drawn;
  stroke.frame = shown_.frame;
  const std::filesystem::path image = samples()[shown_.image].path;
  const bool blank = strokesOnFrame(painting().strokesOn(image), stroke.frame).empty() && shown_.storedLabels.empty();
  if (stroke.label == kUnlabelled && blank) return;
  const auto add = [=, hash = data()->hash(shown_.image)](Painting& painting) {
    painting.strokes[image].push_back(stroke);
    painting.hashes[image] = hash;
  };
  const auto remove = [=](Painting& painting) {
    if (!painting.strokesOn(image).empty()) painting.strokes[image].pop_back();
    if (painting.strokesOn(image).empty()) painting.strokes.erase(image);
  };
  Watched<Painting>* part = &bench_.workspace.painting;
  pushEdit(
      bench_.workspace.paintHistory, stroke.label == kUnlabelled ? tr("Erase") : tr("Paint"),
      [=] { part->change(add); }, [=] { part->change(remove); });
}

bool PaintSession::isStoredClass(int label) const {
  ClassLegend legend = painting().legend;
  return data() && std::ranges::count(adoptClasses(data()->dataset().legend, legend), label) > 0;
}

void PaintSession::choose(int image) {
  if (image >= 0 && image < std::ssize(samples())) bench_.workspace.cursor.set({image});
}

void PaintSession::chooseFrame(int frame) {
  if (!data() || !shown_.stack || frame < 0 || frame >= shown_.stack->frames() || frame == frame_) return;
  frame_ = frame;
  const auto read = [corpus = *data(), classes = Painting{.legend = painting().legend}, before = shown_,
                     frame](const Job&) {
    Shown shown = before;
    shown.frame = frame;
    shown.picture = ViewedPicture(before.stack.value().frame(frame), before.picture);
    shown.storedLabels = before.storedFrames.empty() ? cv::Mat() : storedLabels(corpus, classes, before.image, frame);
    return shown;
  };
  turning_.run(tr("Showing a section"), read, [this](Shown shown) {
    shown_ = std::move(shown);
    shown_.picture.setDisplay(display_);
    emit frameChanged();
  });
}

void PaintSession::stepFrames(int steps) {
  const cv::Range frames = framesAround(shown_.geometry(), frame_);
  chooseFrame(std::clamp(frame_ + steps, frames.start, frames.end - 1));
}

std::vector<int> PaintSession::labelledFrames() const {
  if (shown_.image < 0) return {};
  std::set<int> frames(shown_.storedFrames.begin(), shown_.storedFrames.end());
  for (const Stroke& stroke : painting().strokesOn(samples()[shown_.image].path)) frames.insert(stroke.frame);
  return {frames.begin(), frames.end()};
}

void PaintSession::setDisplay(const Display& display) {
  display_ = display;
  bench_.workspace.view["display"] = displayText(display);
  shown_.picture.setDisplay(display);
  emit displayChanged();
}

void PaintSession::showChosen() {
  showing_.cancel();
  problem_ = data() ? qt(skippedNote(data()->dataset().skipped)).trimmed() : QString();
  if (!data()) return emit shownChanged();
  // A stack opens where it was last painted, or else where it has labels, or else in the middle.
  const std::vector<Stroke>& strokes = painting().strokesOn(samples()[chosen()].path);
  const auto read = [corpus = *data(), classes = Painting{.legend = painting().legend}, image = chosen(),
                     painted = strokes.empty() ? -1 : strokes.back().frame](const Job& job) {
    const Sample& sample = corpus.dataset().samples[image];
    const Volume volume = corpus.volume(image, corpus.whiteLevel(std::vector{image}), job);
    const SectionStore labels = sample.role == Role::Test ? SectionStore() : corpus.sectionLabels(image);
    Shown shown{.image = image,
                .frame = volume.geometry().sections / 2,
                .pixelSize = volume.geometry().spacing.inPlane(),
                .storedFrames = indicesWhere(labels.count(), [&](int frame) { return labels.has(frame); })};
    if (!shown.storedFrames.empty()) shown.frame = shown.storedFrames[shown.storedFrames.size() / 2];
    if (painted >= 0 && painted < volume.frames()) shown.frame = painted;
    if (volume.frames() > 1) shown.stack = volume;
    if (!shown.stack) shown.pixelSize = pixelSizeOf(sample, {});
    shown.picture = ViewedPicture(volume.frame(shown.frame),
                                  shown.stack ? ViewedPicture(rowsFromEverywhere(volume)) : ViewedPicture());
    if (!labels.empty()) shown.storedLabels = storedLabels(corpus, classes, image, shown.frame);
    return shown;
  };
  showing_.run(tr("Showing an image"), read, [this](Shown shown) {
    turning_.cancel();
    shown_ = std::move(shown);
    frame_ = shown_.frame;
    shown_.picture.setDisplay(display_);
    emit shownChanged();
  });
}

}  // namespace lbpw::ui
