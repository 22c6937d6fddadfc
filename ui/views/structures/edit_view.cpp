#include <QKeyEvent>
#include <QMenu>
#include <QRegularExpression>
#include <algorithm>

#include "core/features/method.hpp"
#include "ui/figures/draw/grid.hpp"
#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/views/structures/edit_readout.hpp"
#include "ui/views/structures/structure_views.hpp"

namespace lbpw::ui {
namespace {

/// What is shown, and edited by the first click, while the user has no structure of their own.
constexpr Selector kDraftSelector = Selector::Mcmi;

class EditView : public LabView {
 public:
  explicit EditView(Workbench& bench) : LabView(bench) {
    onLab(std::bind_front(&EditView::fillFrom, this));
    content()->addWidget(makeBar());
    appendTo(cards_, {{panel_, 1}, makeSide()});
    content()->addLayout(cards_, 1);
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
    connect(&explorer_, &StructureExplorer::changed, refusal_, &QLabel::clear);
    connect(&bench.workspace.corpus, &Part::changed, this, [this] { origin_.reset(); });
  }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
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

  void resizeEvent(QResizeEvent* /*event*/) override {
    constexpr int kSideWidth = 290;
    // On an upright page the grid gets the whole width.
    const bool upright = height() > 1.15 * width();
    cards_->setDirection(upright ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    side_->setDirection(upright ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    side_->parentWidget()->setMinimumWidth(kSideWidth);
    side_->parentWidget()->setMaximumWidth(upright ? QWIDGETSIZE_MAX : kSideWidth);
    side_->setStretch(0, upright ? 1 : 0);
  }

 private:
  /// Where a new structure comes from: a selector, or else `given` in every patch.
  struct Origin {
    PatternSpace space;
    std::optional<Selector> selector;
    int bits = 0;
    Structure given;
    bool operator==(const Origin&) const = default;
  };
  struct Gains {
    std::uint64_t lab = 0;
    std::vector<CandidateScore> scores;
  };

  QWidget* makeBar() {
    auto* origins = new QMenu(this);
    connect(origins, &QMenu::aboutToShow, this, [this, origins] {
      origins->clear();
      const auto offer = [&](const QString& title, const Origin& origin) {
        origins->addAction(withoutMnemonics(title), this, [this, origin] { startFrom(origin); });
      };
      for (const auto& [selector, title, grid] : explorer_.selectors())
        offer(qt(title), {grid.space, selector, grid.bits});
      origins->addSeparator();
      offer(tr("The square 3×3"), {.space = explorer_.grid().space, .given = squareRing()});
      offer(tr("An empty grid"), {explorer_.grid().space});
      offer(tr("The empty wide pool"), {explorer_.wideSpace()});
    });
    QPushButton* create = makeButton(tr("New from ▾"), "newStructure");
    create->setMenu(origins);

    chooser_->setPlaceholderText(tr("Your structures"));
    connect(chooser_, &QComboBox::activated, this, &EditView::choose);
    return widgetOf(wrappingRow({chooser_, create, delete_, undoButtons(bench_.workspace.structureHistory), nullptr}));
  }

  QWidget* makeSide() {
    name_->setMaxLength(60);
    criterion_->setToolTip(tr("What one pixel's code says about the class, or what a sample's whole histogram says"));
    evaluate_->setToolTip(tr("Trains and tests it on the same splits as the methods on the left"));
    const auto whenEdited = [this](QLineEdit* field, void (StructureEditor::*store)(const std::string&)) {
      connect(field, &QLineEdit::editingFinished, this, [=, this] {
        const bool changed = field->isModified() && bench_.editor.currentIndex() >= 0;
        field->setModified(false);
        if (changed) std::invoke(store, bench_.editor, field->text().simplified().toStdString());
        invalidate();
      });
    };
    whenEdited(name_, &StructureEditor::rename);
    whenEdited(note_, &StructureEditor::setNote);
    connect(criterion_, &QComboBox::activated, this, &LiveView::invalidate);
    connect(spread_, &QPushButton::clicked, this, [this] { bench_.editor.spread(editedPatch()); });

    QVBoxLayout* lines = column({criterion_, readout_, refusal_, nullptr, name_, note_, spread_, evaluate_}, 5);
    appendTo(side_, {new Card(tr("About the class"), {{lines, 1}}), {picture_, 1}});
    return widgetOf(side_);
  }

  void fillFrom(const StructureLab& settingsLab) {
    finishStart();
    const PatternSpace space = editedSpace();
    const StructureLab* lab = explorer_.lab(space);
    const EditedStructure* edited = bench_.editor.currentIn(lab ? lab->space() : space);
    showControls(edited, settingsLab.space().structureCount() > 1);
    picture_->setVisible(lab && lab->space().neighbourhood.wide && !origin_);
    if (!lab || origin_) {
      readout_->clear();
      atCursor_->clear();
      const QString problem = explorer_.problem(space);
      return panel_->showEmpty(origin_ || problem.isEmpty() ? tr("Preparing the structure…") : problem);
    }

    const int index = explorer_.structureIndex(space);
    const Structure candidates = lab->space().neighbourhood.candidates();
    state_ = {
        .space = lab->space(),
        .title = edited ? edited->name : tr("Starting from %1").arg(qt(infoOf(kDraftSelector).title)).toStdString(),
        .structure = edited ? edited->set.structures.at(editedPatch())
                            : structureOf(select(lab->table(index), kDraftSelector, explorer_.grid().bits, 0)),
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

  void showControls(const EditedStructure* edited, bool severalPatches) {
    const QStringList names = qt(mapped(bench_.workspace.edited(), &EditedStructure::name));
    setItems(chooser_, names, edited ? bench_.editor.currentIndex() : -1);
    chooser_->setEnabled(!names.isEmpty());
    spread_->setVisible(severalPatches);
    for (QWidget* control : std::initializer_list<QWidget*>{delete_, spread_, name_, note_})
      control->setEnabled(edited != nullptr);
    evaluate_->setEnabled(edited && std::ranges::none_of(edited->set.structures, &Structure::empty));
    // What is being typed is left alone.
    for (const auto& [field, text] :
         {std::pair(name_, edited ? edited->name : ""), {note_, edited ? edited->note : ""}})
      if (!field->isModified() && field->text() != qt(text)) field->setText(qt(text));
    note_->setToolTip(note_->text().isEmpty() ? QString() : plainTip(note_->text()));
    refusal_->setHidden(refusal_->text().isEmpty());
  }

  void addGains(const StructureLab& lab, int index) {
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

  void showGrid() {
    figures::EditorState shown = state_;
    if (!usingKeys_) shown.cursor.reset();
    atCursor_->setText(shown.cursor ? figures::neighbourText(*shown.cursor, shown.space.neighbourhood) + ": " +
                                          shown.describe(*shown.cursor)
                                    : QString());
    panel_->showFigure(figures::captioned(figures::editorFigure(std::move(shown)), measured_));
    panel_->view()->setAccessibleDescription(atCursor_->text());
  }

  void startFrom(Origin origin) {
    origin_ = std::move(origin);
    starting_.forget();
    finishStart();
  }

  /// Makes the structure that `origin_` asks for, if that can be done by now.
  void finishStart() {
    if (!origin_) return;
    const Origin origin = *origin_;
    const StructureLab* lab = explorer_.lab(origin.space);
    const int bits = origin.bits;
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
    const QString problem = lab ? starting_.problem() : explorer_.problem(origin.space);
    if (!made && problem.isEmpty()) return;
    origin_.reset();
    if (!made) return refusal_->setText(problem);
    if (origin.selector == Selector::SampleMi) criterion_->setCurrentIndex(int(Criterion::Sample));
    bench_.editor.create(*made);
  }

  PatternSpace editedSpace() {
    const PatternSpace space = explorer_.editedSpace().value_or(explorer_.grid().space);
    const StructureLab* lab = explorer_.lab(space);
    // Its colour tests may have left the pool, as when preprocessing has made the samples grey.
    return lab && !bench_.editor.currentIn(lab->space()) ? explorer_.grid().space : space;
  }

  int editedPatch() { return explorer_.structureIndex(editedSpace().withOneStructure()); }

  void toggle(const Neighbour& neighbour) {
    const StructureLab* lab = explorer_.lab(editedSpace());
    if (!lab) return;
    if (!bench_.editor.currentIn(lab->space()))
      startFrom({explorer_.grid().space, kDraftSelector, explorer_.grid().bits});
    if (bench_.editor.toggle(editedPatch(), neighbour)) return;
    refusal_->setText(tr("A code holds at most %1 neighbours. Remove one first.").arg(lab->space().mostBits()));
    refusal_->show();
  }

  bool handleKey(int key) {
    if (!state_.cursor) return false;
    const Neighbour cursor = *state_.cursor;
    if (const QPoint direction = figures::arrowStep(key); !direction.isNull()) {
      state_.cursor = figures::Grid(state_.space.neighbourhood, {0, 0, 1, 1}).next(cursor, direction);
    } else if (key == Qt::Key_Space || key == Qt::Key_Return || key == Qt::Key_Enter) {
      toggle(cursor);
    } else if (key == Qt::Key_Delete || key == Qt::Key_Backspace) {
      if (std::ranges::count(state_.structure, cursor) > 0) toggle(cursor);
    } else if (key == Qt::Key_B) {
      if (!state_.gainsAreStale && !state_.gains.empty())
        state_.cursor = state_.gains[bestScore(state_.gains)].neighbour;
    } else {
      return false;
    }
    usingKeys_ = true;
    invalidate();
    return true;
  }

  void choose(int edited) {
    bench_.editor.choose(edited);
    Workspace& workspace = bench_.workspace;
    if (!explorer_.editedSpace())
      workspace.settings.set(withSpace(workspace.settings(), workspace.edited().at(edited).set.space));
  }

  void evaluate() {
    const StructureLab* lab = explorer_.lab(editedSpace());
    const EditedStructure* edited = lab ? bench_.editor.currentIn(lab->space()) : nullptr;
    if (!edited) return;
    // With the thresholds that its numbers on screen were measured with.
    MethodSpec method = customMethod({lab->space().withOneStructure(), edited->set.structures});
    // These marks part a method's values on the command line.
    method.values["label"] =
        '(' + qt(edited->name).replace(QRegularExpression("[:=,]"), " ").simplified().toStdString() + ')';
    bench_.launcher.compareWith(method);
  }

  Awaited<Gains, std::uint64_t, int, Structure, Criterion>& gains_ =
      *await<Gains, std::uint64_t, int, Structure, Criterion>();
  Awaited<StructureSet, std::uint64_t, Origin, int>& starting_ = *await<StructureSet, std::uint64_t, Origin, int>();
  std::optional<Origin> origin_;
  figures::EditorState state_;
  QString measured_;
  bool usingKeys_ = false;

  FigurePanel* panel_ = new FigurePanel("editor", tr("Click a cell, or use the arrow keys and Space"));
  FigurePanel* picture_ = new FigurePanel("editedStructure", tr("Its tests"));
  EditReadout* readout_ = new EditReadout(*this);
  QBoxLayout* cards_ = row();
  QBoxLayout* side_ = column();
  QComboBox* chooser_ = makeComboBox("edited", 10);
  QComboBox* criterion_ = makeComboBox("criterion", 8, {tr("Pixel information"), tr("Sample score")});
  QLineEdit* name_ = makeLineEdit("structureName", tr("Name"));
  QLineEdit* note_ = makeLineEdit("structureNote", tr("Note"));
  QLabel* atCursor_ = makeElidedLabel(TextRole::Muted, "atCursor");
  QLabel* refusal_ = makeParagraph({}, TextRole::Problem, "refusal");
  QPushButton* spread_ = makeButton(tr("Use for every patch"), "spread");
  QPushButton* delete_ = makeButton(tr("Delete"), "deleteStructure", [this] { bench_.editor.remove(); });
  QPushButton* evaluate_ = makeButton(tr("Evaluate with the others"), "evaluate", [this] { evaluate(); });
};

}  // namespace

QWidget* makeEditView(Workbench& bench) { return new EditView(bench); }

}  // namespace lbpw::ui
