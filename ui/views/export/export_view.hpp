#pragma once

#include <QPlainTextEdit>
#include <QTimer>
#include <QTreeWidget>

#include "ui/figures/export/export.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/export/shape_editor.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

/// The one way out for figures and tables: a list of them, a preview, and their format, size and shape. It starts with
/// the choices last used; the shape is kept in the workspace.
class ExportView : public QWidget {
 public:
  /// In a `dialog`, the item on show is saved. Without one, so are those that are ticked, as files or as a report.
  ExportView(Workspace& workspace, QDialog* dialog);
  /// A field that loses the focus as the view goes must not reach it.
  ~ExportView() override { shape_->disconnect(this); }

  /// At least one section has an item.
  void list(std::vector<figures::ReportSection> sections);
  /// Shown beside the list's title.
  void setNote(const QString& note) { note_->setText(note); }
  void saveReport();

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { soon_.start(0); }
  void showEvent(QShowEvent* /*event*/) override { soon_.start(0); }

 private:
  using Item = figures::ReportSection::Item;

  QWidget* makeList();
  QFormLayout* makeForm();
  figures::ExportOptions options() const;
  std::vector<figures::Format> formats() const;
  const Item& shownItem() const;
  bool isTicked(const Item& item) const;
  void setTicked(const Item& item, bool ticked);
  void tickWhere(const std::function<bool(const Item&)>& wanted);
  std::vector<figures::ReportSection> tickedSections() const;
  void applyPreset(int preset);
  void refresh();
  /// Returns what to tell the user of it.
  QString showPage();
  void copy();
  void saveShown();
  void saveTicked();
  void write(std::vector<ExportStep> steps, const std::filesystem::path& place);

  Workspace& workspace_;
  QDialog* dialog_;
  std::vector<figures::ReportSection> sections_;
  ShapeEditor* shape_ = new ShapeEditor(workspace_.styling());
  QTimer soon_;
  QTreeWidget* items_ = new QTreeWidget;
  QLabel* note_ = makeLabel({}, TextRole::Muted, "exportNote");
  Card* listCard_ = new Card(tr("Figures and tables"), {{items_, 1}}, {note_});
  QComboBox* format_ = makeComboBox("exportFormat", 14);
  QComboBox* preset_ = makeComboBox("exportSize", 14);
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
  QLabel* status_ = makeElidedLabel(TextRole::Muted, "exportStatus");
  QLabel* trouble_ = makeParagraph({}, TextRole::Problem, "exportTrouble");
  QPushButton* saveTicked_ = makeButton(
      {}, "exportTicked", [this] { saveTicked(); }, ButtonRole::Primary,
      tr("Into a folder, each with its numbers. Tables come as CSV and LaTeX."));
};

}  // namespace lbpw::ui
