#include "ui/controllers/live_inspector.hpp"

#include "core/tasks/pixel_task.hpp"
#include "core/tasks/task.hpp"

namespace lbpw::ui {

LiveInspector::LiveInspector(PaintSession& session)
    : session_(session),
      models_(session.bench().models),
      scores_(session.bench().jobs, Lane::Background),
      inspection_(session.bench().jobs, Lane::Instant) {
  setParent(&session);
  connect(&models_, &Part::changed, this, &Part::changed);
  connect(&session, &PaintSession::trainingDataChanged, this, &Part::changed);
  connect(&scores_, &JobSlot::ended, this, &Part::changed);
  connect(&inspection_, &JobSlot::ended, this, &Part::changed);
}

void LiveInspector::train() {
  if (!session_.data() || !session_.learns()) return;
  // What was marked good must pass at the threshold in use.
  Experiment experiment = session_.training();
  std::get<InspectTask>(experiment.task).threshold = session_.painting().threshold;
  const auto learn = [data = *session_.data(), painting = session_.painting(), experiment](const Job& job) {
    return trainModel(experiment, paintedCorpus(data, painting), job);
  };
  models_.train(QObject::tr("Learning the good surface"), learn,
                [this, painting = session_.painting(), revision = session_.revision()] {
                  learned_ = painting;
                  learnedAt_ = revision;
                });
}

const LiveInspector::Scores* LiveInspector::scores() {
  if (!model() || !session_.data()) return nullptr;
  const auto score = [model = models_.any(), data = *session_.data(),
                      painting = session_.learns() ? learned_ : Painting()](const Job& job) {
    const Corpus painted = paintedCorpus(data, painting);
    std::vector<int> known;
    Dataset unknown;
    for (int image = 0; image < painted.size(); ++image) {
      const Sample& sample = painted.dataset().samples[image];
      if (sample.role == Role::Test) sample.label >= 0 ? known.push_back(image) : unknown.samples.push_back(sample);
    }
    Scores found{
        {.experiment = experimentOf(*model), .dataset = painted.dataset(), .units = independentUnits(painted)}};
    const TrialResult trial = taskOf(TaskKind::Inspect).test(*model, painted, known, job.part(0, 0.8));
    found.tested.methods = {
        {.title = codeSettingsOf(found.tested.experiment.methods.front(), TaskKind::Inspect).title(),
         .trials = {trial}}};
    summarise(found.tested);
    for (const Outcome& one : trial.outcomes)
      found.byFile[painted.dataset().samples[one.sample].path] = {one.scores.front(), Verdict(one.predicted)};
    for (const Prediction& one : predictAll(*model, unknown, job.part(0.8, 1)).predictions)
      found.byFile[one.path] = {one.score.value_or(kUninspectedScore), one.verdict()};
    return found;
  };
  // Without a least area, a score alone gives the verdict at any threshold.
  const Area& least = model()->leastArea();
  return scores_.get(
      {models_.version(), session_.bench().workspace.corpus(), least.value > 0 ? model()->threshold() : 0, least,
       least.value > 0 ? model()->pixelSize() : std::nullopt},
      QObject::tr("Inspecting the images"), score);
}

Verdict LiveInspector::verdictOn(const FileAnswer& answer) const {
  if (answer.verdict == Verdict::Invalid || model()->leastArea().value > 0) return answer.verdict;
  return answer.score > model()->threshold() ? Verdict::Defective : Verdict::Good;
}

const Inspection* LiveInspector::inspection() {
  const int image = session_.shown().image;
  if (!model() || !session_.data() || image < 0) return nullptr;
  const auto inspect = [model = models_.any(), sample = session_.samples()[image]](const Job& job) {
    return std::get<Inspector>(*model).inspectFrame(inputOf(*model).open(sample.source(), job), job);
  };
  return inspection_.get({models_.version(), session_.bench().workspace.corpus(), image}, QObject::tr("Inspecting"),
                         inspect);
}

}  // namespace lbpw::ui
