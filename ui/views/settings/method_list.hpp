#pragma once

#include <QMenu>

#include "ui/models/workspace.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {

/// The methods to compare, with the means to add, adjust and remove them.
class MethodList : public LiveView {
 public:
  explicit MethodList(Workspace& workspace);

 private:
  /// A button that adds `spec`, and is there while that is not.
  QWidget* makeShortcut(const QString& label, const char* name, const MethodSpec& spec, const QString& tip);
  void refresh() override;
  QWidget* makeRow(std::size_t place);
  void fillMenu();
  void add(const MethodSpec& spec);
  /// Asks for the values of `spec`, and puts it at `place`, which may be the end.
  void adjust(const MethodSpec& spec, std::size_t place);
  void change(const std::function<void(std::vector<MethodSpec>&)>& alter);

  Workspace& workspace_;
  std::vector<MethodSpec> listed_;
  QVBoxLayout* rows_ = column();
  QMenu* menu_ = new QMenu(this);
};

}  // namespace lbpw::ui
