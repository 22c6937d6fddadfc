#include <QMenu>
#include <algorithm>

#include "ui/views/settings/experiment_sections.hpp"
#include "ui/views/settings/parameter_editor.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {
namespace {

class MethodList : public LiveView {
 public:
  explicit MethodList(Workspace& workspace) : workspace_(workspace) {
    QPushButton* add = makeButton(tr("+ Add"), "addMethod", ButtonRole::Quiet);
    add->setToolTip(tr("Add a method to the comparison"));
    add->setMenu(menu_);
    menu_->setToolTipsVisible(true);
    connect(menu_, &QMenu::aboutToShow, this, &MethodList::fillMenu);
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

 private:
  /// A button that adds `spec`, and is there while that is not.
  QWidget* makeShortcut(const QString& label, const char* name, const MethodSpec& spec, const QString& tip) {
    QPushButton* button = makeButton(
        label, name, [this, spec] { add(spec); }, ButtonRole::Chip, plainTip(tip));
    connect(&workspace_.settings, &Part::changed, button,
            [=, this] { button->setHidden(std::ranges::count(workspace_.settings().methods, spec) > 0); });
    return button;
  }

  void refresh() override {
    listed_ = workspace_.settings().methods;
    clearLayout(rows_);
    for (std::size_t place = 0; place < listed_.size(); ++place) {
      QWidget* row = makeRow(place);
      rows_->addWidget(row);
      row->show();  // Else the list would be empty for a turn of the event loop.
    }
  }

  QWidget* makeRow(std::size_t place) {
    const Method& method = findMethod(listed_[place].name);
    QLabel* title = makeElidedLabel();
    title->setText(qt(titleOf(listed_[place])));
    title->setToolTip(plainTip(title->text() + '\n' + qt(method.summary)));

    const auto adjustIt = [this, place] { adjust(listed_[place], place); };
    QPushButton* options = makeButton(tr("Options"), "methodOptions", adjustIt, ButtonRole::Quiet);
    options->setEnabled(!method.parameters.empty());
    const auto drop = [this, place] { change([&](auto& all) { all.erase(all.begin() + std::ptrdiff_t(place)); }); };
    QPushButton* remove = makeButton("×", "removeMethod", drop, ButtonRole::Quiet, tr("Remove from the comparison"));
    auto* frame = new QFrame;
    frame->setProperty("role", "method");
    QStringList values;
    const MediaKind kind = workspace_.corpus() ? workspace_.corpus()->kind() : MediaKind::Image;
    for (const auto& [name, value] : unshownValues(listed_[place], workspace_.settings(), kind))
      values << qt(name) + ' ' + qt(value);
    QLabel* note = makeParagraph({}, TextRole::Muted, "methodValues");
    note->setContentsMargins(kGap, 0, 2, 4);
    frame->setLayout(column({widgetOf(row({{title, 1}, options, remove}, 0, {kGap, 2, 2, 2})), note}, 0));
    showText(note, values.join(", "));
    return frame;
  }

  void fillMenu() {
    menu_->clear();
    if (!workspace_.corpus()) return;
    for (const auto& [family, heading] : {std::pair{Method::Family::Learned, tr("Learned")},
                                          {Method::Family::Classic, tr("Classic")},
                                          {Method::Family::RotationInvariant, tr("Rotation-invariant")},
                                          {Method::Family::Pretrained, tr("Pretrained")}}) {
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

  void add(const MethodSpec& spec) {
    if (std::ranges::count(listed_, spec) > 0 || findMethod(spec.name).family == Method::Family::Pretrained)
      return adjust(spec, listed_.size());
    change([&](auto& methods) { methods.push_back(spec); });
  }

  /// Asks for the values of `spec`, and puts it at `place`, which may be the end.
  void adjust(const MethodSpec& spec, std::size_t place) {
    if (!workspace_.corpus()) return;
    const auto chosen = askForMethod(spec, workspace_.settings().shared, workspace_.corpus()->kind(), this);
    if (!chosen || std::ranges::count(listed_, *chosen) > 0) return;
    change([&](auto& methods) { (place < methods.size() ? methods[place] : methods.emplace_back()) = *chosen; });
  }

  void change(const std::function<void(std::vector<MethodSpec>&)>& alter) {
    workspace_.settings.change([&](Experiment& settings) {
      const auto place = std::ranges::find(listed_, settings.reference.value_or(MethodSpec())) - listed_.begin();
      alter(settings.methods);
      // An ablation's reference follows its method's options, and goes with it.
      if (!settings.reference || std::ranges::count(settings.methods, *settings.reference) > 0) return;
      const bool adjusted = settings.methods.size() == listed_.size() && place < std::ssize(listed_);
      settings.reference = adjusted ? std::optional(settings.methods[place]) : std::nullopt;
    });
    catchUp();
  }

  Workspace& workspace_;
  std::vector<MethodSpec> listed_;
  QVBoxLayout* rows_ = column({}, 4);
  QMenu* menu_ = new QMenu(this);
};

}  // namespace

QWidget* makeMethodList(Workspace& workspace) { return new MethodList(workspace); }

}  // namespace lbpw::ui
