#include "ui/controllers/paint_session.hpp"

#include <QStandardPaths>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/store/model_file.hpp"
#include "core/tasks/pixel_samples.hpp"
#include "ui/controllers/workbench.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

TaskWork workOfPainting(const Painting& painting) {
  TaskWork work;
  work.state = painting.save(work.files).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return work;
}

std::filesystem::path pixelSampleFolder(TaskKind task) {
  return pathOf(QStandardPaths::writableLocation(QStandardPaths::CacheLocation)) /
         (task == TaskKind::Segment ? "synthetic-mosaics" : "synthetic-fabric");
}

}  // namespace

class PaintSession::Edit : public QUndoCommand {
 public:
  using Change = std::function<void(Painting&)>;

  Edit(PaintSession& session, const QString& title, Change forwards, Change backwards, int mergeId)
      : QUndoCommand(title),
        session_(session),
        forwards_(std::move(forwards)),
        backwards_(std::move(backwards)),
        mergeId_(mergeId) {}

  void redo() override { apply(forwards_); }
  void undo() override { apply(backwards_); }
  int id() const override { return mergeId_; }
  bool mergeWith(const QUndoCommand* next) override {
    forwards_ = static_cast<const Edit*>(next)->forwards_;
    return true;
  }

 private:
  void apply(const Change& change) {
    Painting painting = session_.painting_;
    change(painting);
    session_.setPainting(std::move(painting));
  }

  PaintSession& session_;
  Change forwards_;
  Change backwards_;
  int mergeId_;
};

PaintSession::PaintSession(Workbench& bench, TaskKind task)
    : bench_(bench),
      task_(task),
      opening_(bench.jobs, Lane::Background),
      reading_(bench.jobs, Lane::Background),
      showing_(bench.jobs, Lane::Instant) {
  connect(&bench.workspace, &Workspace::replaced, this, &PaintSession::restore);
  for (const JobSlot* slot : {&reading_, &showing_}) {
    connect(slot, &JobSlot::failed, this, [this](const QString& reason) {
      problem_ = reason;
      emit shownChanged();
    });
  }
}

JobQueue& PaintSession::jobs() const { return bench_.jobs; }

PaintSession::Contents PaintSession::readContents(TaskKind task, Painting& painting, std::size_t pixelBudget,
                                                  const Job& job) {
  Contents contents;
  Preprocessing preprocessing;
  if (!painting.model.empty()) {
    contents.model = loadPixelModel(painting.model);
    if (!contents.model || std::holds_alternative<Segmenter>(*contents.model) != (task == TaskKind::Segment)) {
      throw Error(painting.model.string() + " is a model for another job.");
    }
    preprocessing = std::visit([](const auto& model) { return model.input().preprocessing; }, *contents.model);
    if (const auto* segmenter = std::get_if<Segmenter>(&*contents.model)) painting.legend = segmenter->legend();
    if (painting.added.empty()) return contents;
  }
  contents.data =
      PixelCorpus::load(listPainting(task, painting, job.part(0, 0.2)), preprocessing, pixelBudget, job.part(0.2, 1));
  adoptClasses(contents.data->dataset().legend, painting.legend);
  while (painting.legend.size() < 2) painting.addClass();
  return contents;
}

void PaintSession::open(const std::vector<std::filesystem::path>& paths) {
  Painting painting;
  for (const std::filesystem::path& path : paths)
    painting.opened.push_back(std::filesystem::absolute(path).lexically_normal());
  if (paths.size() == 1 && lowerCased(paths.front().extension().native()) == kModelExtension) {
    painting.model = std::exchange(painting.opened, {}).front();
  }
  begin(tr("Opening %1").arg(ui::shown(paths.front().filename())), painting);
}

void PaintSession::openSample() {
  const std::filesystem::path folder = pixelSampleFolder(task_);
  begin(tr("Opening the sample"), {.opened = {folder}},
        [task = task_, folder](const Job& job) { writePixelSample(task, folder, 1, job); });
}

void PaintSession::begin(const QString& title, Painting painting, std::function<void(const Job&)> prepare) {
  auto read = [task = task_, painting = std::move(painting), prepare = std::move(prepare),
               budget = bench_.workspace.pixelBudget()](const Job& job) mutable {
    if (prepare) prepare(job.part(0, 0.5));
    Contents contents = readContents(task, painting, budget, job.part(prepare ? 0.5 : 0, 1));
    if (const auto* inspector = contents.model ? std::get_if<Inspector>(&*contents.model) : nullptr) {
      painting.threshold = inspector->threshold();
    }
    return std::pair(painting, contents);
  };
  opening_.run(title, read, [this](std::pair<Painting, Contents> found) {
    opened_ = std::move(found.second);
    bench_.begin(nameOf(task_), workOfPainting(found.first));
  });
}

void PaintSession::restore() {
  history_.clear();
  reading_.cancel();
  painting_ = {};
  chosen_ = -1;
  const bool mine = bench_.workspace.task() == nameOf(task_);
  QString problem;
  try {
    const TaskWork work = bench_.workspace.taskWork();
    if (mine) painting_ = Painting::restore(nlohmann::json::parse(work.state), work.files);
  } catch (const std::exception&) {
    problem = tr("The strokes in this project are damaged.");
  }
  emit replaced();
  const bool read = opened_.has_value();
  adopt(std::exchange(opened_, std::nullopt).value_or(Contents()));
  if (!problem.isEmpty()) problem_ = problem;
  if (mine && !read && problem.isEmpty()) reread();
}

void PaintSession::reread() {
  const auto read = [task = task_, painting = painting_,
                     budget = bench_.workspace.pixelBudget()](const Job& job) mutable {
    if (painting.opened == std::vector{pixelSampleFolder(task)} && !exists(painting.opened.front())) {
      writePixelSample(task, painting.opened.front(), 1, job.quiet());
    }
    return readContents(task, painting, budget, job);
  };
  reading_.run(tr("Reading the images"), read, [this](Contents contents) {
    const int known = int(samples().size());
    if (contents.data) adoptClasses(contents.data->dataset().legend, painting_.legend);
    if (known > 0 && contents.data && contents.data->corpus().size() > known) chosen_ = known;
    adopt(std::move(contents));
  });
}

void PaintSession::adopt(Contents contents) {
  contents_ = std::move(contents);
  shown_ = {};
  showing_.cancel();
  emit dataChanged();
  emit paintingChanged();
  choose(std::min(std::max(chosen_, 0), int(samples().size()) - 1));
}

void PaintSession::addImages(const std::vector<std::filesystem::path>& paths) {
  if (paths.empty()) return;
  edit(tr("Add images"),
       [&](Painting& painting) { painting.added.insert(painting.added.end(), paths.begin(), paths.end()); });
}

QString PaintSession::name() const {
  if (!painting_.model.empty()) return ui::shown(painting_.model.stem());
  if (painting_.opened.empty()) return {};
  const std::filesystem::path& first = painting_.opened.front();
  if (first == pixelSampleFolder(task_))
    return task_ == TaskKind::Segment ? tr("Synthetic mosaics") : tr("Synthetic fabric");
  return ui::shown((painting_.opened.size() > 1 || !first.has_filename() ? first.parent_path() : first).stem());
}

void PaintSession::edit(const QString& title, const std::function<void(Painting&)>& change, int mergeId) {
  Painting changed = painting_;
  change(changed);
  if (changed == painting_) return;
  const auto becoming = [](const Painting& state) { return [state](Painting& painting) { painting = state; }; };
  history_.push(new Edit(*this, title, becoming(changed), becoming(painting_), mergeId));
}

void PaintSession::addStroke(const Stroke& stroke) {
  if (shown_.image < 0 || contents_.model) return;
  const std::filesystem::path image = samples()[shown_.image].path;
  if (stroke.label == kUnlabelled && painting_.strokesOn(image).empty() && shown_.storedLabels.empty()) return;
  const auto add = [=](Painting& painting) { painting.strokes[image].push_back(stroke); };
  const auto remove = [=](Painting& painting) {
    painting.strokes[image].pop_back();
    if (painting.strokes[image].empty()) painting.strokes.erase(image);
  };
  history_.push(new Edit(*this, stroke.label == kUnlabelled ? tr("Erase") : tr("Paint"), add, remove, -1));
}

void PaintSession::setPainting(Painting painting) {
  const Painting old = std::exchange(painting_, std::move(painting));
  bench_.workspace.setTaskWork([now = painting_] { return workOfPainting(now); }, !contents_.model);
  emit paintingChanged();
  if (old.added != painting_.added) reread();
  if (old.strokes != painting_.strokes || old.codes != painting_.codes || old.region != painting_.region ||
      old.legend.size() != painting_.legend.size()) {
    emit trainingDataChanged();
  }
}

bool PaintSession::isStoredClass(int label) const {
  ClassLegend legend = painting_.legend;
  return data() != nullptr && std::ranges::count(adoptClasses(data()->dataset().legend, legend), label) > 0;
}

const std::vector<Sample>& PaintSession::samples() const {
  static const std::vector<Sample> kNone;
  return contents_.data ? contents_.data->dataset().images.samples : kNone;
}

void PaintSession::choose(int image) {
  chosen_ = image;
  problem_ = contents_.data ? qt(skippedNote(contents_.data->dataset().images.skipped)).trimmed() : QString();
  if (image < 0 || !contents_.data) return emit shownChanged();
  const auto read = [data = *contents_.data, painting = painting_, image](const Job&) {
    const bool test = data.dataset().images.samples[image].role == Role::Test;
    return Shown{image, ViewedPicture(data.forTraining({image}).picture(0)),
                 test ? cv::Mat() : storedLabels(data, painting, image)};
  };
  showing_.run(tr("Showing an image"), read, [this](Shown shown) {
    shown_ = std::move(shown);
    emit shownChanged();
  });
}

}  // namespace lbpw::ui
