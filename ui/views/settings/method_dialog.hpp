#pragma once

#include <QDialog>

#include "core/features/method.hpp"

class QLabel;

namespace lbpw::ui {

/// The form of one method, made from its declaration. It accepts only values that can run.
class MethodDialog : public QDialog {
 public:
  MethodDialog(MethodSpec spec, const ParameterValues& shared, MediaKind kind, QWidget* parent);

  /// With only the values that differ from those it would inherit.
  const MethodSpec& spec() const { return spec_; }
  void accept() override;

 private:
  bool check();

  MethodSpec spec_;
  ParameterValues shared_;
  MediaKind kind_;
  QLabel* problem_;
};

}  // namespace lbpw::ui
