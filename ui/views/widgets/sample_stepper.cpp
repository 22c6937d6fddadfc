#include "ui/views/widgets/sample_stepper.hpp"

#include "ui/models/text.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

SampleStepper::SampleStepper(Workspace& workspace, QBoxLayout::Direction direction)
    : workspace_(workspace), frame_(makeSlider("frame")), scrubber_(widgetOf(row({frame_, frameNumber_}))) {
  const auto stepButton = [this](const QString& sign, const char* name, const QString& tip, int step) {
    QPushButton* button = makeButton(sign, name);
    button->setToolTip(tip);
    button->setAutoRepeat(true);
    connect(button, &QPushButton::clicked, this, [this, step] {
      if (const auto corpus = workspace_.corpus())
        workspace_.cursor.set({(workspace_.cursor().sample + step + corpus->size()) % corpus->size()});
    });
    return button;
  };
  QHBoxLayout* steps = row({stepButton("‹", "previousSample", tr("Previous sample"), -1),
                            stepButton("›", "nextSample", tr("Next sample"), 1),
                            {name_, 1}},
                           6);
  QBoxLayout* both = column();
  both->setDirection(direction);
  appendTo(both, {{steps, 1}, {scrubber_, 1}});
  setLayout(both);
  frame_->setAccessibleName(tr("Frame"));
  connect(frame_, &QSlider::valueChanged, this,
          [this](int frame) { workspace_.cursor.set({workspace_.cursor().sample, frame}); });
  follow({&workspace_.cursor});
}

void SampleStepper::refresh() {
  const auto corpus = workspace_.corpus();
  if (!corpus) return;
  const Sample& sample = corpus->dataset().samples[workspace_.cursor().sample];
  name_->setText(shown(sample.path.filename()) + " · " + qt(corpus->dataset().classes[sample.label]));
  name_->setToolTip(plainTip(shown(sample.path)));
  const int frames = corpus->shape(workspace_.cursor().sample).frames;
  scrubber_->setVisible(frames > 1);
  const QSignalBlocker quiet(frame_);
  frame_->setRange(0, frames - 1);
  frame_->setValue(workspace_.cursor().frame);
  const QString counter = tr("Frame %1 of %2");
  frameNumber_->setText(counter.arg(workspace_.cursor().frame + 1).arg(frames));
  frameNumber_->setMinimumWidth(fontMetrics().horizontalAdvance(counter.arg(frames).arg(frames)) + 2);
}

}  // namespace lbpw::ui
