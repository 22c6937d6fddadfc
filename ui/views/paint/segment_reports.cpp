#include "ui/views/paint/segment_reports.hpp"

#include "core/base/atomic_file.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "ui/figures/plots/segment_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/export/export_run.hpp"

namespace lbpw::ui {

AreasPage::AreasPage(PaintSession& session, SegmentKeeper& keeper)
    : session_(session), keeper_(keeper), measuring_(session.jobs(), Lane::Background) {
  auto* card = new Card(tr("Shares of the area"));
  card->addControl(export_);
  card->body()->addWidget(table_, 1);
  card->body()->addWidget(empty_, 1);
  QVBoxLayout* both = column();
  both->addWidget(card, 2);
  both->addWidget(map_, 3);
  setLayout(both);
  connect(export_, &QPushButton::clicked, this, &AreasPage::exportShares);
  const auto forget = [this] {
    shares_.reset();
    invalidate();
    measuring_.cancel();
  };
  connect(&session, &PaintSession::trainingDataChanged, this, forget);
  connect(&session, &PaintSession::dataChanged, this, forget);
  connect(&measuring_, &JobSlot::failed, this, [this](const QString& reason) {
    say(reason, {tr("Try again"), [this] { invalidate(); }});
  });
  follow(&keeper, &SegmentKeeper::modelChanged, &SegmentKeeper::mapChanged);
  follow(&session, &PaintSession::paintingChanged);
}

void AreasPage::refresh() {
  const PaintSession::Shown& shown = session_.shown();
  if (keeper_.map().labels.empty() || shown.image < 0) {
    map_->showEmpty(tr("The image on show appears here with its map."));
  } else {
    map_->showFigure(figures::segmentationFigure(shown.picture, keeper_.map().labels, session_.painting().legend,
                                                 session_.samples()[shown.image].path.filename()));
  }
  if (!keeper_.settled() || session_.data() == nullptr) {
    return say(keeper_.working() ? tr("Learning…") : tr("Paint two classes to see their shares of each image."));
  }
  if (shares_) return showShares(*shares_);
  say(tr("Segmenting every image…"));
  if (measuring_.busy()) return;
  const auto measure = [model = *keeper_.model(), images = Dataset{.samples = session_.samples()}](const Job& job) {
    return predictFiles(model, images, {}, job).predictions;
  };
  measuring_.run(tr("Measuring areas"), measure, [this](std::vector<PixelPrediction> shares) {
    shares_ = std::move(shares);
    invalidate();
  });
}

void AreasPage::say(const QString& text, Remedy remedy) {
  empty_->say(text, std::move(remedy));
  table_->hide();
  empty_->show();
  export_->setEnabled(false);
}

void AreasPage::showShares(const std::vector<PixelPrediction>& shares) {
  QStringList headers{tr("Image")};
  for (const std::string& name : session_.painting().legend.names()) headers << qt(name);
  auto* model = new TextTableModel(headers, table_);
  model->show(shares.size(), [shares](int row, int column) -> TableCell {
    if (column == 0) return {shown(shares[row].path.filename()), {}, shown(shares[row].path)};
    const double share = areaShares(shares[row].areas).at(column - 1);
    return {percentText(share), share};
  });
  const std::unique_ptr<QObject> old(table_->model());
  table_->setModel(model);
  table_->resizeColumnsToContents();
  empty_->hide();
  table_->show();
  export_->setEnabled(true);
}

void AreasPage::exportShares() {
  const std::filesystem::path file = askWhereToSave(this, tr("Export area shares"), "area-shares", {"CSV (*.csv)"});
  if (file.empty() || !shares_) return;
  const auto write = [file, text = predictionsCsv(session_.painting().legend, *shares_),
                      check = outputCheckFor(this)](const Job&) {
    check(file);
    writeAtomically(file, text);
  };
  session_.jobs().start(tr("Exporting area shares"), Lane::Background, this, write);
}

SelectorsPage::SelectorsPage(PaintSession& session) : session_(session), comparing_(session.jobs(), Lane::Queued) {
  setLayout(column({board_}));
  const auto forget = [this] {
    trials_.clear();
    comparing_.cancel();
    invalidate();
  };
  connect(&session, &PaintSession::trainingDataChanged, this, forget);
  connect(&session, &PaintSession::dataChanged, this, forget);
  follow(&comparing_, &JobSlot::ended);
}

void SelectorsPage::refresh() {
  if (!trials_.empty()) return board_->showFigures(figures::figuresOf(trials_, session_.painting().legend));
  if (comparing_.busy()) return board_->showEmpty(tr("Comparing…"));
  if (session_.data() == nullptr || session_.storedModel())
    return board_->showEmpty(tr("Comparing needs painted images."));
  board_->showEmpty(
      tr("Learn from the same labels with every selector, with fixed codes and with filters alone. Where the "
         "dataset has test masks, each is judged on them too."),
      {tr("Compare"), [this] { compare(); }});
}

void SelectorsPage::compare() {
  if (session_.data() == nullptr) return;
  trials_.clear();
  comparing_.start(
      tr("Comparing selectors"), [this, data = *session_.data(), painting = session_.painting()](const Task& task) {
        const std::vector<CodeSettings> methods = allCodeSettings();
        for (std::size_t index = 0; index < methods.size(); ++index) {
          task.post([this, trial = trySelector(data, painting, methods[index], task.step(index, methods.size()))] {
            trials_.push_back(trial);
            invalidate();
          });
        }
      });
  invalidate();
}

}  // namespace lbpw::ui
