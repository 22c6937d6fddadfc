#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSlider>
#include <QSpinBox>
#include <QTableView>

#include "ui/views/widgets/widgets.hpp"

// Input widgets set up the one way that the window uses them. `name` is the object name.
namespace lbpw::ui {

/// Both report a typed number only once it is complete, and leave the wheel to the page unless they have the focus.
QSpinBox* makeSpinBox(const QString& name, int least, int most);
QDoubleSpinBox* makeRealSpinBox(const QString& name, double least, double most);

/// Its width does not depend on its items.
QComboBox* makeComboBox(const QString& name, int letters, const QStringList& items = {}, const QString& tip = {});
/// Replaces the items, if they differ, and sets the current one, without a signal.
void setItems(QComboBox* box, const QStringList& items, int current);
/// The same, with the item that was current, or else the first.
void setItems(QComboBox* box, const QStringList& items);

QSlider* makeSlider(const char* name);
QCheckBox* makeCheckBox(const QString& name, const QString& text, bool checked = false);
/// `hint` is shown while it is empty.
QLineEdit* makeLineEdit(const QString& name, const QString& hint = {}, const QString& text = {});
/// Inputs beside their labels, without margins.
QFormLayout* formOf(std::initializer_list<std::pair<QString, QWidget*>> rows = {});
/// Without a `label` it takes the whole row. `help` is plain text.
void addInput(QFormLayout& form, const QString& label, QWidget* input, const QString& help);
/// They accept and reject `dialog`.
QDialogButtonBox* buttonsOf(QDialog& dialog, QDialogButtonBox::StandardButtons which);
/// Rows are chosen whole, one at a time.
QTableView* makeTable(const char* name, QAbstractItemModel* model);
/// The same with columns that share the width, but for the `fitted` ones, which are as wide as their contents.
QTableView* makeFilledTable(const char* name, QAbstractItemModel* model, std::initializer_list<int> fitted = {});

/// Sets a spin box or slider without a signal.
template <class Input, class Value>
void setQuietly(Input* input, Value value) {
  const QSignalBlocker quiet(input);
  if (input->value() != value) input->setValue(value);
}

}  // namespace lbpw::ui
