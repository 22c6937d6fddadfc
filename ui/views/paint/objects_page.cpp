#include "ui/views/paint/objects_page.hpp"

#include <QCheckBox>
#include <QHeaderView>
#include <algorithm>
#include <cmath>

#include "core/base/atomic_file.hpp"
#include "core/base/number_text.hpp"
#include "core/image/solid_objects.hpp"
#include "core/store/prediction_file.hpp"
#include "ui/figures/plots/size_figures.hpp"
#include "ui/models/text.hpp"
#include "ui/models/text_table_model.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/paint/display_controls.hpp"
#include "ui/views/paint/frame_bar.hpp"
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
TableCell objectCell(const ObjectRow& row, const std::vector<ObjectMeasure>& all, int column) {
  const auto measures = int(all.size());
  if (column == 0) return {QString::number(row.object->number), row.object->number};
  if (column == measures + 1) return {row.object->touchesBorder ? QObject::tr("yes") : QString()};
  const QString time = row.image->geometry.times > 1 ? QObject::tr(", time %1").arg(row.object->time + 1) : QString();
  if (column == measures + 2) return {shown(row.image->path.filename()) + time, {}, shown(row.image->path)};
  const ObjectMeasure& measure = all[column - 1];
  const double value = row.object->*measure.value;
  const std::string& unit = row.image->pixelSize.unit;
  using Unit = ObjectMeasure::Unit;
  if (measure.unit == Unit::Degrees) return {qt(fixedText(value, 0) + "°"), value};
  if (measure.unit == Unit::Level) return {qt(significantText(value)), value};
  const int power = measure.unit == Unit::Volume ? 3 : measure.unit == Unit::Area ? 2 : 1;
  return {qt(significantText(value) + ' ' + (power > 1 ? areaUnitText(unit, power == 3) : lengthUnitText(unit))),
          value * std::pow(metresIn(unit).value_or(1), power)};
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
    setLayout(
        column({makeSettings(), problem_, {row({{canvas_, 1}, {card_, 2}}), 5}, makeFrameBar(session), {figures_, 4}}));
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
    connect(&session, &PaintSession::trainingDataChanged, this, [this] {
      ofAll_.forget();
      onShow_.forget();
    });
    connect(&session.bench().workspace, &Workspace::replaced, class_, &QComboBox::clear);
    follow(&onShow_, &JobSlot::ended);
    follow(&ofAll_, &JobSlot::ended);
    follow({&live, &session.bench().workspace.painting});
  }

 private:
  struct OnShow {
    cv::Mat1i numbers;  ///< None for a volume.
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
    least_->setToolTip(tr("In pixels, or such as 2 um2; in a volume, in voxels or such as 5 um3"));
    fill_->setObjectName("fillHoles");
    split_->setObjectName("splitTouching");
    all_->setObjectName("allImages");
    connect(fill_, &QCheckBox::clicked, this, [=](bool on) { edit([&](ObjectSettings& own) { own.fillHoles = on; }); });
    connect(split_, &QCheckBox::clicked, this, [=](bool on) { edit([&](ObjectSettings& own) { own.split = on; }); });
    follow(class_, &QComboBox::currentIndexChanged);
    follow(all_, &QCheckBox::toggled);
    return wrappingRow({widgetOf(row({makeLabel(tr("Class")), class_})),
                        widgetOf(row({makeLabel(tr("Least size")), least_})), fill_, split_, nullptr,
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

  /// The frames of its sample that it lies in.
  static cv::Range framesOf(const ObjectRow& one) {
    return one.object->sections + one.object->time * one.image->geometry.sections;
  }

  bool isInSight(const ObjectRow& one) const {
    const int frame = session_.shown().frame;
    return isOnShow(one) && frame >= framesOf(one).start && frame < framesOf(one).end;
  }

  void chooseAt(cv::Point pixel) {
    if (!cv::Rect({}, numbers_.size()).contains(pixel)) return;
    // Of the solids whose boxes hold the pixel, the least is taken.
    const auto misfit = [&](const ObjectRow& one) {
      const MeasuredObject& object = *one.object;
      const bool fits =
          object.isSolid() ? numbers_(pixel) > 0 && object.box.contains(pixel) : object.number == numbers_(pixel);
      return fits && isInSight(one) ? double(object.pixels) : HUGE_VAL;
    };
    auto found = std::ranges::min_element(rows_, {}, misfit);
    if (found != rows_.end() && std::isinf(misfit(*found))) found = rows_.end();
    table_->setCurrentIndex(sorted_.mapFromSource(cells_.index(int(found - rows_.begin()), 0)));
  }

  void goToChosen() {
    if (const ObjectRow* one = chosen(); one != nullptr && !isOnShow(*one)) {
      const std::vector<Sample>& samples = session_.samples();
      session_.choose(int(std::ranges::find(samples, one->image->path, &Sample::path) - samples.begin()));
    } else if (one != nullptr && !isInSight(*one)) {
      session_.chooseFrame(framesOf(*one).start + cvRound(one->object->centreSection) - one->object->sections.start);
    }
    invalidate();
  }

  void showOverlay() {
    std::vector<PaintCanvas::Marker> markers;
    if (const ObjectRow* one = chosen(); one != nullptr && isInSight(*one)) {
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
    const std::vector<ObjectMeasure> measures = objectMeasures(!session_.holdsVolumes(), session_.holdsVolumes());
    for (const ObjectMeasure& measure : measures) headings << tr(measure.title);
    cells_.show(headings << tr("At border") << tr("Image"), rows_.size(),
                [this, measures](int index, int column) { return objectCell(rows_[index], measures, column); });
    table_->setColumnHidden(int(headings.size()) - 1, !all_->isChecked());
    table_->resizeColumnsToContents();
  }

  /// Null until the image on show has its final map, and that is measured.
  const OnShow* measureOnShow() {
    if (!live_.complete() || live_.map().labels.empty()) return nullptr;
    const PaintSession::Shown& shown = session_.shown();
    if (class_->currentIndex() < 0) {
      // The widest class is likely the background.
      const std::vector<std::int64_t> areas = classAreas(live_.map().labels, class_->count());
      class_->setCurrentIndex(areas.front() == std::ranges::max(areas) ? 1 : 0);
    }
    const int label = class_->currentIndex();
    const ObjectSettings& settings = session_.painting().objects;
    const Prediction image{
        .path = session_.samples()[shown.image].path, .pixelSize = session_.pixelSize(), .geometry = shown.geometry()};
    const int time = shown.frame / image.geometry.sections;
    // The live map is painted over in place, so a job needs a copy.
    const std::pair present(live_.mapVersion(), shown.frame);
    if (std::exchange(copied_, present) != present) labels_ = live_.map().labels.clone();
    const auto measure = [=, labels = labels_, sections = live_.stackLabels(), stack = shown.stack,
                          picture = shown.picture.picture()](const Job& job) {
      const int first = time * image.geometry.sections;
      const auto labelsAt = [&](int at) { return sections.at(first + at); };
      const auto pictureAt = [&](int at) { return stack.value().frame(first + at); };
      ObjectMap map = image.geometry.isVolume()
                          ? ObjectMap{{}, measureSolids(image.geometry, labelsAt, label, pictureAt, settings, job)}
                          : measureObjects(labels, label, picture, image.pixelSize, settings, job);
      for (MeasuredObject& object : map.objects) object.time = time;
      Predictions found{{image}};
      found.predictions.front().objects = std::move(map.objects);
      return OnShow{map.numbers, std::make_shared<const Predictions>(std::move(found))};
    };
    // The other times' maps go on arriving, and change nothing here.
    return onShow_.get({session_.bench().models.version(), shown.image, time, label, settings, image.pixelSize},
                       tr("Measuring objects"), measure);
  }

  MeasuredImages measureAll() {
    if (!live_.settled() || !session_.data() || class_->currentIndex() < 0) return nullptr;
    const Painting& painting = session_.painting();
    const PixelRequest request{.pixelSize = session_.statedPixelSize(),
                               .objects = painting.objects,
                               .objectClasses = {class_->currentIndex()}};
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
    if (onShow != nullptr && session_.holdsVolumes()) numbers_ = cv::Mat((labels_ == class_->currentIndex()) & 1);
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
  std::pair<int, int> copied_{-1, -1};  ///< The version and the frame of `labels_`.
  Awaited<OnShow, int, int, int, int, ObjectSettings, PixelSize> onShow_;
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
