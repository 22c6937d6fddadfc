#include "ui/views/paint/frame_bar.hpp"

#include <QShortcut>
#include <algorithm>

#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

class FrameBar : public QWidget {
 public:
  explicit FrameBar(PaintSession& session) : session_(session) {
    setLayout(row({{sections_.all, 1}, {times_.all, 1}, painted_}));
    painted_->setToolTip(tr("Go to the next frame that has labels (L)"));
    sections_.all->setToolTip(tr("The wheel, or , and . step through the sections; Ctrl with the wheel zooms"));
    times_.all->setToolTip(tr("< and > step through the times"));
    for (const FrameAxis* axis : {&sections_, &times_}) {
      connect(axis->slider, &QSlider::valueChanged, this, [=, this](int place) { moveAlong(*axis, place - 1); });
      connect(axis->number, &QSpinBox::valueChanged, this, [=, this](int place) { moveAlong(*axis, place - 1); });
    }
    connect(painted_, &QPushButton::clicked, this, &FrameBar::goToNextLabelled);
    connect(&session, &PaintSession::shownChanged, this, &FrameBar::refresh);
    connect(&session, &PaintSession::frameChanged, this, &FrameBar::refresh);
    connect(&session.bench().workspace.painting, &Part::changed, this, &FrameBar::refresh);

    const auto addKey = [this](const QString& keys, const std::function<void()>& act) {
      connect(new QShortcut(QKeySequence(keys), this), &QShortcut::activated, this, act);
    };
    const auto time = [this] { return session_.chosenFrame() / session_.shown().geometry().sections; };
    addKey(",", [this] { session_.stepFrames(-1); });
    addKey(".", [this] { session_.stepFrames(1); });
    addKey("Home", [this] { session_.stepFrames(-kMostFrames); });
    addKey("End", [this] { session_.stepFrames(kMostFrames); });
    addKey("<", [=, this] { moveAlong(times_, time() - 1); });
    addKey(">", [=, this] { moveAlong(times_, time() + 1); });
    addKey("L", [this] { goToNextLabelled(); });
    hide();
  }

 private:
  struct FrameAxis {
    FrameAxis(const QString& title, const char* name)
        : slider(makeSlider(name)),
          number(makeSpinBox(QString(name) + "Number", 1, 1)),
          all(widgetOf(row({makeLabel(title), {slider, 1}, number}))) {}

    /// People count from 1.
    void show(int place, int count) const {
      const QSignalBlocker quietSlider(slider);
      const QSignalBlocker quietNumber(number);
      slider->setRange(1, count);
      number->setRange(1, count);
      number->setSuffix(tr(" of %1").arg(count));
      slider->setValue(place + 1);
      number->setValue(place + 1);
      all->setVisible(count > 1);
    }

    QSlider* slider;
    QSpinBox* number;
    QWidget* all;
  };

  void moveAlong(const FrameAxis& axis, int place) {
    const int sections = session_.shown().geometry().sections;
    const auto [time, section] = std::div(session_.chosenFrame(), sections);
    session_.chooseFrame(&axis == &times_ ? place * sections + section : time * sections + place);
  }

  void goToNextLabelled() {
    const std::vector<int> frames = session_.labelledFrames();
    const auto next = std::ranges::upper_bound(frames, session_.chosenFrame());
    if (!frames.empty()) session_.chooseFrame(next == frames.end() ? frames.front() : *next);
  }

  void refresh() {
    const Geometry geometry = session_.shown().geometry();
    setVisible(geometry.frames() > 1);
    sections_.show(session_.chosenFrame() % geometry.sections, geometry.sections);
    times_.show(session_.chosenFrame() / geometry.sections, geometry.times);
    const std::size_t labelled = session_.labelledFrames().size();
    painted_->setText(tr("Next of %1 labelled").arg(labelled));
    painted_->setEnabled(labelled > 0);
  }

  PaintSession& session_;
  FrameAxis sections_{tr("Section"), "section"};
  FrameAxis times_{tr("Time"), "time"};
  QPushButton* painted_ = makeButton({}, "nextLabelled", ButtonRole::Quiet);
};

}  // namespace

QWidget* makeFrameBar(PaintSession& session) { return new FrameBar(session); }

}  // namespace lbpw::ui
