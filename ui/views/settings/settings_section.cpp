#include "ui/views/settings/settings_section.hpp"

#include "ui/models/settings_summary.hpp"
#include "ui/views/settings/parameter_editor.hpp"

namespace lbpw::ui {

SettingsSection::SettingsSection(Workspace& workspace, const char* name, const QString& title, Summary summary)
    : workspace_(workspace), summary_(std::move(summary)), header_(makeButton({}, name, ButtonRole::Fold)) {
  QHBoxLayout* line = row({arrow_, makeLabel(title, TextRole::Heading), {summaryLabel_, 1}}, 6);
  line->addStretch();
  summaryLabel_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  header_->setLayout(line);
  header_->setAccessibleName(title);
  header_->setMinimumHeight(fontMetrics().height() + 16);
  form_->setContentsMargins(0, 2, 0, kGap);
  form_->setVerticalSpacing(6);
  setLayout(column({makeRule(), header_, body_}, 0));
  setOpen(false);
  connect(header_, &QPushButton::clicked, this, [this] { setOpen(body_->isHidden()); });
  for (const Part* part : std::initializer_list<Part*>{&workspace.settings, &workspace.corpus, &workspace.pixelBudget})
    connect(part, &Part::changed, this, &SettingsSection::load);
}

void SettingsSection::setOpen(bool open) {
  body_->setVisible(open);
  summaryLabel_->setHidden(open);
  arrow_->setText(open ? "▾" : "▸");
}

template <class Value>
auto SettingsSection::writer(const Binding<Value>& binding) {
  return [this, set = binding.set](const Value& value) {
    workspace_.settings.change([&](Experiment& settings) { set(settings, value); });
  };
}

QSpinBox* SettingsSection::addInteger(const Field& field, int least, int most, const Binding<int>& binding) {
  QSpinBox* box = makeSpinBox(field.name, least, most);
  box->setSpecialValueText(field.blank);
  connect(box, &QSpinBox::valueChanged, this, writer(binding));
  addRow(field, box, [box, get = binding.get](const Experiment& settings) { setQuietly(box, get(settings)); });
  return box;
}

void SettingsSection::addReal(const Field& field, double least, double most, const Binding<double>& binding) {
  QDoubleSpinBox* box = makeRealSpinBox(field.name, least, most);
  box->setSpecialValueText(field.blank);
  connect(box, &QDoubleSpinBox::valueChanged, this, writer(binding));
  addRow(field, box, [box, get = binding.get](const Experiment& settings) { setQuietly(box, get(settings)); });
}

void SettingsSection::addSwitch(const Field& field, const Binding<bool>& binding) {
  QCheckBox* box = makeCheckBox(field.name, field.label);
  connect(box, &QCheckBox::clicked, this, writer(binding));
  addRow({field.name, {}, field.help, field.applies}, box,
         [box, get = binding.get](const Experiment& settings) { box->setChecked(get(settings)); });
}

void SettingsSection::addChoice(const Field& field, const QStringList& choices, const Binding<int>& binding) {
  QComboBox* box = makeComboBox(field.name, 6, choices);
  connect(box, &QComboBox::activated, this, writer(binding));
  addRow(field, box, [box, get = binding.get](const Experiment& settings) { box->setCurrentIndex(get(settings)); });
}

void SettingsSection::addText(const Field& field, const Binding<QString>& binding) {
  QLineEdit* line = makeLineEdit(field.name, field.blank);
  connect(line, &QLineEdit::editingFinished, this, [this, line, write = writer(binding)] {
    write(line->text());
    load();  // Shows what was understood, even if that changed nothing.
  });
  addRow(field, line, [line, get = binding.get](const Experiment& settings) { line->setText(get(settings)); });
}

void SettingsSection::addShared(const Parameter& parameter, const Condition& applies) {
  const auto get = [this, parameter](const Experiment& settings) {
    return shownValue(parameter, settings, workspace_.corpus() ? workspace_.corpus()->kind() : MediaKind::Image);
  };
  const auto set = [get, name = parameter.name](Experiment& settings, const std::string& value) {
    if (value != get(settings)) settings.shared[name] = value;
  };
  const ParameterInput input = addParameter(*form_, parameter, writer<std::string>({get, set}));
  rows_.push_back({input.widget, applies, [=](const Experiment& settings) { input.show(qt(get(settings))); }});
}

void SettingsSection::addRow(const Field& field, QWidget* input, std::function<void(const Experiment&)> load) {
  addInput(*form_, field.label, input, field.help);
  rows_.push_back({input, field.applies, std::move(load)});
}

void SettingsSection::load() {
  const Experiment settings = workspace_.settings();
  summaryLabel_->setText(summary_(settings));
  header_->setToolTip(plainTip(summaryLabel_->text()));
  for (const Row& entry : rows_) {
    entry.load(settings);
    form_->setRowVisible(entry.input, !entry.applies || entry.applies(settings));
  }
}

}  // namespace lbpw::ui
