#include "ui/views/settings/parameter_editor.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>

#include "ui/models/text.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

ParameterEditor::ParameterEditor(const Parameter& parameter) : parameter_(parameter) {
  QWidget* input = makeInput();
  input->setAccessibleName(qt(parameter.label));
  setFocusProxy(input);
  setToolTip(plainTip(qt(parameter.help)));
  setLayout(row({input}));
}

void ParameterEditor::addTo(QFormLayout& form) {
  if (parameter_.type == Parameter::Type::Switch) return form.addRow(this);
  form.addRow(qt(parameter_.label), this);
  form.labelForField(this)->setToolTip(toolTip());
}

QWidget* ParameterEditor::makeInput() {
  const QString name = qt(parameter_.name);
  switch (parameter_.type) {
    case Parameter::Type::Integer: {
      QSpinBox* box = makeSpinBox(name, int(parameter_.least), int(parameter_.most));
      connect(box, &QSpinBox::valueChanged, this, [this](int value) { emit edited(std::to_string(value)); });
      show_ = [box](const QString& value) { setQuietly(box, int(value.toDouble())); };
      return box;
    }
    case Parameter::Type::Real: {
      QDoubleSpinBox* box = makeRealSpinBox(name, parameter_.least, parameter_.most);
      connect(box, &QDoubleSpinBox::valueChanged, this,
              [this, box](double value) { emit edited(box->textFromValue(value).toStdString()); });
      show_ = [box](const QString& value) { setQuietly(box, value.toDouble()); };
      return box;
    }
    case Parameter::Type::Switch: {
      auto* box = new QCheckBox(qt(parameter_.label));
      box->setObjectName(name);
      connect(box, &QCheckBox::clicked, this, [this](bool on) { emit edited(on ? "yes" : "no"); });
      show_ = [box](const QString& value) { box->setChecked(value == "yes"); };
      return box;
    }
    default:
      return makeChoice();
  }
}

QWidget* ParameterEditor::makeChoice() {
  QComboBox* box = makeComboBox(qt(parameter_.name), 6, qt(parameter_.choices));
  box->setPlaceholderText(tr("each its own"));
  const auto report = [this, box] { emit edited(box->currentText().trimmed().toStdString()); };
  connect(box, &QComboBox::activated, this, report);
  if (parameter_.type == Parameter::Type::Text) {
    box->setEditable(true);
    box->lineEdit()->setPlaceholderText(box->placeholderText());
    box->setCompleter(nullptr);
    box->setInsertPolicy(QComboBox::NoInsert);
    connect(box->lineEdit(), &QLineEdit::editingFinished, this, report);
  }
  show_ = [box](const QString& value) {
    box->setCurrentIndex(box->findText(value));
    box->setEditText(value);
  };
  return box;
}

}  // namespace lbpw::ui
