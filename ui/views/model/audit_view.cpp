#include <algorithm>

#include "core/store/manifest_file.hpp"
#include "ui/views/model/model_views.hpp"

namespace lbpw::ui {
namespace {

/// Those that the model disagrees with are listed, and at least so many.
constexpr std::size_t kLeastSuspectsListed = 20;

QString decisionText(const DataSource& data, const Sample& sample, const std::string& label) {
  const auto decision = data.corrections.find(correctionKey(data, sample));
  if (decision == data.corrections.end()) return {};
  if (decision->second.empty()) return tr("Left out");
  return decision->second == label ? tr("Kept") : tr("Now %1").arg(qt(decision->second));
}

class AuditView : public LiveView {
 public:
  explicit AuditView(Workbench& bench)
      : workspace_(bench.workspace),
        launcher_(bench.launcher),
        nearest_(new NearestStrip("suspectNearest", bench.thumbnails)) {
    setObjectName("auditView");
    QPushButton* keep = makeButton(tr("Keep label"), "keepLabel", [this] {
      if (const Suspect* suspect = chosen()) decide(listed_->dataset.classes[suspect->sample.label]);
    });
    QPushButton* relabel = makeButton(tr("Relabel as"), "relabel", [this] {
      if (chosen()) decide(listed_->dataset.classes[newLabel_->currentIndex()]);
    });
    QPushButton* exclude = makeButton(tr("Leave out"), "excludeSample", [this] { decide({}); });
    chosen_->body()->addLayout(row({keep, nullptr, relabel, newLabel_, nullptr, exclude}));
    manifest_->setToolTip(tr("A CSV list of the dataset with your decisions applied, which opens as a dataset"));
    suspects_->addControl(manifest_);
    setLayout(column({{suspects_, 1}, chosen_}));

    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &AuditView::showChosen);
    connect(again_, &QPushButton::clicked, &launcher_, &ExperimentLauncher::auditLabels);
    connect(manifest_, &QPushButton::clicked, this, [this] {
      saveAs(this, tr("Export manifest"), "labels", {"CSV (*.csv)"},
             [data = workspace_.settings().data](const auto& file, const Job& job) {
               saveManifest(data, file, Overwrite::Yes, job);
             });
    });
    follow(&launcher_, &ExperimentLauncher::activityChanged);
    follow({&workspace_.audit, &workspace_.corpus, &workspace_.settings});
  }

 private:
  void refresh() override {
    if (listed_ != workspace_.audit()) list();
    table_->viewport()->update();
    const bool open = workspace_.corpus() != nullptr;
    const bool shown = listed_ && !launcher_.auditing();
    chosen_->setVisible(shown);
    setFixedHeight(shown ? 540 : 150);
    again_->setVisible(shown);
    again_->setEnabled(open);
    suspects_->setTitle(!shown ? tr("Labels that look wrong")
                               : tr("The model disagrees with %1 of %2")
                                     .arg(listed_->doubtful())
                                     .arg(countText(listed_->suspects.size(), tr("label"), tr("labels"))));
    if (shown) {
      gate_->open();
    } else if (launcher_.auditing() || !open) {
      gate_->say(open ? tr("Checking the labels…") : tr("Open a dataset to check its labels."));
    } else {
      gate_->say(
          tr("Each sample is shown to a model that was trained without it. Those that it takes for another class "
             "come first."),
          {tr("Check the labels"), [this] { launcher_.auditLabels(); }});
    }

    manifest_->setEnabled(open);
  }

  void list() {
    listed_ = workspace_.audit();
    const std::size_t count =
        listed_ ? std::min(listed_->suspects.size(), std::max(listed_->doubtful(), kLeastSuspectsListed)) : 0;
    rows_.show(count, [this, audit = listed_](int row, int column) -> TableCell {
      const auto& [sample, suggested, score, nearest] = audit->suspects[row];
      const std::vector<std::string>& classes = audit->dataset.classes;
      if (column == 0) return fileCell(sample.path);
      if (column == 1) return {qt(classes[sample.label])};
      if (column == 2) return {.text = qt(classes[suggested]), .strong = suggested != sample.label};
      if (column == 3) return {percentText(score), score};
      return {decisionText(workspace_.settings().data, sample, classes[sample.label])};
    });
    table_->setCurrentIndex(rows_.index(0, 0));
  }

  void showChosen() {
    const Suspect* suspect = chosen();
    if (!suspect) return nearest_->showTiles({});
    const std::vector<std::string>& classes = listed_->dataset.classes;
    nearest_->showBeside({suspect->sample.path, qt(classes[suspect->sample.label]), tr("this sample")},
                         suspect->nearest, classes);
    setItems(newLabel_, qt(classes), suspect->suggested);
  }

  const Suspect* chosen() const {
    const int row = table_->currentIndex().row();
    return listed_ && row >= 0 ? &listed_->suspects[row] : nullptr;
  }

  /// An empty label leaves the sample out. It moves on to the next.
  void decide(const std::string& label) {
    const Suspect* suspect = chosen();
    if (!suspect) return;
    workspace_.correct(label.empty() ? tr("leaving out a sample") : tr("labelling a sample"), [&](Corrections& all) {
      all[correctionKey(workspace_.settings().data, suspect->sample)] = label;
    });
    table_->setCurrentIndex(rows_.index(std::min(table_->currentIndex().row() + 1, rows_.rowCount() - 1), 0));
  }

  Workspace& workspace_;
  ExperimentLauncher& launcher_;
  std::shared_ptr<const LabelAudit> listed_;
  TextTableModel rows_{{tr("File"), tr("Label"), tr("Looks like"), tr("Doubt"), tr("Your decision")}};

  QTableView* table_ = makeFilledTable("suspects", &rows_, {3});
  Gate* gate_ = new Gate(table_);
  QPushButton* again_ = makeButton(tr("Check again"), "auditAgain", ButtonRole::Quiet);
  Card* suspects_ = new Card({}, {{gate_, 1}}, {again_});
  QComboBox* newLabel_ = makeComboBox("newLabel", 14);
  QPushButton* manifest_ = makeButton(tr("Export manifest…"), "exportManifest", ButtonRole::Quiet);
  NearestStrip* nearest_;
  Card* chosen_ = new Card(tr("Beside the samples most like it"), {nearest_});
};

}  // namespace

QWidget* makeAuditView(Workbench& bench) { return new AuditView(bench); }

}  // namespace lbpw::ui
