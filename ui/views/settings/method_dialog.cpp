#include "ui/views/settings/method_dialog.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>

#include "ui/models/settings_summary.hpp"
#include "ui/models/text.hpp"
#include "ui/views/settings/parameter_editor.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

MethodDialog::MethodDialog(MethodSpec spec, const ParameterValues& shared, MediaKind kind, QWidget* parent)
    : QDialog(parent),
      spec_(std::move(spec)),
      shared_(shared),
      kind_(kind),
      problem_(makeParagraph({}, TextRole::Problem)) {
  const Method& method = findMethod(spec_.name);
  setWindowTitle(qt(method.title));
  setMinimumWidth(420);
  auto* buttons =
      new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel | QDialogButtonBox::RestoreDefaults);
  connect(buttons, &QDialogButtonBox::accepted, this, &MethodDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* form = new QFormLayout;
  for (const Parameter& parameter : method.parameters) {
    const std::string inherited = inheritedValue(parameter, shared, kind);
    auto* editor = new ParameterEditor(parameter);
    editor->setValue(spec_.values.contains(parameter.name) ? spec_.values.at(parameter.name) : inherited);
    editor->addTo(*form);
    const auto take = [this, inherited, name = parameter.name](const std::string& value) {
      spec_.values.erase(name);
      if (value != inherited) spec_.values[name] = value;
      check();
    };
    connect(editor, &ParameterEditor::edited, this, take);
    connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, this, [=] {
      editor->setValue(inherited);
      take(inherited);
    });
  }

  QVBoxLayout* sheet =
      column({makeParagraph(qt(method.summary), TextRole::Muted), widgetOf(form), problem_, nullptr, buttons});
  form->setContentsMargins({});
  sheet->setContentsMargins(16, 16, 16, 16);
  setLayout(sheet);
  check();
}

void MethodDialog::accept() {
  setFocus();  // Completes a value that is still being typed.
  if (check()) QDialog::accept();
}

bool MethodDialog::check() {
  showText(problem_, problemWith({.methods = {spec_}, .shared = shared_}, kind_));
  return problem_->text().isEmpty();
}

}  // namespace lbpw::ui
