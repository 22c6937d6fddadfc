#include "ui/views/paint/display_controls.hpp"

#include <QCheckBox>
#include <QColorDialog>
#include <QGridLayout>
#include <QIcon>
#include <QPainter>
#include <QPixmap>
#include <array>
#include <cmath>

#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"
#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {
namespace {

class DisplayControls : public LiveView {
 public:
  DisplayControls(PaintSession& session, QWidget* parent) : session_(session) {
    setParent(parent, Qt::Tool);
    setWindowTitle(tr("Display"));
    contrast_->setRange(0, 100);
    contrast_->setToolTip(tr("Sets black and white by percentiles of each channel"));
    QPushButton* automatic = makeButton(tr("Automatic"), "automaticContrast");
    QPushButton* reset = makeButton(tr("Reset"), "resetDisplay");
    for (int place = 0; const QString& heading : {tr("Channel"), tr("Colour"), tr("Black"), tr("White")})
      grid_->addWidget(makeLabel(heading, TextRole::Muted), 0, place++);
    setLayout(column({row({makeLabel(tr("Contrast")), {contrast_, 1}, automatic, reset}),
                      {scrolling(column({grid_, nullptr})), 1},
                      makeLabel(tr("None of this changes what is learned or measured."), TextRole::Muted)}));
    layout()->setContentsMargins(kGap, kGap, kGap, kGap);
    grid_->setSpacing(4);
    resize(460, 250);

    connect(contrast_, &QSlider::valueChanged, this, [this](int place) { clip(kClippedStep * place * place); });
    connect(automatic, &QPushButton::clicked, this, [this] { clip(Display::kAutomatic); });
    connect(reset, &QPushButton::clicked, this, [this] { session_.setDisplay({}); });
    follow(&session, &PaintSession::shownChanged, &PaintSession::displayChanged);
  }

 private:
  /// The slider's place is squared, as the small shares matter most.
  static constexpr double kClippedStep = Display::kAutomatic / 400;

  struct Row {
    QCheckBox* shown;
    QPushButton* colour = makeButton({}, "channelColour");
    QDoubleSpinBox* black = makeRealSpinBox("channelBlack", -1e12, 1e12);
    QDoubleSpinBox* white = makeRealSpinBox("channelWhite", -1e12, 1e12);

    std::array<QWidget*, 4> widgets() const { return {shown, colour, black, white}; }
  };

  std::vector<ChannelDisplay> channels() const { return session_.shown().picture.display().channels; }

  void clip(double share) {
    Display display{share, channels()};
    for (ChannelDisplay& channel : display.channels) channel.range.reset();
    session_.setDisplay(display);
  }

  void change(std::size_t channel, const std::function<void(ChannelDisplay&)>& alter) {
    Display display{session_.display().clipped, channels()};
    if (channel >= display.channels.size()) return;
    alter(display.channels[channel]);
    session_.setDisplay(display);
  }

  void addRow() {
    const std::size_t channel = rows_.size();
    const Row own = rows_.emplace_back(Row{new QCheckBox(QString::number(channel + 1))});
    own.shown->setObjectName("channelShown");
    own.colour->setAccessibleName(tr("Colour"));
    for (int place = 0; QWidget * widget : own.widgets()) grid_->addWidget(widget, int(channel) + 1, place++);
    connect(own.shown, &QCheckBox::clicked, this,
            [=, this](bool on) { change(channel, [&](ChannelDisplay& one) { one.shown = on; }); });
    connect(own.colour, &QPushButton::clicked, this, [=, this] {
      const QColor colour = QColorDialog::getColor(QColor(channels().at(channel).colour), this);
      if (colour.isValid()) change(channel, [&](ChannelDisplay& one) { one.colour = colour.rgb() & 0xffffff; });
    });
    for (QDoubleSpinBox* end : {own.black, own.white}) {
      end->setFixedWidth(120);
      connect(end, &QDoubleSpinBox::valueChanged, this, [=, this] {
        change(channel, [&](ChannelDisplay& one) { one.range = {own.black->value(), own.white->value()}; });
      });
    }
  }

  void refresh() override {
    const ViewedPicture& picture = session_.shown().picture;
    const Display display = picture.display();
    setQuietly(contrast_, qRound(std::sqrt(display.clipped.value_or(0) / kClippedStep)));
    while (rows_.size() < display.channels.size()) addRow();
    for (std::size_t channel = 0; channel < rows_.size(); ++channel) {
      const Row& own = rows_[channel];
      for (QWidget* widget : own.widgets()) widget->setVisible(channel < display.channels.size());
      if (channel >= display.channels.size()) continue;
      own.shown->setChecked(display.channels[channel].shown);
      QPixmap swatch(16, 16);
      swatch.fill(QColor(display.channels[channel].colour));
      QPainter(&swatch).drawRect(0, 0, 15, 15);
      own.colour->setIcon(swatch);
      const auto [black, white] = picture.range(int(channel));
      const double step = std::pow(10, std::floor(std::log10(std::max(std::abs(white - black), 1e-9) / 20)));
      for (const auto& [end, value] : {std::pair(own.black, black), std::pair(own.white, white)}) {
        const QSignalBlocker quiet(end);
        end->setDecimals(std::max(0, 1 - qRound(std::log10(step))));
        end->setSingleStep(step);
        end->setValue(value);
      }
    }
  }

  PaintSession& session_;
  QSlider* contrast_ = makeSlider("contrast");
  QGridLayout* grid_ = new QGridLayout;
  std::vector<Row> rows_;
};

}  // namespace

QPushButton* displayButton(PaintSession& session) {
  QPushButton* button = makeButton(QObject::tr("Display…"), "display", ButtonRole::Quiet);
  button->setToolTip(QObject::tr("Contrast, channels and their colours"));
  auto* controls = new DisplayControls(session, button);
  QObject::connect(button, &QPushButton::clicked, controls, [=] {
    // At the window's right edge it hides the least of the image.
    const QPoint corner(button->window()->geometry().right(), button->mapToGlobal(button->rect().bottomLeft()).y());
    if (controls->isHidden()) controls->move(corner - controls->rect().topRight());
    controls->show();
  });
  QObject::connect(&session.bench().workspace, &Workspace::replaced, controls, &QWidget::hide);
  return button;
}

void keepShowing(PaintSession& session, PaintCanvas& canvas) {
  const auto showSize = [&] { canvas.setPixelSize(session.pixelSize()); };
  const auto showAll = [&, showSize] {
    canvas.setPicture(session.shown().picture);
    canvas.setStepping(session.shown().stack.has_value());
    showSize();
  };
  QObject::connect(&session, &PaintSession::shownChanged, &canvas, showAll);
  QObject::connect(&session, &PaintSession::frameChanged, &canvas, showAll);
  QObject::connect(&canvas, &PaintCanvas::stepped, &session, &PaintSession::stepFrames);
  QObject::connect(&session, &PaintSession::displayChanged, &canvas, showAll);
  QObject::connect(&session.bench().workspace.painting, &Part::changed, &canvas, showSize);
}

}  // namespace lbpw::ui
