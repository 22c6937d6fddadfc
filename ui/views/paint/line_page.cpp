#include "ui/views/paint/line_page.hpp"

#include <QFileDialog>
#include <QTableView>

#include "core/base/number_text.hpp"
#include "core/store/folder_watch.hpp"
#include "ui/figures/plots/line_figure.hpp"
#include "ui/models/text.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

constexpr std::size_t kPartsOnShow = 200;

TableCell partCell(const Prediction& part, int column) {
  const std::string finding = part.defects.empty() ? part.reason : areaText(defectArea(part.defects), part.pixelSize);
  const std::array texts{part.path.filename().string(), verdictText(part.verdict()),
                         part.score ? fixedText(*part.score, 2) : std::string(), finding};
  return {.text = qt(texts.at(column)), .strong = part.verdict() != Verdict::Good};
}

}  // namespace

LinePage::LinePage(Workbench& bench)
    : bench_(bench), watching_(bench.jobs, Lane::Background), rejects_(new Gallery("rejects", bench.thumbnails)) {
  auto* last = new Card(tr("Last parts"));
  last->body()->addWidget(makeTable("lastParts", &rows_));
  auto* rejected = new Card(tr("Not good"));
  rejected->body()->addWidget(rejects_);
  setLayout(column({widgetOf(row({toggle_, countsLabel_, nullptr})), noteLabel_, warningLabel_}));
  auto* page = static_cast<QVBoxLayout*>(layout());
  page->addWidget(trend_, 1);
  page->addWidget(widgetOf(row({last, rejected})), 1);
  connect(toggle_, &QPushButton::clicked, this, [this] {
    if (watching_.busy()) {
      watching_.cancel();
      note_ = tr("Stopped. Watching the same folder again goes on from here.");
    } else if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Watch a folder"));
               !folder.isEmpty()) {
      folder_ = pathOf(folder);
      watch();
    }
    invalidate();
  });
  connect(&watching_, &JobSlot::failed, this, [this](const QString& reason) {
    note_.clear();
    warning_ = tr("Nothing is being watched. %1").arg(reason);
    invalidate();
  });
  follow({&bench.models});
}

void LinePage::watch() {
  model_ = bench_.models.any();
  parts_.clear();
  counts_ = {};
  warning_.clear();
  watching_.start(tr("Watch %1").arg(shown(folder_.filename())),
                  [this, model = model_, folder = folder_](const RunningJob& job) {
                    FolderWatch watch(*model, {folder});
                    job.post([this, log = watch.log().file(), earlier = watch.log().size()] {
                      note_ = tr("Every answer is kept in %1.").arg(shown(log));
                      if (earlier > 0)
                        note_ += tr(" It has %1 from before.").arg(countText(earlier, tr("part"), tr("parts")));
                      invalidate();
                    });
                    watch.run(
                        [&](const Predictions& found, const std::optional<Drift>& drift) {
                          job.post([this, part = found.predictions.at(0), drift] { add(part, drift); });
                        },
                        job);
                  });
}

void LinePage::add(const Prediction& part, const std::optional<Drift>& drift) {
  if (parts_.size() == kPartsOnShow) parts_.erase(parts_.begin());
  parts_.push_back(part);
  ++counts_.at(part.label);
  warning_ = drift ? qt(drift->sentence) : QString();
  invalidate();
}

void LinePage::refresh() {
  const bool busy = watching_.busy();
  toggle_->setText(busy ? tr("Stop") : tr("Watch a folder…"));
  toggle_->setEnabled(busy || bench_.models.model<Inspector>());
  const auto [good, defective, invalid] = counts_;
  countsLabel_->setText(model_ ? tr("%1 good, %2 defective, %3 invalid").arg(good).arg(defective).arg(invalid) : "");
  const bool outdated = busy && model_ != bench_.models.any();
  showText(noteLabel_, outdated ? note_ + tr(" Stop and watch again to use the changed inspector.") : note_);
  showText(warningLabel_, warning_);
  if (parts_.empty()) {
    trend_->showEmpty(busy                   ? tr("Waiting for the first part…")
                      : toggle_->isEnabled() ? tr("Choose the folder that the camera writes into.")
                                             : tr("Train or open an inspector first."));
  } else {
    const int first = good + defective + invalid + 1 - int(parts_.size());
    trend_->showFigure(figures::scoreTrendFigure(parts_, first, std::get<Inspector>(*model_).threshold()));
  }

  const std::vector<Prediction> newestFirst(parts_.rbegin(), parts_.rend());
  rows_.show(parts_.size(), [newestFirst](int row, int column) { return partCell(newestFirst[row], column); });
  auto files = std::make_shared<Dataset>(Dataset{.classes = {"good", "defective", "invalid"}});
  std::vector<int> shown;
  for (const Prediction& part : newestFirst) {
    if (part.verdict() == Verdict::Good) continue;
    shown.push_back(int(shown.size()));
    files->samples.push_back({part.path, part.label});
  }
  rejects_->samples().show(files, shown);
}

}  // namespace lbpw::ui
