#include "ui/views/settings/method_list.hpp"

#include <algorithm>

#include "ui/models/settings_summary.hpp"
#include "ui/models/text.hpp"
#include "ui/views/settings/method_dialog.hpp"

namespace lbpw::ui {

MethodList::MethodList(Workspace& workspace) : workspace_(workspace) {
  QPushButton* add = makeButton(tr("+ Add"), "addMethod", ButtonRole::Quiet);
  add->setToolTip(tr("Add a method to the comparison"));
  add->setMenu(menu_);
  menu_->setToolTipsVisible(true);
  connect(menu_, &QMenu::aboutToShow, this, &MethodList::fillMenu);
  rows_->setSpacing(4);
  QHBoxLayout* shortcuts =
      row({makeShortcut(tr("+ Sample-MI"), "addSampleMi", {"sample-mi"}, qt(findMethod("sample-mi").summary)),
           makeShortcut(tr("+ Wide MCMI"), "addWide", {"mcmi", {{"neighbourhood", "wide"}}},
                        tr("MCMI choosing from the wide pool: bit tests at three scales and of several kinds")),
           nullptr},
          4);
  setLayout(column({widgetOf(row({makeLabel(tr("Methods"), TextRole::Heading), nullptr, add})), widgetOf(rows_),
                    widgetOf(shortcuts)},
                   4));
  follow({&workspace_.settings, &workspace_.corpus});
}

QWidget* MethodList::makeShortcut(const QString& label, const char* name, const MethodSpec& spec, const QString& tip) {
  QPushButton* button = makeButton(label, name, ButtonRole::Chip);
  button->setToolTip(plainTip(tip));
  connect(button, &QPushButton::clicked, this, [this, spec] { add(spec); });
  connect(&workspace_.settings, &Part::changed, button,
          [=, this] { button->setHidden(std::ranges::count(workspace_.settings().methods, spec) > 0); });
  return button;
}

void MethodList::refresh() {
  listed_ = workspace_.settings().methods;
  clearLayout(rows_);
  for (std::size_t place = 0; place < listed_.size(); ++place) {
    QWidget* row = makeRow(place);
    rows_->addWidget(row);
    row->show();  // Else the list would be empty for a turn of the event loop.
  }
}

QWidget* MethodList::makeRow(std::size_t place) {
  const Method& method = findMethod(listed_[place].name);
  QLabel* title = makeElidedLabel();
  title->setText(qt(titleOf(listed_[place])));
  title->setToolTip(plainTip(title->text() + '\n' + qt(method.summary)));

  QPushButton* options = makeButton(tr("Options"), "methodOptions", ButtonRole::Quiet);
  options->setEnabled(!method.parameters.empty());
  connect(options, &QPushButton::clicked, this, [this, place] { adjust(listed_[place], place); });
  QPushButton* remove = makeButton("×", "removeMethod", ButtonRole::Quiet);
  remove->setToolTip(tr("Remove from the comparison"));
  connect(remove, &QPushButton::clicked, this,
          [this, place] { change([&](auto& methods) { methods.erase(methods.begin() + std::ptrdiff_t(place)); }); });

  auto* frame = new QFrame;
  frame->setProperty("role", "method");
  QHBoxLayout* line = row({{title, 1}, options, remove}, 0);
  line->setContentsMargins(kGap, 2, 2, 2);
  QStringList values;
  const MediaKind kind = workspace_.corpus() ? workspace_.corpus()->kind() : MediaKind::Image;
  for (const auto& [name, value] : unshownValues(listed_[place], workspace_.settings(), kind))
    values << qt(name + ' ' + value);
  QLabel* note = makeParagraph({}, TextRole::Muted);
  note->setObjectName("methodValues");
  note->setContentsMargins(kGap, 0, 2, 4);
  frame->setLayout(column({widgetOf(line), note}));
  frame->layout()->setSpacing(0);
  showText(note, values.join(", "));
  return frame;
}

void MethodList::fillMenu() {
  menu_->clear();
  if (!workspace_.corpus()) return;
  for (const auto& [family, heading] : {std::pair{Method::Family::Learned, tr("Learned")},
                                        {Method::Family::Classic, tr("Classic")},
                                        {Method::Family::RotationInvariant, tr("Rotation-invariant")}}) {
    menu_->addSeparator();
    bool first = true;
    for (const Method& method : allMethods()) {
      if (method.family != family || !method.accepts(workspace_.corpus()->kind())) continue;
      if (std::exchange(first, false)) menu_->addAction(heading)->setEnabled(false);
      QAction* action = menu_->addAction(qt(method.title), this, [this, name = method.name] { add({name}); });
      action->setData(qt(method.name));
      action->setToolTip(plainTip(qt(method.summary)));
    }
  }
}

void MethodList::add(const MethodSpec& spec) {
  if (std::ranges::count(listed_, spec) > 0) return adjust(spec, listed_.size());
  change([&](auto& methods) { methods.push_back(spec); });
}

void MethodList::adjust(const MethodSpec& spec, std::size_t place) {
  if (!workspace_.corpus()) return;
  MethodDialog dialog(spec, workspace_.settings().shared, workspace_.corpus()->kind(), this);
  if (dialog.exec() != QDialog::Accepted || std::ranges::count(listed_, dialog.spec()) > 0) return;
  change([&](auto& methods) { (place < methods.size() ? methods[place] : methods.emplace_back()) = dialog.spec(); });
}

void MethodList::change(const std::function<void(std::vector<MethodSpec>&)>& alter) {
  workspace_.settings.change([&](Experiment& settings) { alter(settings.methods); });
  catchUp();
}

}  // namespace lbpw::ui
