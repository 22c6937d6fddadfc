#include <QClipboard>
#include <QDialog>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <algorithm>

#include "core/base/atomic_file.hpp"
#include "core/base/failure.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/export/shape_editor.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/tabbed_page.hpp"

namespace lbpw::ui {
namespace {

using figures::Format;

struct PagePreset {
  const char* name;
  double widthMm;
  int textPoints;
};

constexpr std::array kPagePresets = {PagePreset{"One column (88 mm)", figures::kOneColumnMm, 8},
                                     PagePreset{"Two columns (180 mm)", figures::kTwoColumnsMm, 8},
                                     PagePreset{"Slide (250 mm)", 250, 14}};
/// In the order of `Format`.
constexpr std::array kFormatFilters = {"PDF (*.pdf)", "SVG (*.svg)", "PNG (*.png)", "CSV (*.csv)", "LaTeX (*.tex)"};
constexpr int kEveryPictureFormat = kFormatFilters.size();

struct ExportChoices {
  int format = 0;
  figures::ExportOptions options{.widthMm = figures::kOneColumnMm};
};

ExportChoices lastExportChoices;

bool isTableFormat(Format format) { return format == Format::Csv || format == Format::Latex; }

ExportStep figureStep(const figures::Figure& figure, const std::filesystem::path& file,
                      const figures::ExportOptions& options) {
  return {file, [=]() -> std::function<std::string()> {
            const Format format = figures::formatOf(file);
            if (isTableFormat(format)) return [=] { return figures::renderBytes(figure, format, options); };
            if (format == Format::Png)
              return [image = figures::renderImage(figure, options)] { return figures::encodePng(image); };
            return [bytes = figures::renderBytes(figure, format, options)] { return bytes; };
          }};
}

std::string tableText(const figures::Table& table, Format format) {
  return format == Format::Csv ? figures::toCsv(table) : figures::toLatex(table);
}

FigureStyling stylingAround(const QWidget* widget) { return benchAround(widget)->workspace.styling(); }

QString troubleIn(const figures::Inventory& inventory) {
  QStringList sentences;
  if (inventory.cramped > 0)
    sentences << tr("Some text has no room at this size. Make the page larger or the text smaller.");
  if (inventory.beyondAxes > 0) {
    sentences << tr("%1 beyond the axes.").arg(countText(inventory.beyondAxes, tr("value lies"), tr("values lie")));
  }
  return sentences.join(' ');
}

/// Format, size and shape, with a preview of the page. One figure goes to a file or the clipboard; several go to a
/// folder, each with its numbers. It starts with the choices last used; the shape is kept in the workspace around it.
class ExportDialog : public QDialog {
 public:
  /// `figures` holds at least one.
  ExportDialog(std::vector<figures::Figure> figures, QWidget* parent)
      : QDialog(parent), figures_(std::move(figures)), shape_(new ShapeEditor(stylingAround(parent))) {
    const bool several = figures_.size() > 1;
    setObjectName("exportDialog");
    setWindowTitle(several ? tr("Export %1 figures").arg(figures_.size()) : tr("Export figure"));
    page_->setAlignment(Qt::AlignCenter);
    page_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    page_->setStyleSheet("background: #808488");
    numbers_->setReadOnly(true);
    numbers_->setLineWrapMode(QPlainTextEdit::NoWrap);
    numbers_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    previews_->addWidget(page_);
    previews_->addWidget(numbers_);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    QPushButton* copyButton = makeButton(tr("Copy"), "exportCopy", [this] { copy(); });
    copyButton->setToolTip(tr("Put it on the clipboard"));
    QPushButton* close = makeButton(tr("Close"), "exportClose", [this] { reject(); });
    QPushButton* saveButton =
        makeButton(several ? tr("Save all to a folder…") : tr("Save…"), "exportSave", ButtonRole::Primary);
    connect(saveButton, &QPushButton::clicked, this, &ExportDialog::save);
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &ExportDialog::refresh);
    connect(shape_, &ShapeEditor::edited, this, [this] {
      benchAround(this)->workspace.styling.set(shape_->styling());
      soon_.start(0);
    });

    auto* choices = new TabbedPage("exportTabs");
    choices->addView(tr("Page"), widgetOf(makeForm()));
    choices->addView(tr("Series, names and axes"), shape_);
    choices->setFixedWidth(std::max(330, 46 * fontMetrics().averageCharWidth()));
    trouble_->setMinimumHeight(fontMetrics().height());
    which_->setVisible(several);
    QHBoxLayout* foot = row({{status_, 1}, copyButton, close, saveButton});
    QHBoxLayout* work = row({{column({which_, {previews_, 1}, trouble_}), 1}, choices});
    setLayout(column({{work, 1}, foot}, kGap, {kGap, kGap, kGap, kGap}));
    resize(QSize(1040, 640).boundedTo(parent->window()->size().expandedTo({760, 520}) - QSize(20, 20)));
  }

  /// A field that loses the focus as the dialog goes must not reach it.
  ~ExportDialog() override { shape_->disconnect(this); }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { soon_.start(0); }

 private:
  QFormLayout* makeForm() {
    const std::vector<std::string> ids = figures::distinctIds(figures_);
    for (const figures::Figure& figure : figures_) which_->addItem(figure.title() + " · " + qt(ids[which_->count()]));
    format_->addItems({"PDF", "SVG", "PNG", tr("Numbers as CSV"), tr("Numbers as LaTeX")});
    if (figures_.size() > 1) format_->addItem(tr("PDF, SVG and PNG"));
    for (const PagePreset& preset : kPagePresets) preset_->addItem(tr(preset.name));
    preset_->addItem(tr("Custom"));
    for (QDoubleSpinBox* length : {width_, height_}) {
      length->setDecimals(1);
      length->setSingleStep(5);
      length->setSuffix(" mm");
    }
    text_->setSuffix(" pt");
    dpi_->setSuffix(" dpi");
    dpi_->setSingleStep(50);

    const auto& [format, last] = lastExportChoices;
    format_->setCurrentIndex(format < format_->count() ? format : 0);
    width_->setValue(last.widthMm);
    text_->setValue(int(last.textPoints));
    dpi_->setValue(last.dpi);
    title_->setChecked(last.withTitle);
    dark_->setChecked(last.theme == figures::Theme::Dark);

    connect(preset_, &QComboBox::activated, this, &ExportDialog::applyPreset);
    for (auto* box : {which_, format_}) connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::refresh);
    for (auto* box : {width_, height_}) connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::refresh);
    for (auto* box : {text_, dpi_}) connect(box, &QSpinBox::valueChanged, this, &ExportDialog::refresh);
    for (auto* box : {ownHeight_, title_, dark_}) connect(box, &QCheckBox::toggled, this, &ExportDialog::refresh);

    return formOf({{tr("Format"), format_},
                   {tr("Size"), preset_},
                   {tr("Width"), width_},
                   {tr("Height"), height_},
                   {{}, ownHeight_},
                   {tr("Text"), text_},
                   {tr("Resolution"), dpi_},
                   {{}, title_},
                   {{}, dark_}});
  }

  figures::ExportOptions options() const {
    return {.widthMm = width_->value(),
            .heightMm = ownHeight_->isChecked() ? std::nullopt : std::optional(height_->value()),
            .dpi = dpi_->value(),
            .textPoints = double(text_->value()),
            .withTitle = title_->isChecked(),
            .theme = dark_->isChecked() ? figures::Theme::Dark : figures::Theme::Light,
            .styling = shape_->styling()};
  }

  std::vector<figures::Format> formats() const {
    if (format_->currentIndex() == kEveryPictureFormat) return {Format::Png, Format::Pdf, Format::Svg};
    return {Format(format_->currentIndex())};
  }

  const figures::Figure& shownFigure() const { return figures_.at(std::max(which_->currentIndex(), 0)); }
  void applyPreset(int preset) {
    if (preset == int(kPagePresets.size())) return width_->setFocus();
    setQuietly(width_, kPagePresets.at(preset).widthMm);
    setQuietly(text_, kPagePresets.at(preset).textPoints);
    refresh();
  }

  void refresh() {
    const Format format = formats().front();
    const bool drawn = !isTableFormat(format);
    for (QWidget* input : std::initializer_list<QWidget*>{preset_, width_, ownHeight_, text_, title_, dark_})
      input->setEnabled(drawn);
    height_->setEnabled(drawn && !ownHeight_->isChecked());
    dpi_->setEnabled(format == Format::Png);
    preset_->setCurrentIndex(
        int(std::ranges::find(kPagePresets, width_->value(), &PagePreset::widthMm) - kPagePresets.begin()));
    previews_->setCurrentIndex(drawn ? 0 : 1);
    const QString trouble = showPage();
    trouble_->setText(drawn ? trouble : QString());
    if (drawn) return;

    constexpr std::size_t kPreviewRows = 60;
    figures::Table table = shownFigure().styled(shape_->styling()).table();
    status_->setText(
        countText(table.rows.size(), tr("row"), tr("rows")) +
        (table.rows.size() > kPreviewRows ? tr(", of which the first %1 are shown").arg(kPreviewRows) : QString()));
    table.rows.resize(std::min(table.rows.size(), kPreviewRows));
    numbers_->setPlainText(qt(tableText(table, format)));
  }

  /// Returns what to tell the user of it.
  QString showPage() {
    constexpr double kMmPerInch = 25.4;
    figures::ExportOptions preview = options();
    const QSizeF page = figures::pageSizeMm(shownFigure(), preview);
    setQuietly(height_, page.height());
    const QSize pixels = (page * preview.dpi / kMmPerInch).toSize();
    status_->setText(tr("%1 × %2 mm").arg(page.width()).arg(page.height()) +
                     (dpi_->isEnabled() ? tr(", %1 × %2 pixels").arg(pixels.width()).arg(pixels.height()) : QString()));

    const QSizeF room = QSizeF(previews_->size() - QSize(2 * kGap, 2 * kGap)) * devicePixelRatioF();
    preview.dpi = std::clamp(int(kMmPerInch * page.scaled(room, Qt::KeepAspectRatio).width() / page.width()), 10, 600);
    figures::Inventory inventory;
    QPixmap picture = QPixmap::fromImage(figures::renderImage(shownFigure(), preview, &inventory));
    picture.setDevicePixelRatio(devicePixelRatioF());
    page_->setPixmap(picture);
    shape_->showFigure(shownFigure(), inventory);
    return troubleIn(inventory);
  }

  void copy() {
    setFocus();
    soon_.stop();
    try {
      if (const Format format = formats().front(); isTableFormat(format)) {
        QGuiApplication::clipboard()->setText(qt(figures::renderBytes(shownFigure(), format, options())));
      } else {
        figures::copyToClipboard(shownFigure(), options());
      }
      status_->setText(tr("Copied."));
    } catch (...) {
      status_->setText(qt(describeFailure()));
    }
  }

  void save() {
    setFocus();  // Completes a name or number that is still being typed.
    lastExportChoices = {format_->currentIndex(), options()};
    std::vector<ExportStep> steps;
    if (figures_.size() == 1) {
      QStringList filters(kFormatFilters.begin(), kFormatFilters.end());
      filters.move(format_->currentIndex(), 0);
      const std::filesystem::path file = askWhereToSave(this, windowTitle(), qt(shownFigure().id()), filters);
      if (file.empty()) return;
      steps.push_back(figureStep(shownFigure(), file, options()));
    } else {
      const std::filesystem::path folder = askForOutputFolder(this, windowTitle());
      if (folder.empty()) return;
      std::vector<Format> wanted = formats();
      if (wanted.front() != Format::Csv) wanted.push_back(Format::Csv);
      const std::vector<std::string> ids = figures::distinctIds(figures_);
      std::vector<std::filesystem::path> files;
      for (std::size_t index = 0; index < figures_.size(); ++index) {
        for (const Format format : wanted) {
          files.push_back(folder / (ids[index] + '.' + figures::extensionOf(format)));
          steps.push_back(figureStep(figures_[index], files.back(), options()));
        }
      }
      if (!confirmReplacing(this, files)) return;
    }
    runExport(std::move(steps), this, [this] { accept(); });
  }

  std::vector<figures::Figure> figures_;
  ShapeEditor* shape_;
  QTimer soon_;
  QComboBox* which_ = makeComboBox("exportFigure", 20);
  QComboBox* format_ = makeComboBox("exportFormat", 18);
  QComboBox* preset_ = makeComboBox("exportSize", 18);
  QDoubleSpinBox* width_ = makeRealSpinBox("exportWidth", 30, 600);
  QDoubleSpinBox* height_ = makeRealSpinBox("exportHeight", 20, 1200);
  QCheckBox* ownHeight_ = makeCheckBox("exportOwnHeight", tr("Height to suit the figure"), true);
  QSpinBox* text_ = makeSpinBox("exportText", 5, 24);
  QSpinBox* dpi_ = makeSpinBox("exportDpi", 50, 1200);
  QCheckBox* title_ = makeCheckBox("exportTitle", tr("Title above the figure"));
  QCheckBox* dark_ = new QCheckBox(tr("Dark background"));
  QStackedWidget* previews_ = new QStackedWidget;
  QLabel* page_ = makeLabel({}, TextRole::Body, "exportPreview");
  QPlainTextEdit* numbers_ = new QPlainTextEdit;
  QLabel* status_ = makeLabel({}, TextRole::Muted, "exportStatus");
  QLabel* trouble_ = makeParagraph({}, TextRole::Problem, "exportTrouble");
};

}  // namespace

void exportAllFigures(std::vector<figures::Figure> figures, QWidget* parent) {
  figures = figures::withoutEmpty(std::move(figures));
  if (figures.empty()) return;
  auto* dialog = new ExportDialog(std::move(figures), parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void exportReport(std::vector<figures::ReportPiece> pieces, QWidget* parent) {
  const std::filesystem::path file = askWhereToSave(parent, tr("Export report"), "report", {"HTML (*.html)"});
  if (file.empty()) return;
  const auto html = std::make_shared<std::string>();
  std::vector<ExportStep> steps;
  steps.reserve(pieces.size());
  for (figures::ReportPiece& piece : pieces) {
    steps.push_back({{}, [html, piece = std::move(piece)] {
                       *html += piece.render();
                       return [html] { return *html; };
                     }});
  }
  steps.back().file = file;
  runExport(std::move(steps), parent);
}

void exportTable(figures::Table table, const std::string& id, QWidget* parent) {
  saveAs(parent, tr("Export table"), qt(id), {kFormatFilters[int(Format::Csv)], kFormatFilters[int(Format::Latex)]},
         [table = figures::renamedTable(std::move(table),
                                        figures::withNamesOf(stylingAround(parent), nameKeysAround(parent)))](
             const auto& file, const Job&) { writeAtomically(file, tableText(table, figures::formatOf(file))); });
}

}  // namespace lbpw::ui
