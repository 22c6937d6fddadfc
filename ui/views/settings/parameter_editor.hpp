#pragma once

#include <QWidget>

#include "core/features/method.hpp"
#include "core/features/parameters.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// The input that suits a method's parameter, made from its declaration.
struct ParameterInput {
  QWidget* widget;
  std::function<void(const QString&)> show;  ///< Sets its value without calling `edited`.
};
using ParameterEdited = std::function<void(const std::string& value)>;
/// As a row of `form`, under the parameter's label.
ParameterInput addParameter(QFormLayout& form, const Parameter& parameter, const ParameterEdited& edited);

/// The form of one method. It accepts only values that can run, and keeps only those that differ from the ones it would
/// inherit. Absent if the user cancels.
std::optional<MethodSpec> askForMethod(MethodSpec spec, const ParameterValues& shared, MediaKind kind, QWidget* parent);

}  // namespace lbpw::ui
