#include "ui/views/export/export_view.hpp"

#include <QClipboard>
#include <QDialog>
#include <QFontDatabase>
#include <QGuiApplication>
#include <algorithm>

#include "core/base/failure.hpp"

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

std::vector<Format> formatsCalled(int choice) {
  if (choice == kEveryPictureFormat) return {Format::Png, Format::Pdf, Format::Svg};
  return {Format(choice)};
}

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

QString troubleIn(const figures::Inventory& inventory) {
  QStringList sentences;
  if (inventory.cramped > 0)
    sentences << tr("Some text has no room at this size. Make the page larger or the text smaller.");
  if (inventory.beyondAxes > 0) {
    sentences << tr("%1 beyond the axes.").arg(countText(inventory.beyondAxes, tr("value lies"), tr("values lie")));
  }
  return sentences.join(' ');
}

/// In the workspace's view state: whether the user has ticked or cleared the item.
std::string tickKey(const std::string& name) { return "export " + name; }

}  // namespace

ExportView::ExportView(Workspace& workspace, QDialog* dialog) : workspace_(workspace), dialog_(dialog) {
  page_->setAlignment(Qt::AlignCenter);
  page_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  page_->setStyleSheet("background: #808488");
  numbers_->setObjectName("exportNumbers");
  numbers_->setReadOnly(true);
  numbers_->setLineWrapMode(QPlainTextEdit::NoWrap);
  numbers_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  previews_->addWidget(page_);
  previews_->addWidget(numbers_);
  previews_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  soon_.setSingleShot(true);
  connect(&soon_, &QTimer::timeout, this, &ExportView::refresh);
  connect(shape_, &ShapeEditor::edited, this, [this] { workspace_.styling.set(shape_->styling()); });
  connect(&workspace.styling, &Part::changed, this, [this] {
    shape_->setStyling(workspace_.styling());
    soon_.start(0);
  });

  QHBoxLayout* foot = wrappingRow(
      {{status_, 1},
       makeButton(
           tr("Copy"), "exportCopy", [this] { copy(); }, ButtonRole::Ordinary, tr("Put it on the clipboard"))},
      6);
  if (dialog) foot->addWidget(makeButton(tr("Close"), "exportClose", [dialog] { dialog->reject(); }));
  foot->addWidget(makeButton(
      dialog ? tr("Save…") : tr("Save this one…"), "exportSave", [this] { saveShown(); },
      dialog ? ButtonRole::Primary : ButtonRole::Ordinary));
  if (!dialog) {
    foot->addWidget(makeButton(
        tr("Save a report…"), "exportReport", [this] { saveReport(); }, ButtonRole::Ordinary,
        tr("One HTML file with the verdict, the settings, and all that is ticked")));
  }
  foot->addWidget(saveTicked_);
  QWidget* choices = scrolling(
      column({makeForm(), {underHeading(tr("Series, names and axes"), atLeast(230, shape_)), 1}}, kGap, {0, 0, 4, 0}));
  choices->setFixedWidth(std::max(300, 42 * fontMetrics().averageCharWidth()));
  QVBoxLayout* shown = column({{makeList(), 4}, {previews_, 5}, trouble_}, 6);
  setLayout(column({{row({{shown, 1}, choices}), 1}, widgetOf(foot)}));
  saveTicked_->setHidden(dialog != nullptr);
}

QWidget* ExportView::makeList() {
  items_->setObjectName("exportItems");
  items_->setProperty("role", "bare");
  items_->setHeaderHidden(true);
  items_->setRootIsDecorated(!dialog_);
  items_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  connect(items_, &QTreeWidget::currentItemChanged, this, [this] { soon_.start(0); });
  connect(items_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* row) {
    if (QTreeWidgetItem* section = row->parent()) {
      setTicked(sections_.at(items_->indexOfTopLevelItem(section)).items.at(section->indexOfChild(row)),
                row->checkState(0) == Qt::Checked);
    }
    soon_.start(0);
  });
  if (dialog_) return listCard_;
  const auto offer = [this](const QString& label, const char* name, const std::function<bool(const Item&)>& wanted) {
    return makeButton(
        label, name, [=, this] { tickWhere(wanted); }, ButtonRole::Quiet);
  };
  listCard_->addControl(
      widgetOf(row({makeLabel(tr("Tick:"), TextRole::Muted), offer(tr("Main"), "tickMain", &Item::main),
                    offer(tr("All"), "tickAll", [](const Item&) { return true; }),
                    offer(tr("None"), "tickNone", [](const Item&) { return false; })},
                   0)));
  return listCard_;
}

void ExportView::list(std::vector<figures::ReportSection> sections) {
  const std::string before = sections_.empty() ? std::string() : shownItem().name;
  sections_ = filtered(std::move(sections), [](const figures::ReportSection& one) { return !one.items.empty(); });
  const QSignalBlocker quiet(items_);
  items_->clear();
  for (const figures::ReportSection& section : sections_) {
    auto* heading = new QTreeWidgetItem(items_, {qt(section.title)});
    heading->setFlags(dialog_ ? Qt::ItemIsEnabled
                              : Qt::ItemIsEnabled | Qt::ItemIsUserCheckable | Qt::ItemIsAutoTristate);
    heading->setFont(0, QFont(font().family(), -1, QFont::DemiBold));
    for (const Item& item : section.items) {
      auto* row = new QTreeWidgetItem(heading, {item.figure.title()});
      row->setToolTip(0, qt(item.name));
      if (!dialog_) row->setCheckState(0, isTicked(item) ? Qt::Checked : Qt::Unchecked);
      if (item.name == before || !items_->currentItem()) items_->setCurrentItem(row);
    }
  }
  items_->expandAll();
  listCard_->setHidden(dialog_ && sections_.front().items.size() == 1);
  refresh();
}

const ExportView::Item& ExportView::shownItem() const {
  const QModelIndex index = items_->currentIndex();
  if (!index.parent().isValid()) return sections_.at(std::max(index.row(), 0)).items.front();
  return sections_.at(index.parent().row()).items.at(index.row());
}

bool ExportView::isTicked(const Item& item) const {
  return workspace_.viewState(tickKey(item.name), item.main ? "yes" : "no") == "yes";
}

void ExportView::setTicked(const Item& item, bool ticked) {
  workspace_.view.erase(tickKey(item.name));
  if (ticked != item.main) workspace_.view[tickKey(item.name)] = ticked ? "yes" : "no";
}

void ExportView::tickWhere(const std::function<bool(const Item&)>& wanted) {
  for (const figures::ReportSection& section : sections_) {
    for (const Item& item : section.items) setTicked(item, wanted(item));
  }
  list(sections_);
}

std::vector<figures::ReportSection> ExportView::tickedSections() const {
  std::vector<figures::ReportSection> ticked = sections_;
  for (figures::ReportSection& section : ticked)
    std::erase_if(section.items, [this](const Item& item) { return !isTicked(item); });
  return ticked;
}

QFormLayout* ExportView::makeForm() {
  format_->addItems({"PDF", "SVG", "PNG", tr("Numbers as CSV"), tr("Numbers as LaTeX")});
  if (!dialog_) format_->addItem(tr("PDF, SVG and PNG"));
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

  connect(preset_, &QComboBox::activated, this, &ExportView::applyPreset);
  connect(format_, &QComboBox::currentIndexChanged, this, &ExportView::refresh);
  for (auto* box : {width_, height_}) connect(box, &QDoubleSpinBox::valueChanged, this, &ExportView::refresh);
  for (auto* box : {text_, dpi_}) connect(box, &QSpinBox::valueChanged, this, &ExportView::refresh);
  for (auto* box : {ownHeight_, title_, dark_}) connect(box, &QCheckBox::toggled, this, &ExportView::refresh);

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

figures::ExportOptions ExportView::options() const {
  return {.widthMm = width_->value(),
          .heightMm = ownHeight_->isChecked() ? std::nullopt : std::optional(height_->value()),
          .dpi = dpi_->value(),
          .textPoints = double(text_->value()),
          .withTitle = title_->isChecked(),
          .theme = dark_->isChecked() ? figures::Theme::Dark : figures::Theme::Light,
          .styling = workspace_.styling()};
}

std::vector<Format> ExportView::formats() const {
  if (shownItem().figure.listing()) return {Format::Csv};
  return formatsCalled(format_->currentIndex());
}

void ExportView::applyPreset(int preset) {
  if (preset == int(kPagePresets.size())) return width_->setFocus();
  setQuietly(width_, kPagePresets.at(preset).widthMm);
  setQuietly(text_, kPagePresets.at(preset).textPoints);
  refresh();
}

void ExportView::refresh() {
  if (sections_.empty() || !isVisible()) return;
  std::size_t ticked = 0;
  for (const figures::ReportSection& section : tickedSections()) ticked += section.items.size();
  saveTicked_->setText(tr("Save the %1 ticked…").arg(ticked));
  saveTicked_->setEnabled(ticked > 0);

  const Format format = formatsCalled(format_->currentIndex()).front();
  const bool drawn = !isTableFormat(format);
  for (QWidget* input : std::initializer_list<QWidget*>{preset_, width_, ownHeight_, text_, title_, dark_})
    input->setEnabled(drawn);
  height_->setEnabled(drawn && !ownHeight_->isChecked());
  dpi_->setEnabled(format == Format::Png);
  preset_->setCurrentIndex(
      int(std::ranges::find(kPagePresets, width_->value(), &PagePreset::widthMm) - kPagePresets.begin()));
  const figures::Figure& figure = shownItem().figure;
  previews_->setCurrentIndex(drawn || figure.listing() ? 0 : 1);
  const QString trouble = showPage();
  trouble_->setText(drawn ? trouble : QString());
  if (figure.listing()) status_->setText(tr("It is saved as CSV."));
  if (drawn || figure.listing()) return;

  constexpr std::size_t kPreviewRows = 60;
  figures::Table table = figure.styled(workspace_.styling()).table();
  status_->setText(
      countText(table.rows.size(), tr("row"), tr("rows")) +
      (table.rows.size() > kPreviewRows ? tr(", of which the first %1 are shown").arg(kPreviewRows) : QString()));
  table.rows.resize(std::min(table.rows.size(), kPreviewRows));
  numbers_->setPlainText(qt(format == Format::Csv ? figures::toCsv(table) : figures::toLatex(table)));
}

QString ExportView::showPage() {
  constexpr double kMmPerInch = 25.4;
  figures::ExportOptions preview = options();
  const QSizeF page = figures::pageSizeMm(shownItem().figure, preview);
  setQuietly(height_, page.height());
  const QSize pixels = (page * preview.dpi / kMmPerInch).toSize();
  status_->setText(tr("%1 × %2 mm").arg(page.width()).arg(page.height()) +
                   (dpi_->isEnabled() ? tr(", %1 × %2 pixels").arg(pixels.width()).arg(pixels.height()) : QString()));

  const QSizeF room = QSizeF(previews_->size() - QSize(2 * kGap, 2 * kGap)) * devicePixelRatioF();
  preview.dpi = std::clamp(int(kMmPerInch * page.scaled(room, Qt::KeepAspectRatio).width() / page.width()), 10, 600);
  figures::Inventory inventory;
  QPixmap picture = QPixmap::fromImage(figures::renderImage(shownItem().figure, preview, &inventory));
  picture.setDevicePixelRatio(devicePixelRatioF());
  page_->setPixmap(picture);
  shape_->showFigure(shownItem().figure, inventory);
  return troubleIn(inventory);
}

void ExportView::copy() {
  setFocus();
  soon_.stop();
  try {
    if (const Format format = formats().front(); isTableFormat(format)) {
      QGuiApplication::clipboard()->setText(qt(figures::renderBytes(shownItem().figure, format, options())));
    } else {
      figures::copyToClipboard(shownItem().figure, options());
    }
    status_->setText(tr("Copied."));
  } catch (...) {
    status_->setText(qt(describeFailure()));
  }
}

void ExportView::saveShown() {
  setFocus();  // Completes a name or number that is still being typed.
  const Item item = shownItem();
  QStringList filters(kFormatFilters.begin(), kFormatFilters.end());
  filters.move(int(formats().front()), 0);
  if (item.figure.listing()) filters.resize(1);
  const std::filesystem::path file = askWhereToSave(this, tr("Export"), qt(item.name), filters);
  if (!file.empty()) write({figureStep(item.figure, file, options())}, file);
}

void ExportView::saveTicked() {
  setFocus();
  const std::filesystem::path folder = askForOutputFolder(this, tr("Export"));
  if (folder.empty()) return;
  std::vector<ExportStep> steps;
  for (const figures::ReportSection& section : tickedSections()) {
    for (const auto& [figure, name, main] : section.items) {
      std::set<Format> wanted{Format::Csv};
      if (figure.isTable()) wanted.insert(Format::Latex);
      for (const Format format : formatsCalled(format_->currentIndex())) {
        if (!figure.isTable() && !figure.listing()) wanted.insert(format);
      }
      for (const Format format : wanted)
        steps.push_back(figureStep(figure, folder / (name + '.' + figures::extensionOf(format)), options()));
    }
  }
  if (confirmReplacing(this, mapped(steps, &ExportStep::file))) write(std::move(steps), folder);
}

void ExportView::saveReport() {
  setFocus();
  const std::filesystem::path file = askWhereToSave(this, tr("Export report"), "report", {"HTML (*.html)"});
  if (file.empty()) return;
  const auto html = std::make_shared<std::string>();
  auto steps =
      mapped(figures::reportPieces(tickedSections(), workspace_.styling()), [html](const figures::ReportPiece& piece) {
        return ExportStep{{}, [html, piece] {
                            *html += piece.render();
                            return [html] { return *html; };
                          }};
      });
  steps.back().file = file;
  write(std::move(steps), file);
}

void ExportView::write(std::vector<ExportStep> steps, const std::filesystem::path& place) {
  lastExportChoices = {format_->currentIndex(), options()};
  runExport(std::move(steps), this, [this, place] {
    status_->setText(tr("Saved: %1").arg(shown(place)));
    if (dialog_) dialog_->accept();
  });
}

void offerExport(std::vector<figures::Figure> figures, QWidget* parent) {
  figures::ReportSection section{tr("Choose one").toStdString()};
  for (const figures::Figure& figure : figures::withoutEmpty(std::move(figures)))
    section.items.push_back({figure, figure.id()});
  if (section.items.empty()) return;
  auto* dialog = new QDialog(parent);
  auto* view = new ExportView(benchAround(parent)->workspace, dialog);
  dialog->setObjectName("exportDialog");
  dialog->setWindowTitle(tr("Export"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setLayout(column({view}, 0, {kGap, kGap, kGap, kGap}));
  dialog->resize(QSize(1040, 680).boundedTo(parent->window()->size().expandedTo({760, 520}) - QSize(20, 20)));
  view->list({section});
  dialog->open();
}

}  // namespace lbpw::ui
