#pragma once

#include <QWidget>
#include <functional>

#include "core/features/parameters.hpp"

class QFormLayout;

namespace lbpw::ui {

/// The input that suits a method's parameter, made from its declaration.
class ParameterEditor : public QWidget {
  Q_OBJECT

 public:
  explicit ParameterEditor(const Parameter& parameter);

  /// Without a signal.
  void setValue(const std::string& value) { show_(QString::fromStdString(value)); }
  /// As a row under the parameter's label.
  void addTo(QFormLayout& form);

 signals:
  void edited(const std::string& value);

 private:
  QWidget* makeInput();
  QWidget* makeChoice();

  Parameter parameter_;
  std::function<void(const QString&)> show_;
};

}  // namespace lbpw::ui
