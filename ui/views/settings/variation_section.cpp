#include <QMenu>
#include <QRegularExpression>
#include <algorithm>

#include "core/tasks/sweeps.hpp"
#include "ui/views/settings/experiment_sections.hpp"
#include "ui/views/settings/settings_section.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {
namespace {

/// The sweeps or the tunings: a row for each, and a menu of the settings that can be added.
class VariedList : public LiveView {
 public:
  VariedList(Workspace& workspace, bool tunes) : workspace_(workspace), tunes_(tunes) {
    QPushButton* add = makeButton(tunes ? tr("+ Tune a setting") : tr("+ Sweep a setting"),
                                  tunes ? "addTuning" : "addSweep", ButtonRole::Quiet);
    add->setToolTip(tunes ? tr("Its value is chosen inside each training set")
                          : tr("The methods are tested again at each of its values"));
    add->setMenu(menu_);
    connect(menu_, &QMenu::aboutToShow, this, &VariedList::fillMenu);
    setLayout(column({widgetOf(rows_), row({add, nullptr})}, 2));
    follow({&workspace.settings});
  }

 private:
  void refresh() override {
    const std::vector<Sweep>& all = workspace_.settings().*member_;
    // The rows stay while their values are typed.
    if (const auto keys = mapped(all, &Sweep::key); std::exchange(keys_, keys) != keys) {
      clearLayout(rows_);
      lines_ = mapped(keys, std::bind_front(&VariedList::addRow, this));
    }
    for (std::size_t place = 0; place < all.size(); ++place) {
      if (!lines_[place]->isModified()) lines_[place]->setText(qt(all[place].values).join(' '));
    }
  }

  QLineEdit* addRow(const std::string& key) {
    QLabel* title = makeElidedLabel();
    title->setText((tunes_ ? tr("Tune %1") : tr("Sweep %1")).arg(qt(key)));
    QLineEdit* values = makeLineEdit(qt(key) + (tunes_ ? "TuningValues" : "SweepValues"));
    values->setToolTip(tr("The values to try, with spaces between"));
    connect(values, &QLineEdit::editingFinished, this, [=, this] {
      if (!values->isModified()) return;
      values->setModified(false);
      const QStringList words = values->text().split(QRegularExpression("[\\s,;]+"), Qt::SkipEmptyParts);
      change([&](std::vector<Sweep>& all) {
        const auto own = std::ranges::find(all, key, &Sweep::key);
        if (own != all.end() && !words.isEmpty()) own->values = mapped(words, &QString::toStdString);
      });
      invalidate();
    });
    const auto drop = [this, key] {
      change([&](std::vector<Sweep>& all) { std::erase_if(all, [&](const Sweep& one) { return one.key == key; }); });
    };
    auto* frame = new QFrame;
    frame->setProperty("role", "method");
    frame->setLayout(
        column({row({{title, 1}, makeButton("×", "removeVaried", drop, ButtonRole::Quiet, tr("Remove"))}), values}, 0,
               {kGap, 0, 4, 5}));
    rows_->addWidget(frame);
    frame->show();
    return values;
  }

  void fillMenu() {
    menu_->clear();
    const Experiment& settings = workspace_.settings();
    for (const SweepInfo& info : sweepsFor(settings)) {
      const auto has = [&](const std::vector<Sweep>& all) {
        return std::ranges::count(all, info.key, &Sweep::key) > 0;
      };
      if ((tunes_ && !info.tunable) || has(settings.sweeps) || has(settings.tunings)) continue;
      menu_->addAction(qt(info.title), this, [this, info] {
        change([&](std::vector<Sweep>& all) { all.push_back({info.key, info.usualValues}); });
      });
    }
  }

  void change(const std::function<void(std::vector<Sweep>&)>& alter) {
    workspace_.settings.change([&](Experiment& settings) {
      alter(settings.*member_);
      settings.cross = settings.cross && settings.sweeps.size() == 2;
    });
  }

  Workspace& workspace_;
  bool tunes_;
  std::vector<Sweep> Experiment::*member_ = tunes_ ? &Experiment::tunings : &Experiment::sweeps;
  std::vector<std::string> keys_;
  std::vector<QLineEdit*> lines_;
  QVBoxLayout* rows_ = column({}, 4);
  QMenu* menu_ = new QMenu(this);
};

QWidget* makeReferenceChooser(Workspace& workspace) {
  QComboBox* box =
      makeComboBox("reference", 6, {},
                   tr("An ablation tests each other method against this one, and corrects for those tests alone"));
  QObject::connect(box, &QComboBox::activated, box, [&workspace](int choice) {
    workspace.settings.change([choice](Experiment& settings) {
      settings.reference = choice == 0 ? std::nullopt : std::optional(settings.methods.at(choice - 1));
    });
  });
  auto* view = new LiveView(row({makeLabel(tr("Test against")), {box, 1}}));
  view->follow({&workspace.settings});
  view->onRefresh([box, &workspace] {
    const Experiment& settings = workspace.settings();
    QStringList titles{tr("each other")};
    int chosen = 0;
    for (const MethodSpec& method : settings.methods) {
      if (method == settings.reference) chosen = int(titles.size());
      titles << methodTitle(settings.taskKind(), method);
    }
    setItems(box, titles, chosen);
  });
  return view;
}

}  // namespace

QWidget* variationSection(Workspace& workspace) {
  auto* section = new SettingsSection(workspace, "variationSection", tr("Vary"), variationsSummary);
  section->addWidget(new VariedList(workspace, false));
  section->addSwitch({"cross", tr("Cross them, for a heat map"), tr("Every pair of the two sweeps' values is tested."),
                      [](const Experiment& e) { return e.sweeps.size() == 2; }},
                     {[](const Experiment& e) { return e.cross; }, [](Experiment& e, bool on) { e.cross = on; }});
  section->addWidget(new VariedList(workspace, true));
  section->addWidget(makeReferenceChooser(workspace));
  return section;
}

}  // namespace lbpw::ui
