#include "ui/views/widgets/sample_stepper.hpp"

#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {

QWidget* makeSampleStepper(Workspace& workspace, QBoxLayout::Direction direction) {
  const auto stepButton = [&workspace](const QString& sign, const char* name, const QString& tip, int step) {
    const auto move = [&workspace, step] {
      if (const auto corpus = workspace.corpus())
        workspace.cursor.set({(workspace.cursor().sample + step + corpus->size()) % corpus->size()});
    };
    QPushButton* button = makeButton(sign, name, move, ButtonRole::Ordinary, tip);
    button->setAutoRepeat(true);
    return button;
  };
  QLabel* name = makeElidedLabel();
  QLabel* number = makeLabel({}, TextRole::Muted);
  QSlider* slider = makeSlider("frame");
  QWidget* scrubber = widgetOf(row({slider, number}));
  QHBoxLayout* steps = row({stepButton("‹", "previousSample", tr("Previous sample"), -1),
                            stepButton("›", "nextSample", tr("Next sample"), 1),
                            {name, 1}},
                           6);
  QBoxLayout* both = column({{steps, 1}, {scrubber, 1}});
  both->setDirection(direction);
  slider->setAccessibleName(tr("Frame"));
  QObject::connect(slider, &QSlider::valueChanged, slider, [&workspace](int frame) {
    workspace.cursor.change([frame](SampleCursor& cursor) { cursor.frame = frame; });
  });

  auto* view = new LiveView(both);
  view->follow({&workspace.cursor});
  view->onRefresh([=, &workspace] {
    const auto corpus = workspace.corpus();
    if (!corpus) return;
    const Sample& sample = corpus->dataset().samples[workspace.cursor().sample];
    name->setText(
        shown(sample.path.filename()) + " · " +
        (workspace.regresses() ? QString::number(sample.value, 'g', 9) : qt(corpus->dataset().classes[sample.label])));
    name->setToolTip(plainTip(shown(sample.path)));
    const int frames = corpus->shape(workspace.cursor().sample).frames;
    scrubber->setVisible(frames > 1);
    const QSignalBlocker quiet(slider);
    slider->setRange(0, frames - 1);
    slider->setValue(workspace.cursor().frame);
    const QString counter = corpus->holdsVolumes() ? tr("Section %1 of %2") : tr("Frame %1 of %2");
    number->setText(counter.arg(workspace.cursor().frame + 1).arg(frames));
    number->setMinimumWidth(number->fontMetrics().horizontalAdvance(counter.arg(frames).arg(frames)) + 2);
  });
  return view;
}

}  // namespace lbpw::ui
