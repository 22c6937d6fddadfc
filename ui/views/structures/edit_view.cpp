#include "ui/views/structures/edit_view.hpp"

#include <QKeyEvent>
#include <QRegularExpression>
#include <algorithm>

#include "core/features/method.hpp"
#include "ui/figures/draw/grid.hpp"
#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/text.hpp"

namespace lbpw::ui {
namespace {

/// What is shown, and edited by the first click, while the user has no structure of their own.
constexpr Selector kDraftSelector = Selector::Mcmi;

}  // namespace

EditView::EditView(Workbench& bench)
    : LabView(bench),
      gains_(bench.jobs, Lane::Background),
      starting_(bench.jobs, Lane::Background),
      readout_(new EditReadout(bench)) {
  content()->addWidget(makeBar());
  appendTo(cards_, {{panel_, 1}, makeSide()});
  content()->addLayout(cards_, 1);
  atCursor_->setObjectName("atCursor");
  panel_->body()->addWidget(atCursor_);
  figures::FigureWidget* grid = panel_->view();
  grid->setClickable(true);
  grid->setFocusPolicy(Qt::StrongFocus);
  grid->installEventFilter(this);
  connect(grid, &figures::FigureWidget::partClicked, this, [this](const figures::Part& part) {
    state_.cursor = part.offset;
    usingKeys_ = false;
    toggle(part.offset);
  });
  await(gains_, starting_);
  follow(readout_, &EditReadout::progressed);
  connect(&explorer(), &StructureExplorer::changed, refusal_, &QLabel::clear);
  connect(&bench.workspace.corpus, &Part::changed, this, [this] { origin_.reset(); });
}

Pool EditView::editedPool() {
  const Pool pool = explorer().editedPool().value_or(Pool::Settings);
  const StructureLab* lab = explorer().lab(pool);
  // Its colour tests may have left the pool, as when preprocessing has made the samples grey.
  return lab && !bench().editor.currentIn(lab->space()) ? Pool::Settings : pool;
}

void EditView::fillFrom(const StructureLab& settingsLab) {
  finishStart();
  const Pool pool = editedPool();
  const StructureLab* lab = explorer().lab(pool);
  const EditedStructure* edited = bench().editor.currentIn(lab ? lab->space() : explorer().space(pool));
  showControls(edited, settingsLab.space().structureCount() > 1);
  picture_->setVisible(lab && lab->space().neighbourhood.wide && !origin_);
  if (!lab || origin_) {
    readout_->clear();
    atCursor_->clear();
    const QString problem = explorer().problem(pool);
    return panel_->showEmpty(origin_ || problem.isEmpty() ? tr("Preparing the structure…") : problem);
  }

  const int index = explorer().structureIndex(pool);
  const Structure candidates = lab->space().neighbourhood.candidates();
  state_ = {.space = lab->space(),
            .title = edited ? edited->name : tr("Starting from %1").arg(qt(infoOf(kDraftSelector).title)).toStdString(),
            .structure = edited ? edited->set.structures.at(explorer().structureIndex())
                                : structureOf(select(lab->table(index), kDraftSelector, explorer().grid().bits, 0)),
            .criterion = Criterion(criterion_->currentIndex()),
            .cursor = std::ranges::count(candidates, state_.cursor) > 0 ? state_.cursor : candidates.front()};
  measured_ = figures::measuredText(*lab, index);
  readout_->measure(*lab, state_.structure, index, state_.criterion);
  addGains(*lab, index);
  showGrid();
  const figures::Figure picture =
      figures::structuresFigure({}, {{.title = state_.title, .structure = state_.structure, .space = state_.space}});
  picture_->showFigure(picture.named("edited-structure", tr("The edited structure")));
}

void EditView::addGains(const StructureLab& lab, int index) {
  if (int(state_.structure.size()) == lab.space().mostBits()) return;
  const auto score = [lab, index, structure = state_.structure, criterion = state_.criterion](const Job& job) {
    return Gains{lab.id(), lab.gains(structure, index, criterion, job)};
  };
  const Gains* fresh = readout_->estimating() ? nullptr
                                              : gains_.get({lab.id(), index, state_.structure, state_.criterion},
                                                           tr("Score the candidates"), score);
  state_.gainsAreStale = !fresh;
  if (const Gains* latest = gains_.latest(); latest && latest->lab == lab.id()) state_.gains = latest->scores;
}

void EditView::showGrid() {
  figures::EditorState shown = state_;
  if (!usingKeys_) shown.cursor.reset();
  atCursor_->setText(shown.cursor ? figures::neighbourText(*shown.cursor, shown.space.neighbourhood) + ": " +
                                        shown.describe(*shown.cursor)
                                  : QString());
  panel_->showFigure(figures::captioned(figures::editorFigure(std::move(shown)), measured_));
  panel_->view()->setAccessibleDescription(atCursor_->text());
}

bool EditView::eventFilter(QObject* watched, QEvent* event) {
  if (panel_->figure().empty()) return false;
  if (event->type() == QEvent::KeyPress) return handleKey(static_cast<QKeyEvent*>(event)->key());
  if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
    const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
    const bool tabbedIn =
        event->type() == QEvent::FocusIn && (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason);
    if (std::exchange(usingKeys_, tabbedIn) != tabbedIn) invalidate();
  }
  return LabView::eventFilter(watched, event);
}

bool EditView::handleKey(int key) {
  if (!state_.cursor) return false;
  const Neighbour cursor = *state_.cursor;
  const QPoint direction(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                         int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
  if (!direction.isNull()) {
    state_.cursor = figures::Grid(state_.space.neighbourhood, {0, 0, 1, 1}).next(cursor, direction);
  } else if (key == Qt::Key_Space || key == Qt::Key_Return || key == Qt::Key_Enter) {
    toggle(cursor);
  } else if (key == Qt::Key_Delete || key == Qt::Key_Backspace) {
    if (std::ranges::count(state_.structure, cursor) > 0) toggle(cursor);
  } else if (key == Qt::Key_B) {
    if (!state_.gainsAreStale && !state_.gains.empty()) state_.cursor = state_.gains[bestScore(state_.gains)].neighbour;
  } else {
    return false;
  }
  usingKeys_ = true;
  invalidate();
  return true;
}

void EditView::startFrom(Origin origin) {
  origin_ = std::move(origin);
  starting_.forget();
  finishStart();
}

void EditView::finishStart() {
  if (!origin_) return;
  const Origin origin = *origin_;
  const StructureLab* lab = explorer().lab(origin.pool);
  const int bits = explorer().grid().bits;
  std::optional<StructureSet> made;
  if (lab && !origin.selector) {
    made = {lab->space(), std::vector(lab->space().structureCount(), origin.given)};
  } else if (lab && !infoOf(*origin.selector).needsPixels) {
    made = selectAll(*lab, *origin.selector, bits);
  } else if (lab) {
    const auto search = [own = *lab, selector = *origin.selector, bits](const Job& job) {
      return selectAll(own, selector, bits, job);
    };
    if (const StructureSet* found = starting_.get({lab->id(), origin, bits}, tr("Select neighbours"), search))
      made = *found;
  }
  const QString problem = lab ? starting_.problem() : explorer().problem(origin.pool);
  if (!made && problem.isEmpty()) return;
  origin_.reset();
  if (!made) return refusal_->setText(problem);
  if (origin.selector == Selector::SampleMi) criterion_->setCurrentIndex(int(Criterion::Sample));
  bench().editor.create(*made);
}

void EditView::toggle(const Neighbour& neighbour) {
  const StructureLab* lab = explorer().lab(editedPool());
  if (!lab) return;
  if (!bench().editor.currentIn(lab->space())) startFrom({Pool::Settings, kDraftSelector});
  if (bench().editor.toggle(explorer().structureIndex(), neighbour)) return;
  refusal_->setText(tr("A code holds at most %1 neighbours. Remove one first.").arg(lab->space().mostBits()));
  refusal_->show();
}

void EditView::choose(int edited) {
  bench().editor.choose(edited);
  Workspace& workspace = bench().workspace;
  if (!explorer().editedPool())
    workspace.settings.set(withSpace(workspace.settings(), workspace.edited().at(edited).set.space));
}

void EditView::evaluate() {
  const StructureLab* lab = explorer().lab(editedPool());
  const EditedStructure* edited = lab ? bench().editor.currentIn(lab->space()) : nullptr;
  if (!edited) return;
  // With the thresholds that its numbers on screen were measured with.
  MethodSpec method = customMethod({lab->space().withOneStructure(), edited->set.structures});
  // These marks part a method's values on the command line.
  method.values["label"] =
      '(' + qt(edited->name).replace(QRegularExpression("[:=,]"), " ").simplified().toStdString() + ')';
  bench().launcher.compareWith(method);
}

}  // namespace lbpw::ui
