#pragma once

#include "core/tasks/classify/model.hpp"

namespace lbpw {

struct TimelineSettings {
  std::optional<int> window;  ///< In frames, for a model of clips; if absent, as long as the training clips.
  std::optional<int> stride;  ///< In frames; if absent, half a window, or every frame for a model of images.
};

/// A video classified frame by frame, or window by window.
struct Timeline {
  /// A stretch of frames with one class. Overlapping windows meet half way.
  struct Segment {
    FrameSpan frames;
    int label = 0;
    double confidence = 0;  ///< The mean of its predictions'.
  };

  std::vector<std::string> classes;
  int frames = 0;
  Predictions found;  ///< In order, each with its `frames`.

  /// The frames that a prediction stands for.
  FrameSpan shareOf(std::size_t prediction) const;
  std::vector<Segment> segments() const;
};

/// Decodes the video once, and holds a bounded number of its frames.
Timeline timelineOf(const Model& model, const SampleSource& video, const TimelineSettings& settings = {},
                    const Job& job = {});

/// Whether the file can be read and has more than one frame. It decodes no more than two.
bool hasSeveralFrames(const SampleSource& source);

}  // namespace lbpw
