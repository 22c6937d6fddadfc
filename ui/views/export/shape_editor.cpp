#include "ui/views/export/shape_editor.hpp"

#include <QFontDatabase>
#include <QHeaderView>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

/// Empty for "automatic"; `before` for what is no number.
std::optional<double> axisEndIn(QString text, const std::optional<double>& before) {
  text = text.trimmed().replace(QChar(0x2212), '-').remove('%');
  if (text.isEmpty()) return std::nullopt;
  bool valid = false;
  const double value = text.replace(',', '.').toDouble(&valid);
  return valid && std::isfinite(value) ? value : before;
}

QString axisEndText(const std::optional<double>& end) { return end ? QString::number(*end, 'g', 10) : QString(); }

}  // namespace

ShapeEditor::ShapeEditor(FigureStyling styling)
    : styling_(std::move(styling)),
      ranges_{{{&FigureShape::values}, {&FigureShape::keys}}},
      font_(makeComboBox("shapeFont", 12, QStringList(tr("Arial (default)")) + QFontDatabase::families())) {
  table_->setObjectName("shapeEntries");
  table_->setHorizontalHeaderLabels({tr("Show"), tr("Call it")});
  table_->horizontalHeaderItem(1)->setToolTip(tr("A name holds in every figure. LBP_{8,1} has a subscript."));
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  table_->horizontalHeader()->setHighlightSections(false);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setEditTriggers(QAbstractItemView::EditKeyPressed | QAbstractItemView::AnyKeyPressed);
  table_->setWordWrap(false);
  table_->setTextElideMode(Qt::ElideMiddle);
  connect(table_, &QTableWidget::cellChanged, this, &ShapeEditor::readEntry);
  connect(table_, &QTableWidget::currentCellChanged, this, &ShapeEditor::offerMoves);
  connect(table_, &QTableWidget::cellClicked, this, [this](int row, int column) {
    if (column == 1) table_->editItem(table_->item(row, column));
  });

  QPushButton* reset = makeButton(tr("Reset"), "shapeReset", ButtonRole::Quiet);
  reset->setToolTip(tr("Brings back this figure's series, order, names and axes"));
  connect(reset, &QPushButton::clicked, this, &ShapeEditor::reset);
  connect(up_, &QPushButton::clicked, this, [this] { moveEntry(-1); });
  connect(down_, &QPushButton::clicked, this, [this] { moveEntry(1); });
  makeRange(ranges_[0], "shapeValue");
  makeRange(ranges_[1], "shapeKey");

  font_->setToolTip(tr("Of all figures"));
  connect(font_, &QComboBox::activated, this, [this](int choice) {
    styling_.font = choice == 0 ? std::string() : font_->currentText().toStdString();
    emit edited();
  });

  QWidget* moves = widgetOf(row({up_, down_, nullptr, reset}));
  QWidget* font = widgetOf(row({makeLabel(tr("Font"), TextRole::Muted), {font_, 1}}));
  setLayout(column({{table_, 1}, moves, ranges_[0].line, ranges_[1].line, font}, 6));
}

void ShapeEditor::setStyling(const FigureStyling& styling) {
  if (std::exchange(styling_, styling) != styling) load();
}

void ShapeEditor::makeRange(RangeInputs& inputs, const QString& name) {
  for (const auto& [input, end] : {std::pair{inputs.low, "Low"}, {inputs.high, "High"}}) {
    input->setObjectName(name + end);
    input->setPlaceholderText(tr("auto"));
    input->setFixedWidth(60);
    connect(input, &QLineEdit::editingFinished, this, [this, &inputs] { readRange(inputs); });
  }
  QHBoxLayout* line = row({{inputs.label, 1}, inputs.low, makeLabel(tr("to"), TextRole::Muted), inputs.high}, 6);
  inputs.line = widgetOf(line);
}

FigureShape ShapeEditor::shape() const {
  const auto found = styling_.shapes.find(kind_);
  return found == styling_.shapes.end() ? FigureShape() : found->second;
}

void ShapeEditor::setShape(const FigureShape& shape) {
  styling_.shapes[kind_] = shape;
  if (shape == FigureShape()) styling_.shapes.erase(kind_);
  emit edited();
}

void ShapeEditor::showFigure(const figures::Figure& figure, const figures::Inventory& inventory) {
  const bool other = kind_ != figure.kind() || keys_ != figure.keys();
  kind_ = figure.kind();
  keys_ = figure.keys();
  const std::vector<std::string> order = shape().order;
  std::vector<Entry> entries;
  QSet<QString> listed{QString()};
  for (auto [names, group] :
       {std::pair{inventory.series, Group::Series}, {inventory.rows, Group::Rows}, {inventory.names, Group::Names}}) {
    std::ranges::stable_sort(names, {},
                             [&](const QString& name) { return std::ranges::find(order, name.toStdString()); });
    for (const QString& name : names) {
      if (!listed.contains(name)) entries.push_back({name, group});
      listed.insert(name);
    }
  }
  for (const auto& [inputs, label] : {std::pair{&ranges_[0], inventory.valueAxis}, {&ranges_[1], inventory.keyAxis}}) {
    inputs->label->setText(label);
    inputs->line->setVisible(!label.isEmpty());
  }
  if (std::exchange(entries_, entries) != entries || other) load();
}

void ShapeEditor::load() {
  const QSignalBlocker quiet(table_);
  const FigureShape now = shape();
  std::map<std::string, std::string> names = figures::withNamesOf(styling_, keys_).names;
  table_->setRowCount(int(entries_.size()));
  for (int row = 0; const Entry& entry : entries_) {
    const std::string name = entry.name.toStdString();
    auto* original = new QTableWidgetItem(entry.name);
    original->setToolTip(plainTip(entry.name));
    original->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsUserCheckable);
    if (entry.group != Group::Names) original->setCheckState(now.hidden.contains(name) ? Qt::Unchecked : Qt::Checked);
    table_->setItem(row, 0, original);
    table_->setItem(row++, 1, new QTableWidgetItem(qt(names[name])));
  }
  for (const RangeInputs& inputs : ranges_) {
    inputs.low->setText(axisEndText((now.*inputs.range).low));
    inputs.high->setText(axisEndText((now.*inputs.range).high));
  }
  if (!styling_.font.empty() && font_->findText(qt(styling_.font)) < 0) font_->addItem(qt(styling_.font));
  font_->setCurrentIndex(std::max(font_->findText(qt(styling_.font)), 0));
  offerMoves();
}

void ShapeEditor::setName(const std::string& name, const std::string& called) {
  const std::string key = keys_.contains(name) ? keys_[name] : name;
  if (!called.empty() && called != name)
    styling_.names[key] = called;
  else if (styling_.names.erase(key) == 0)
    styling_.names.erase(name);
}

void ShapeEditor::readEntry(int row, int column) {
  const Entry& entry = entries_.at(row);
  const std::string name = entry.name.toStdString();
  if (column == 1) setName(name, table_->item(row, 1)->text().trimmed().toStdString());
  FigureShape changed = shape();
  changed.hidden.erase(name);
  if (entry.group != Group::Names && table_->item(row, 0)->checkState() == Qt::Unchecked) changed.hidden.insert(name);
  setShape(changed);
}

void ShapeEditor::readRange(const RangeInputs& inputs) {
  FigureShape changed = shape();
  AxisRange& range = changed.*inputs.range;
  range = {axisEndIn(inputs.low->text(), range.low), axisEndIn(inputs.high->text(), range.high)};
  inputs.low->setText(axisEndText(range.low));
  inputs.high->setText(axisEndText(range.high));
  if (changed != shape()) setShape(changed);
}

bool ShapeEditor::canMove(int step) const {
  const int from = table_->currentRow();
  const int to = from + step;
  return std::min(from, to) >= 0 && std::max(from, to) < int(entries_.size()) && entries_[from].group != Group::Names &&
         entries_[from].group == entries_[to].group;
}

void ShapeEditor::offerMoves() {
  up_->setEnabled(canMove(-1));
  down_->setEnabled(canMove(1));
}

void ShapeEditor::moveEntry(int step) {
  if (!canMove(step)) return;
  const int from = table_->currentRow();
  std::swap(entries_[from], entries_[from + step]);
  FigureShape changed = shape();
  changed.order.clear();
  for (const Entry& entry : entries_) {
    if (entry.group != Group::Names) changed.order.push_back(entry.name.toStdString());
  }
  setShape(changed);
  load();
  table_->setCurrentCell(from + step, 0);
}

void ShapeEditor::reset() {
  for (const Entry& entry : entries_) setName(entry.name.toStdString(), {});
  setShape({});
  load();
}

}  // namespace lbpw::ui
