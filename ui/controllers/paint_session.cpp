#include "ui/controllers/paint_session.hpp"

#include <algorithm>

#include "core/codecs/pixel_size_reader.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {

PaintSession::PaintSession(Workbench& bench, TaskKind task, QObject* parent)
    : QObject(parent), bench_(bench), task_(task), showing_(bench.jobs, Lane::Instant) {
  const Workspace& workspace = bench.workspace;
  connect(&workspace.corpus, &Part::changed, this, [this] {
    shown_ = {};
    // An image that was added is shown at once.
    const int known = std::exchange(known_, int(samples().size()));
    if (known > 0 && known_ > known) choose(known);
  });
  connect(&workspace, &Workspace::replaced, this, [this] {
    known_ = 0;
    display_ = {};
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
void PaintSession::addStroke(const Stroke& stroke) {
  if (shown_.image < 0 || !learns()) return;
  const std::filesystem::path image = samples()[shown_.image].path;
  if (stroke.label == kUnlabelled && painting().strokesOn(image).empty() && shown_.storedLabels.empty()) return;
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

void PaintSession::setDisplay(const Display& display) {
  display_ = display;
  shown_.picture.setDisplay(display);
  emit displayChanged();
}

void PaintSession::showChosen() {
  showing_.cancel();
  problem_ = data() ? qt(skippedNote(data()->dataset().skipped)).trimmed() : QString();
  if (!data()) return emit shownChanged();
  const auto read = [corpus = *data(), classes = Painting{.legend = painting().legend},
                     image = chosen()](const Job& job) {
    const bool test = corpus.dataset().samples[image].role == Role::Test;
    return Shown{image, ViewedPicture(corpus.media(image, corpus.whiteLevel(std::vector{image}), job).still()),
                 test ? cv::Mat() : storedLabels(corpus, classes, image),
                 readPixelSize(corpus.dataset().samples[image].path)};
  };
  showing_.run(tr("Showing an image"), read, [this](Shown shown) {
    shown_ = std::move(shown);
    shown_.picture.setDisplay(display_);
    emit shownChanged();
  });
}

}  // namespace lbpw::ui
