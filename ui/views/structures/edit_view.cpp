#include "ui/views/structures/edit_view.hpp"

#include <QMenu>

#include "core/descriptor/method.hpp"
#include "ui/models/learned_structures.hpp"
#include "ui/models/text.hpp"
#include "ui/views/structures/explorer_controls.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

/// What is shown, and edited by the first click, while the user has no structure of their own.
constexpr Selector kDraftSelector = Selector::Mcmi;

StructureSet everywhere(const StructureLab& lab, const Structure& structure) {
  return {lab.space(), std::vector(lab.space().structureCount(), structure)};
}

}  // namespace

EditView::EditView(Workbench& bench)
    : LabView(bench),
      prepared_(bench.jobs, Lane::Background),
      estimate_(bench.jobs, Lane::Instant),
      exact_(bench.jobs, Lane::Background),
      reference_(bench.jobs, Lane::Background),
      chooser_(makeComboBox("edited", 10)) {
  content()->addWidget(makeBar());
  content()->addLayout(row({panel_, makeReadout()}), 1);
  panel_->view()->setClickable(true);
  connect(panel_->view(), &figures::FigureWidget::partClicked, this,
          [this](const figures::Part& part) { toggle(part.offset); });
  await(prepared_, estimate_, exact_, reference_);
  connect(&explorer(), &StructureExplorer::changed, refusal_, &QLabel::clear);
}

QWidget* EditView::makeBar() {
  auto* origins = new QMenu(this);
  for (const SelectorInfo& info : allSelectors()) {
    if (info.selector == Selector::Joint) continue;  // It alone cannot answer at once.
    origins->addAction(qt(info.title), this, [this, selector = info.selector] {
      startFrom([&](const StructureLab& lab) { return selectAll(lab, selector, explorer().grid().bits); });
    });
  }
  origins->addSeparator();
  for (const auto& [title, structure] : {std::pair{tr("The square 3×3"), squareRing()}, {tr("An empty grid"), {}}})
    origins->addAction(title, this, [this, own = structure] {
      startFrom([&](const StructureLab& lab) { return everywhere(lab, own); });
    });
  QPushButton* create = makeButton(tr("New from ▾"), "newStructure");
  create->setMenu(origins);

  QUndoStack* history = &bench().editor.history();
  QPushButton* undo = makeButton(tr("Undo"), "undo");
  QPushButton* redo = makeButton(tr("Redo"), "redo");
  undo->setEnabled(false);
  redo->setEnabled(false);
  connect(undo, &QPushButton::clicked, history, &QUndoStack::undo);
  connect(redo, &QPushButton::clicked, history, &QUndoStack::redo);
  connect(history, &QUndoStack::canUndoChanged, undo, &QWidget::setEnabled);
  connect(history, &QUndoStack::canRedoChanged, redo, &QWidget::setEnabled);

  chooser_->setPlaceholderText(tr("Your structures"));
  connect(chooser_, &QComboBox::activated, this, &EditView::choose);
  connect(delete_, &QPushButton::clicked, &bench().editor, &StructureEditor::remove);
  QHBoxLayout* bar = row({chooser_, create, delete_, undo, redo, nullptr, new PatchChooser(bench())});
  bar->setSpacing(6);
  return widgetOf(bar);
}

QWidget* EditView::makeReadout() {
  value_->setObjectName("information");
  certainty_->setObjectName("certainty");
  refusal_->setObjectName("refusal");
  evaluate_->setToolTip(tr("Trains and tests it on the same splits as the methods on the left"));
  connect(spread_, &QPushButton::clicked, this, [this] { bench().editor.spread(explorer().structureIndex()); });
  connect(evaluate_, &QPushButton::clicked, this, &EditView::evaluate);
  auto* card = new Card(tr("Information about the class"));
  card->setFixedWidth(290);
  card->body()->addLayout(column({value_, certainty_, referenceText_, refusal_, nullptr, spread_, evaluate_}), 1);
  return card;
}

void EditView::fillFrom(const StructureLab& lab) {
  const EditedStructure* edited = bench().editor.currentIn(lab.space());
  QStringList names;
  for (const EditedStructure& one : bench().workspace.edited()) names << qt(one.name);
  setItems(chooser_, names, edited ? bench().editor.currentIndex() : -1);
  chooser_->setEnabled(!names.isEmpty());
  spread_->setVisible(lab.space().structureCount() > 1);
  for (QPushButton* button : {delete_, spread_}) button->setEnabled(edited != nullptr);
  evaluate_->setEnabled(edited && std::ranges::none_of(edited->set.structures, &Structure::empty));

  const int index = explorer().structureIndex();
  const Structure structure = edited ? edited->set.structures.at(index)
                                     : structureOf(lab.select(kDraftSelector, explorer().grid().bits, index));
  const std::string title =
      edited ? edited->name : tr("Starting from %1").arg(qt(infoOf(kDraftSelector).title)).toStdString();
  panel_->showFigure(figures::structuresFigure(lab.space().neighbourhood, {{title, structure}}));
  showInformation(lab, structure);
  showReference(lab, int(structure.size()));
}

void EditView::showInformation(const StructureLab& lab, const Structure& structure) {
  const int version = explorer().labVersion();
  const int index = explorer().structureIndex();
  const bool prepared = prepared_.get({version}, tr("Sample pixels for estimates"), [lab](const Job& job) {
    lab.prepareEstimates(job);
    return true;
  }) != nullptr;
  if (structure.empty()) {
    value_->setText(bitsText(0));
    return certainty_->setText(tr("Click a cell to add the first neighbour."));
  }
  const double* estimate = !prepared ? nullptr
                                     : estimate_.get({version, index, structure}, tr("Estimate information"),
                                                     [=](const Job&) { return lab.estimate(structure, index); });
  // The estimate has the processor to itself; the exact value starts after it.
  const bool estimating = prepared && !estimate && estimate_.problem().isEmpty();
  if (estimating && exact_.busy()) exact_.forget();
  const auto measure = [=](const Job& job) { return lab.measure(structure, index, job); };
  const MeasuredInformation* exact =
      estimating ? nullptr : exact_.get({version, index, structure}, tr("Measure information"), measure);
  if (exact) {
    value_->setText(bitsText(exact->bits));
    certainty_->setText(tr("Exact, from every pixel. Its 95% interval over samples is %1 to %2.")
                            .arg(exact->interval.low, 0, 'f', 4)
                            .arg(bitsText(exact->interval.high)));
    return;
  }
  value_->setText(estimate ? "≈ " + bitsText(*estimate) : "…");
  certainty_->setText(exact_.problem().isEmpty() ? tr("Estimated from a sample of the pixels. The exact value follows.")
                                                 : exact_.problem());
}

void EditView::showReference(const StructureLab& lab, int bits) {
  referenceText_->clear();
  if (bits == 0 || estimate_.busy() || exact_.busy()) return;  // The user's own structure comes first.
  const int index = explorer().structureIndex();
  const double* reference =
      reference_.get({explorer().labVersion(), index, bits}, tr("Measure information"), [=](const Job& job) {
        return lab.measure(structureOf(lab.select(kDraftSelector, bits, index)), index, job).bits;
      });
  if (reference)
    referenceText_->setText(tr("%1 reaches %2 with %3.")
                                .arg(qt(infoOf(kDraftSelector).title), bitsText(*reference),
                                     countText(bits, tr("neighbour"), tr("neighbours"))));
}

void EditView::startFrom(const std::function<StructureSet(const StructureLab&)>& origin) {
  if (const StructureLab* lab = explorer().lab()) bench().editor.create(origin(*lab));
}

void EditView::toggle(const Neighbour& neighbour) {
  const StructureLab* lab = explorer().lab();
  if (!lab) return;
  if (!bench().editor.currentIn(lab->space()))
    bench().editor.create(selectAll(*lab, kDraftSelector, explorer().grid().bits));
  if (!bench().editor.toggle(explorer().structureIndex(), neighbour))
    refusal_->setText(tr("A code holds at most %1 neighbours. Remove one first.").arg(lab->space().mostBits()));
}

void EditView::choose(int edited) {
  Workspace& workspace = bench().workspace;
  const PatternSpace space = workspace.edited().at(edited).set.space;
  if (space != explorer().grid().space) workspace.setSettings(withSpace(workspace.settings(), space));
  bench().editor.choose(edited);
}

void EditView::evaluate() {
  const EditedStructure* edited = bench().editor.currentIn(explorer().grid().space);
  if (!edited) return;
  MethodSpec method = customMethod(edited->set);
  method.values["label"] = '(' + edited->name + ')';
  bench().launcher.compareWith(method);
}

}  // namespace lbpw::ui
