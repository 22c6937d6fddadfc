#pragma once

#include "core/dataset/dataset.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// One line for what the user should know about a dataset, with all of it a click away. Hidden while there is nothing.
class CautionLine : public QWidget {
 public:
  CautionLine();

  /// Its warnings and skipped files, with paths given from `root`.
  void showFor(const Dataset& dataset, const std::filesystem::path& root);

 private:
  QStringList cautions_;
  QLabel* first_ = makeElidedLabel(TextRole::Muted, "caution");
  QPushButton* more_ = makeButton({}, "cautions", ButtonRole::Quiet);
};

}  // namespace lbpw::ui
