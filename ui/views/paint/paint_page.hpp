#pragma once

#include <QButtonGroup>
#include <QCheckBox>

#include "ui/controllers/paint_session.hpp"
#include "ui/views/paint/paint_canvas.hpp"
#include "ui/views/widgets/figure_panel.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {

/// The image on show with the tools to paint on it, a line about it, and the structures beside it. Each job says what
/// lies over the image.
class PaintPage : public LiveView {
  Q_OBJECT

 public:
  int label() const { return label_; }
  /// The class that the brush paints.
  void setLabel(int label);

 signals:
  void labelChanged();

 protected:
  /// `overlays` name the ways to show the model's answer.
  PaintPage(PaintSession& session, const QStringList& overlays, int label);

  /// `way` indexes the constructor's `overlays`.
  virtual void drawAnswer(cv::Mat& view, cv::Rect area, int way, double opacity) const = 0;
  virtual std::vector<PaintCanvas::Marker> markers() const = 0;
  virtual QString status() const = 0;

  void refresh() override;
  void resizeEvent(QResizeEvent* event) override;
  void addKey(const QString& keys, const std::function<void()>& act);

  /// It takes the structures' place while a stack is on show.
  void setBesideStacks(QWidget* view);
  /// The way that is chosen, which may be past the constructor's `overlays`, and its opacity.
  std::pair<int, double> overlay() const { return {way_->currentIndex(), opacity_->value() / 100.0}; }

  PaintSession& session_;
  PaintCanvas* canvas_ = new PaintCanvas;
  QHBoxLayout* footer_;

 private:
  QHBoxLayout* makeToolbar();
  void applyTool();
  void arrange();

  int label_;
  QHBoxLayout* middle_;
  QWidget* besideStacks_ = nullptr;
  QButtonGroup tools_;
  QSpinBox* width_ = makeSpinBox("brushSize", 1, 1000);
  QComboBox* way_;
  QSlider* opacity_ = makeSlider("opacity");
  QCheckBox* showStrokes_ = new QCheckBox(tr("Strokes"));
  QLabel* status_ = makeElidedLabel();
  FigurePanel* structures_ = new FigurePanel("pixelStructures", tr("Structures"));
  std::vector<TextureCodes::Chosen> shownStructures_;
};

}  // namespace lbpw::ui
