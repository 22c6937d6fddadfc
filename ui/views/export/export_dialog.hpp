#pragma once

#include <QCheckBox>
#include <QDialog>
#include <QPlainTextEdit>
#include <QStackedWidget>
#include <QTimer>

#include "ui/figures/export/export.hpp"
#include "ui/figures/export/report.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/export/shape_editor.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/widgets.hpp"

class QFormLayout;

namespace lbpw::ui {

/// Format, size and shape, with a preview of the page. One figure goes to a file or the clipboard; several go to a
/// folder, each with its numbers. It starts with the choices last used; the shape is kept in the workspace around it.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  /// `figures` holds at least one.
  ExportDialog(std::vector<figures::Figure> figures, QWidget* parent);
  /// A field that loses the focus as the dialog goes must not reach it.
  ~ExportDialog() override { shape_->disconnect(this); }

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QFormLayout* makeForm();
  figures::ExportOptions options() const;
  std::vector<figures::Format> formats() const;
  const figures::Figure& shownFigure() const { return figures_.at(std::max(which_->currentIndex(), 0)); }
  void applyPreset(int preset);
  void refresh();
  /// Returns what to tell the user of it.
  QString showPage();
  void copy();
  void save();

  std::vector<figures::Figure> figures_;
  ShapeEditor* shape_;
  QTimer soon_;
  QComboBox* which_ = makeComboBox("exportFigure", 20);
  QComboBox* format_ = makeComboBox("exportFormat", 18);
  QComboBox* preset_ = makeComboBox("exportSize", 18);
  QDoubleSpinBox* width_ = makeRealSpinBox("exportWidth", 30, 600);
  QDoubleSpinBox* height_ = makeRealSpinBox("exportHeight", 20, 1200);
  QCheckBox* ownHeight_ = new QCheckBox(tr("Height to suit the figure"));
  QSpinBox* text_ = makeSpinBox("exportText", 5, 24);
  QSpinBox* dpi_ = makeSpinBox("exportDpi", 50, 1200);
  QCheckBox* title_ = new QCheckBox(tr("Title above the figure"));
  QCheckBox* dark_ = new QCheckBox(tr("Dark background"));
  QStackedWidget* previews_ = new QStackedWidget;
  QLabel* page_ = new QLabel;
  QPlainTextEdit* numbers_ = new QPlainTextEdit;
  QLabel* status_ = makeLabel({}, TextRole::Muted);
  QLabel* trouble_ = makeParagraph({}, TextRole::Problem);
};

// These return at once or after a file dialog. The writing goes on while the event loop runs.

/// Opens an ExportDialog; does nothing without figures.
void exportAllFigures(std::vector<figures::Figure> figures, QWidget* parent);
void exportReport(std::vector<figures::ReportPiece> pieces, QWidget* parent);
/// As CSV or LaTeX; `id` is the name offered.
void exportTable(figures::Table table, const std::string& id, QWidget* parent);

}  // namespace lbpw::ui
