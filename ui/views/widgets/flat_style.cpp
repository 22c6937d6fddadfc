#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

#include "ui/views/widgets/theme.hpp"

namespace lbpw::ui {
namespace {

void drawField(QPainter& painter, const QStyleOption& option, const QBrush& fill) {
  const bool lit = option.state.testFlag(QStyle::State_HasFocus);
  const bool enabled = option.state.testFlag(QStyle::State_Enabled);
  painter.setPen(option.palette.color(lit ? QPalette::Highlight : enabled ? QPalette::Mid : QPalette::Midlight));
  painter.setBrush(fill);
  painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
}

void drawStroke(QPainter& painter, const QColor& colour, QPointF centre, const QPolygonF& points) {
  painter.setPen(QPen(colour, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(points.translated(centre));
}

void drawChevron(QPainter& painter, const QStyleOption& option, const QRectF& area, double drop) {
  drawStroke(painter, option.palette.color(QPalette::Dark), area.center(), {{{-3, -drop}, {0, drop}, {3, -drop}}});
}

class FlatStyle : public QProxyStyle {
 public:
  FlatStyle() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    painter->save();
    if (element == PE_FrameLineEdit) {
      painter->setRenderHint(QPainter::Antialiasing);
      drawField(*painter, *option, Qt::NoBrush);
    } else if (element == PE_IndicatorCheckBox) {
      painter->setRenderHint(QPainter::Antialiasing);
      const bool on = option->state.testFlag(State_On);
      drawField(*painter, *option, on ? QApplication::palette().highlight() : option->palette.base());
      if (on) drawStroke(*painter, Qt::white, QRectF(option->rect).center(), {{{-3, 0}, {-1, 2.5}, {3.2, -2.5}}});
      if (option->state.testFlag(State_NoChange))
        painter->fillRect(option->rect.adjusted(4, 4, -4, -4), QApplication::palette().highlight());
    } else {
      QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
    painter->restore();
  }

  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override {
    if (control != CC_ComboBox && control != CC_SpinBox)
      return QProxyStyle::drawComplexControl(control, option, painter, widget);
    const auto area = [&](SubControl part) { return subControlRect(control, option, part, widget); };
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    drawField(*painter, *option, option->palette.base());
    if (control == CC_ComboBox) {
      drawChevron(*painter, *option, area(SC_ComboBoxArrow), 1.5);
    } else {
      drawChevron(*painter, *option, area(SC_SpinBoxUp).translated(-1, 1), -1.5);
      drawChevron(*painter, *option, area(SC_SpinBoxDown).translated(-1, -1), 1.5);
    }
    painter->restore();
  }

  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                         const QWidget* widget) const override {
    QSize whole = QProxyStyle::sizeFromContents(type, option, size, widget);
    if (type == CT_ComboBox || type == CT_LineEdit) whole.setHeight(option->fontMetrics.height() + 11);
    return whole;
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* answer) const override {
    switch (hint) {
      case SH_ComboBox_Popup:
      case SH_ComboBox_AllowWheelScrolling:
      case SH_DialogButtonBox_ButtonsHaveIcons:
      case SH_EtchDisabledText:
      case SH_ItemView_ActivateItemOnSingleClick:
        return 0;
      default:
        return QProxyStyle::styleHint(hint, option, widget, answer);
    }
  }
};

}  // namespace

QStyle* makeFlatStyle() { return new FlatStyle; }

}  // namespace lbpw::ui
