#pragma once

#include "core/features/parameters.hpp"
#include "ui/models/workspace.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// How one input reads and writes its part of an experiment.
template <class Value>
struct Binding {
  std::function<Value(const Experiment&)> get;
  std::function<void(Experiment&, Value)> set;
};

/// Binds a field of a member, such as `bindField(&Experiment::protocol, &Protocol::folds)`.
template <class Part, class Value>
Binding<Value> bindField(Part Experiment::*part, Value Part::*field) {
  return {[=](const Experiment& experiment) { return experiment.*part.*field; },
          [=](Experiment& experiment, Value value) { experiment.*part.*field = value; }};
}

/// An optional field as a number in which 0 stands for its absence.
template <class Part, class Value>
Binding<Value> bindOptional(Part Experiment::*part, std::optional<Value> Part::*field) {
  return {[=](const Experiment& experiment) { return (experiment.*part.*field).value_or(0); },
          [=](Experiment& experiment, Value value) {
            experiment.*part.*field = value > 0 ? std::optional(value) : std::nullopt;
          }};
}

/// A group of the experiment's settings that folds away to one line. Its inputs edit the workspace directly.
class SettingsSection : public QWidget {
 public:
  using Summary = std::function<QString(const Experiment&)>;
  using Condition = std::function<bool(const Experiment&)>;

  struct Field {
    const char* name;  ///< The input's object name.
    QString label;
    QString help;
    Condition applies;  ///< Where it does not, the row is hidden. If absent, always.
    QString blank;      ///< Stands for its least number, or for no text.
  };

  SettingsSection(Workspace& workspace, const char* name, const QString& title, Summary summary);

  void setOpen(bool open);

  QSpinBox* addInteger(const Field& field, int least, int most, const Binding<int>& binding);
  void addReal(const Field& field, double least, double most, const Binding<double>& binding);
  void addSwitch(const Field& field, const Binding<bool>& binding);
  void addChoice(const Field& field, const QStringList& choices, const Binding<int>& binding);
  void addText(const Field& field, const Binding<QString>& binding);
  /// One that looks after itself.
  void addWidget(QWidget* widget) { form_->addRow(widget); }
  /// One of the values that all methods share.
  void addShared(const Parameter& parameter, const Condition& applies = {});

 private:
  struct Row {
    QWidget* input;
    Condition applies;
    std::function<void(const Experiment&)> load;
  };

  void addRow(const Field& field, QWidget* input, std::function<void(const Experiment&)> load);
  void load();
  template <class Value>
  auto writer(const Binding<Value>& binding);

  Workspace& workspace_;
  Summary summary_;
  QPushButton* header_;
  QLabel* arrow_ = makeLabel({}, TextRole::Muted);
  QLabel* summaryLabel_ = makeElidedLabel(TextRole::Muted);
  QFormLayout* form_ = new QFormLayout;
  QWidget* body_ = widgetOf(form_);
  std::vector<Row> rows_;
};

}  // namespace lbpw::ui
