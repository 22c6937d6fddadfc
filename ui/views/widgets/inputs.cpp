#include "ui/views/widgets/inputs.hpp"

#include <QDialog>
#include <QHeaderView>
#include <QWheelEvent>
#include <algorithm>

namespace lbpw::ui {
namespace {

template <class SpinBox>
class PatientSpinBox : public SpinBox {
 public:
  explicit PatientSpinBox(const QString& name) {
    this->setObjectName(name);
    this->setKeyboardTracking(false);
    this->setFocusPolicy(Qt::StrongFocus);
    this->setMinimumSize(60, this->fontMetrics().height() + 11);  // As high as a combo box.
  }

 protected:
  void wheelEvent(QWheelEvent* event) override { this->hasFocus() ? SpinBox::wheelEvent(event) : event->ignore(); }
};

/// Shows 0.5 and 32, not 0.500000 and 32.000000.
class BriefSpinBox : public PatientSpinBox<QDoubleSpinBox> {
 public:
  using PatientSpinBox::PatientSpinBox;
  QString textFromValue(double value) const override {
    return QString::number(value, 'f', QLocale::FloatingPointShortest);
  }
};

/// A click anywhere takes the handle there.
class JumpingSlider : public QSlider {
 public:
  JumpingSlider() : QSlider(Qt::Horizontal) {}

 protected:
  void mousePressEvent(QMouseEvent* event) override {
    constexpr int kHandle = 14;
    if (event->buttons().testFlag(Qt::LeftButton))
      setValue(
          QStyle::sliderValueFromPosition(minimum(), maximum(), event->pos().x() - kHandle / 2, width() - kHandle));
    event->accept();
  }
  void mouseMoveEvent(QMouseEvent* event) override { mousePressEvent(event); }
};

}  // namespace

QSpinBox* makeSpinBox(const QString& name, int least, int most) {
  auto* box = new PatientSpinBox<QSpinBox>(name);
  box->setRange(least, most);
  return box;
}

QDoubleSpinBox* makeRealSpinBox(const QString& name, double least, double most) {
  auto* box = new BriefSpinBox(name);
  box->setDecimals(9);
  box->setRange(least, most);
  box->setSingleStep(most <= 1 ? 0.05 : 1);
  return box;
}

QComboBox* makeComboBox(const QString& name, int letters, const QStringList& items, const QString& tip) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(letters);
  box->setMaxVisibleItems(20);
  box->setToolTip(tip);
  box->setFocusPolicy(Qt::StrongFocus);
  setItems(box, items, 0);
  return box;
}

void setItems(QComboBox* box, const QStringList& items, int current) {
  const QSignalBlocker quiet(box);
  QStringList present;
  for (int item = 0; item < box->count(); ++item) present << box->itemText(item);
  if (present != items) {
    box->clear();
    box->addItems(items);
    box->view()->setMinimumWidth(std::min(box->view()->sizeHintForColumn(0) + 24, 480));
  }
  box->setCurrentIndex(current);
}

void setItems(QComboBox* box, const QStringList& items) {
  setItems(box, items, int(std::max<qsizetype>(0, items.indexOf(box->currentText()))));
}

QSlider* makeSlider(const char* name) {
  auto* slider = new JumpingSlider;
  slider->setObjectName(name);
  slider->setMinimumHeight(18);
  return slider;
}

QCheckBox* makeCheckBox(const QString& name, const QString& text, bool checked) {
  auto* box = new QCheckBox(text);
  box->setObjectName(name);
  box->setChecked(checked);
  return box;
}

QLineEdit* makeLineEdit(const QString& name, const QString& hint, const QString& text) {
  auto* line = new QLineEdit(text);
  line->setObjectName(name);
  line->setPlaceholderText(hint);
  line->setAccessibleName(hint);
  return line;
}

QFormLayout* formOf(std::initializer_list<std::pair<QString, QWidget*>> rows) {
  auto* form = new QFormLayout;
  form->setContentsMargins({});
  for (const auto& [label, input] : rows) form->addRow(label, input);
  return form;
}

void addInput(QFormLayout& form, const QString& label, QWidget* input, const QString& help) {
  label.isEmpty() ? form.addRow(input) : form.addRow(label, input);
  if (!help.isEmpty()) input->setToolTip(plainTip(help));
  if (QWidget* title = form.labelForField(input)) title->setToolTip(input->toolTip());
}

QDialogButtonBox* buttonsOf(QDialog& dialog, QDialogButtonBox::StandardButtons which) {
  auto* buttons = new QDialogButtonBox(which);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  return buttons;
}

QTableView* makeTable(const char* name, QAbstractItemModel* model) {
  auto* table = new QTableView;
  table->setObjectName(name);
  table->setModel(model);
  table->setSelectionBehavior(QAbstractItemView::SelectRows);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table->setShowGrid(false);
  table->setWordWrap(false);
  table->setTabKeyNavigation(false);
  table->verticalHeader()->hide();
  table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 10);
  table->horizontalHeader()->setHighlightSections(false);
  table->horizontalHeader()->setResizeContentsPrecision(50);
  return table;
}

QTableView* makeFilledTable(const char* name, QAbstractItemModel* model, std::initializer_list<int> fitted) {
  QTableView* table = makeTable(name, model);
  table->setTextElideMode(Qt::ElideMiddle);
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  for (const int column : fitted)
    table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
  return table;
}

}  // namespace lbpw::ui
