#include "ui/views/paint/objects_page.hpp"

#include <QCheckBox>
#include <QHeaderView>
#include <algorithm>
#include <cmath>

#include "core/base/atomic_file.hpp"
#include "core/base/number_text.hpp"
#include "core/store/prediction_file.hpp"
#include "ui/figures/plots/size_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/paint/display_controls.hpp"
#include "ui/views/structures/lab_view.hpp"
#include "ui/views/widgets/figure_board.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/parsed_line.hpp"

namespace lbpw::ui {
namespace {

using MeasuredImages = std::shared_ptr<const Predictions>;

struct ObjectRow {
  const Prediction* image;
  const MeasuredObject* object;
};

/// The columns are the number, the measures, the border and the image.
TableCell objectCell(const ObjectRow& row, int column) {
  const int measures = std::ssize(kObjectMeasures);
  if (column == 0) return {QString::number(row.object->number), row.object->number};
  if (column == measures + 1) return {row.object->touchesBorder ? QObject::tr("yes") : QString()};
  if (column == measures + 2) return {shown(row.image->path.filename()), {}, shown(row.image->path)};
  const ObjectMeasure& measure = kObjectMeasures[column - 1];
  const double value = row.object->*measure.value;
  const std::string& unit = row.image->pixelSize.unit;
  using enum ObjectMeasure::Unit;
  if (measure.unit == Degrees) return {qt(fixedText(value, 0) + "°"), value};
  if (measure.unit == Level) return {qt(significantText(value)), value};
  return {qt(significantText(value) + ' ' + (measure.unit == Area ? areaUnitText(unit) : lengthUnitText(unit))),
          value * std::pow(metresIn(unit).value_or(1), measure.unit == Area ? 2 : 1)};
}

class ObjectsPage : public LiveView {
 public:
  ObjectsPage(PaintSession& session, LiveSegmenter& live)
      : session_(session),
        live_(live),
        onShow_(session.bench().jobs, Lane::Background),
        ofAll_(session.bench().jobs, Lane::Background) {
    card_->addControl(export_);
    card_->body()->addWidget(gate_, 1);
    setLayout(column({makeSettings(), problem_, {row({{canvas_, 1}, {card_, 2}}), 5}, {figures_, 4}}));
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    table_->setSortingEnabled(true);
    table_->horizontalHeader()->setSortIndicatorShown(false);
    table_->setCornerWidget(new QWidget);
    canvas_->setTool(PaintCanvas::Tool::Pan, 0, {}, 1);
    keepShowing(session, *canvas_);

    connect(canvas_, &PaintCanvas::picked, this, &ObjectsPage::chooseAt);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ObjectsPage::goToChosen);
    connect(export_, &QPushButton::clicked, this, [this] {
      saveAs(this, tr("Export objects"), "objects", {"CSV (*.csv)"},
             [legend = session_.painting().legend, found = listed_](const auto& file, const Job&) {
               writeAtomically(file, objectsCsv(legend, found->predictions));
             });
    });
    connect(&live, &Part::changed, this, [this] {
      labels_.release();
      onShow_.forget();
    });
    connect(&session, &PaintSession::trainingDataChanged, this, [this] { ofAll_.forget(); });
    connect(&session.bench().workspace, &Workspace::replaced, class_, &QComboBox::clear);
    follow(&onShow_, &JobSlot::ended);
    follow(&ofAll_, &JobSlot::ended);
    follow({&session.bench().workspace.painting});
  }

 private:
  struct OnShow {
    cv::Mat1i numbers;
    MeasuredImages found;
  };

  QHBoxLayout* makeSettings() {
    const auto edit = [this](const std::function<void(ObjectSettings&)>& change) {
      session_.edit(tr("Change how objects are found"),
                    [&](Painting& painting, Experiment&) { change(painting.objects); });
    };
    least_ = makeParsedLine("leastArea", problem_, [=](const std::string& typed) {
      edit([&](ObjectSettings& settings) { settings.leastArea = typed.empty() ? Area() : parseArea(typed); });
    });
    least_->setToolTip(tr("In pixels, or such as 2 um2"));
    fill_->setObjectName("fillHoles");
    split_->setObjectName("splitTouching");
    all_->setObjectName("allImages");
    connect(fill_, &QCheckBox::clicked, this, [=](bool on) { edit([&](ObjectSettings& own) { own.fillHoles = on; }); });
    connect(split_, &QCheckBox::clicked, this, [=](bool on) { edit([&](ObjectSettings& own) { own.split = on; }); });
    follow(class_, &QComboBox::currentIndexChanged);
    follow(all_, &QCheckBox::toggled);
    return wrappingRow({widgetOf(row({makeLabel(tr("Class")), class_})),
                        widgetOf(row({makeLabel(tr("Least area")), least_})), fill_, split_, nullptr,
                        widgetOf(row({displayButton(session_), all_}))});
  }

  const ObjectRow* chosen() const {
    const int index = sorted_.mapToSource(table_->currentIndex()).row();
    return index < 0 ? nullptr : &rows_.at(index);
  }

  bool isOnShow(const ObjectRow& one) const {
    const int image = session_.shown().image;
    return image >= 0 && session_.samples()[image].path == one.image->path;
  }

  void chooseAt(cv::Point pixel) {
    if (!cv::Rect({}, numbers_.size()).contains(pixel)) return;
    const auto found = std::ranges::find_if(
        rows_, [&](const ObjectRow& one) { return one.object->number == numbers_(pixel) && isOnShow(one); });
    table_->setCurrentIndex(sorted_.mapFromSource(cells_.index(int(found - rows_.begin()), 0)));
  }

  void goToChosen() {
    if (const ObjectRow* one = chosen(); one != nullptr && !isOnShow(*one)) {
      const std::vector<Sample>& samples = session_.samples();
      session_.choose(int(std::ranges::find(samples, one->image->path, &Sample::path) - samples.begin()));
    }
    invalidate();
  }

  void showOverlay() {
    std::vector<PaintCanvas::Marker> markers;
    if (const ObjectRow* one = chosen(); one != nullptr && isOnShow(*one)) {
      const cv::Rect box = one->object->box + cv::Size(1, 1) - cv::Point(1, 1);
      markers.push_back({{box.x + box.width / 2, box.br().y},
                         0,
                         QString::number(one->object->number),
                         {box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}}});
      canvas_->reveal(one->object->centre);
    }
    const std::uint32_t colour =
        numbers_.empty() ? 0 : session_.painting().legend.classes[class_->currentIndex()].colour;
    canvas_->setOverlay(
        [numbers = numbers_, colour](cv::Mat& view, cv::Rect area) {
          // Another image may come before its objects do.
          if (area.br().x <= numbers.cols && area.br().y <= numbers.rows) tintObjects(view, area, numbers, colour);
        },
        markers);
  }

  void list(const MeasuredImages& found) {
    if (listed_ == found) return;
    cells_.show(0, {});
    listed_ = found;
    rows_.clear();
    for (const Prediction& image : found ? std::span(found->predictions) : std::span<const Prediction>()) {
      for (const MeasuredObject& object : image.objects) rows_.push_back({&image, &object});
    }
    QStringList headings{tr("No.")};
    for (const ObjectMeasure& measure : kObjectMeasures) headings << tr(measure.title);
    cells_.show(headings << tr("At border") << tr("Image"), rows_.size(),
                [this](int index, int column) { return objectCell(rows_[index], column); });
    table_->setColumnHidden(int(headings.size()) - 1, !all_->isChecked());
    table_->resizeColumnsToContents();
  }

  /// Null until the image on show has its final map, and that is measured.
  const OnShow* measureOnShow() {
    if (!live_.settled() || live_.working() || live_.map().labels.empty() || session_.shown().image < 0) return nullptr;
    // The live map is painted over in place, so a job needs a copy.
    if (labels_.empty()) labels_ = live_.map().labels.clone();
    if (class_->currentIndex() < 0) {
      // The widest class is likely the background.
      const std::vector<std::int64_t> areas = classAreas(labels_, class_->count());
      class_->setCurrentIndex(areas.front() == std::ranges::max(areas) ? 1 : 0);
    }
    const int label = class_->currentIndex();
    const ObjectSettings& settings = session_.painting().objects;
    const Prediction image{.path = session_.samples()[session_.shown().image].path, .pixelSize = session_.pixelSize()};
    return onShow_.get({label, settings, image.pixelSize}, tr("Measuring objects"),
                       [=, labels = labels_, picture = session_.shown().picture.picture()](const Job& job) {
                         ObjectMap map = measureObjects(labels, label, picture, image.pixelSize, settings, job);
                         Predictions found{{image}};
                         found.predictions.front().objects = std::move(map.objects);
                         return OnShow{map.numbers, std::make_shared<const Predictions>(std::move(found))};
                       });
  }

  MeasuredImages measureAll() {
    if (!live_.settled() || !session_.data() || class_->currentIndex() < 0) return nullptr;
    const Painting& painting = session_.painting();
    const PixelRequest request{
        .pixelSize = painting.pixelSize, .objects = painting.objects, .objectClasses = {class_->currentIndex()}};
    const ModelKeeper& models = session_.bench().models;
    const MeasuredImages* found = ofAll_.get(
        {models.version(), class_->currentIndex(), painting.objects, painting.pixelSize}, tr("Measuring objects"),
        [request, model = models.any(), images = Dataset{.samples = session_.samples()}](const Job& job) {
          return std::make_shared<const Predictions>(predictAll(*model, images, job, request));
        });
    return found == nullptr ? nullptr : *found;
  }

  void refresh() override {
    const Painting& painting = session_.painting();
    setItems(class_, qt(painting.legend.names()), std::min(class_->currentIndex(), painting.legend.size() - 1));
    showParsed(least_, painting.objects.leastArea.value > 0 ? painting.objects.leastArea.text() : "");
    fill_->setChecked(painting.objects.fillHoles);
    split_->setChecked(painting.objects.split);

    const OnShow* onShow = measureOnShow();
    numbers_ = onShow == nullptr ? cv::Mat1i() : onShow->numbers;
    list(all_->isChecked() ? measureAll() : onShow == nullptr ? nullptr : onShow->found);
    showOverlay();
    export_->setEnabled(!rows_.empty());
    card_->setTitle(listed_ ? countText(rows_.size(), tr("object"), tr("objects")) + qt(skippedNote(listed_->skipped))
                            : tr("Objects"));
    if (listed_) {
      gate_->open();
      return figures_->showFigures(figures::sizeFigures(sizeDistributions(listed_->predictions), painting.legend),
                                   tr("No object of this class lies wholly inside the image."));
    }
    figures_->showEmpty(tr("The size distribution appears here."));
    QString why = all_->isChecked() ? ofAll_.problem() : onShow_.problem();
    if (why.isEmpty()) why = live_.obstacle();
    if (why.isEmpty()) why = live_.working() || live_.settled() ? tr("Measuring…") : tr("Paint two classes first.");
    gate_->say(why, all_->isChecked() ? retryOf(ofAll_) : retryOf(onShow_));
  }

  PaintSession& session_;
  LiveSegmenter& live_;
  cv::Mat labels_;
  cv::Mat1i numbers_;
  Awaited<OnShow, int, ObjectSettings, PixelSize> onShow_;
  Awaited<MeasuredImages, int, int, ObjectSettings, std::optional<PixelSize>> ofAll_;
  MeasuredImages listed_;
  std::vector<ObjectRow> rows_;  ///< They point into `listed_`.
  TextTableModel cells_;
  SortedTableModel sorted_{cells_};

  QComboBox* class_ = makeComboBox("objectClass", 10);
  QLineEdit* least_ = nullptr;
  QCheckBox* fill_ = new QCheckBox(tr("Fill holes"));
  QCheckBox* split_ = new QCheckBox(tr("Split touching"));
  QCheckBox* all_ = new QCheckBox(tr("All images"));
  QLabel* problem_ = makeParagraph({}, TextRole::Problem);
  PaintCanvas* canvas_ = new PaintCanvas;
  QTableView* table_ = makeTable("objects", &sorted_);
  Gate* gate_ = new Gate(table_);
  Card* card_ = new Card({});
  QPushButton* export_ = makeButton(tr("Export…"), "exportObjects", ButtonRole::Quiet);
  FigureBoard* figures_ = new FigureBoard("sizes");
};

}  // namespace

QWidget* objectsPage(PaintSession& session, LiveSegmenter& live) { return new ObjectsPage(session, live); }

}  // namespace lbpw::ui
