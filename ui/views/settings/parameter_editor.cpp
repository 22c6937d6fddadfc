#include "ui/views/settings/parameter_editor.hpp"

#include <QDialog>

#include "ui/models/settings_summary.hpp"
#include "ui/views/widgets/dialogs.hpp"

namespace lbpw::ui {
namespace {

ParameterInput inputFor(const Parameter& parameter, const ParameterEdited& edited) {
  const QString name = qt(parameter.name);
  if (parameter.type == Parameter::Type::Integer) {
    QSpinBox* box = makeSpinBox(name, int(parameter.least), int(parameter.most));
    QObject::connect(box, &QSpinBox::valueChanged, box, [=](int value) { edited(std::to_string(value)); });
    return {box, [box](const QString& value) { setQuietly(box, int(value.toDouble())); }};
  }
  if (parameter.type == Parameter::Type::Real) {
    QDoubleSpinBox* box = makeRealSpinBox(name, parameter.least, parameter.most);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box,
                     [=](double value) { edited(box->textFromValue(value).toStdString()); });
    return {box, [box](const QString& value) { setQuietly(box, value.toDouble()); }};
  }
  if (parameter.type == Parameter::Type::Switch) {
    QCheckBox* box = makeCheckBox(name, qt(parameter.label));
    QObject::connect(box, &QCheckBox::clicked, box, [=](bool on) { edited(on ? "yes" : "no"); });
    return {box, [box](const QString& value) { box->setChecked(value == "yes"); }};
  }
  if (parameter.type == Parameter::Type::File) {
    QLineEdit* line = makeLineEdit(name + "Path", tr("none"));
    const auto report = [=] {
      line->setModified(false);
      edited(line->text().toStdString());
    };
    QObject::connect(line, &QLineEdit::editingFinished, line, report);
    const auto browse = [=] {
      const std::filesystem::path file = askForNetwork(line, tr("Choose a network"), pathOf(line->text()));
      if (file.empty()) return;
      line->setText(shown(file));
      report();
    };
    QWidget* both = widgetOf(row({{line, 1}, makeButton(tr("Browse…"), "browse", browse)}, 4));
    both->setObjectName(name);
    both->setFocusProxy(line);
    return {both, [line](const QString& value) {
              if (!line->hasFocus() || !line->isModified()) line->setText(value);
            }};
  }
  QComboBox* box = makeComboBox(name, 6, qt(parameter.choices));
  box->setPlaceholderText(parameter.optional ? tr("usual") : tr("each its own"));
  const auto report = [=] { edited(box->currentText().trimmed().toStdString()); };
  QObject::connect(box, &QComboBox::activated, box, report);
  if (parameter.type == Parameter::Type::Text) {
    box->setEditable(true);
    box->lineEdit()->setPlaceholderText(box->placeholderText());
    box->setCompleter(nullptr);
    box->setInsertPolicy(QComboBox::NoInsert);
    QObject::connect(box->lineEdit(), &QLineEdit::editingFinished, box, report);
  }
  return {box, [box](const QString& value) {
            box->setCurrentIndex(box->findText(value));
            box->setEditText(value);
          }};
}

}  // namespace

ParameterInput addParameter(QFormLayout& form, const Parameter& parameter, const ParameterEdited& edited) {
  ParameterInput input = inputFor(parameter, edited);
  input.widget->setAccessibleName(qt(parameter.label));
  addInput(form, parameter.type == Parameter::Type::Switch ? QString() : qt(parameter.label), input.widget,
           qt(parameter.help));
  return input;
}

std::optional<MethodSpec> askForMethod(MethodSpec spec, const ParameterValues& shared, MediaKind kind,
                                       QWidget* parent) {
  const Method& method = findMethod(spec.name);
  QLabel* problem = makeParagraph({}, TextRole::Problem);
  const auto check = [&] { showText(problem, problemWith({.methods = {spec}, .shared = shared}, kind)); };
  QDialog dialog(parent);
  dialog.setWindowTitle(qt(method.title));
  dialog.setMinimumWidth(420);
  QDialogButtonBox* buttons = buttonsOf(dialog, QDialogButtonBox::Cancel | QDialogButtonBox::RestoreDefaults);
  QObject::disconnect(buttons, &QDialogButtonBox::accepted, &dialog, nullptr);
  QObject::connect(buttons->addButton(QDialogButtonBox::Ok), &QPushButton::clicked, &dialog, [&] {
    dialog.setFocus();  // Completes a value that is still being typed.
    if (problem->text().isEmpty()) dialog.accept();
  });

  QFormLayout* form = formOf();
  for (const Parameter& parameter : method.parameters) {
    const std::string inherited = inheritedValue(parameter, shared, kind);
    const auto take = [&, inherited, name = parameter.name](const std::string& value) {
      spec.values.erase(name);
      if (value != inherited) spec.values[name] = value;
      check();
    };
    const ParameterInput input = addParameter(*form, parameter, take);
    input.show(qt(spec.values.contains(parameter.name) ? spec.values.at(parameter.name) : inherited));
    QObject::connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, &dialog, [=] {
      input.show(qt(inherited));
      take(inherited);
    });
  }
  QLabel* summary = makeParagraph(qt(method.summary), TextRole::Muted);
  dialog.setLayout(column({summary, widgetOf(form), problem, nullptr, buttons}, kGap, {16, 16, 16, 16}));
  check();
  return dialog.exec() == QDialog::Accepted ? std::optional(spec) : std::nullopt;
}

}  // namespace lbpw::ui
