#pragma once

#include "core/codecs/decode.hpp"
#include "ui/controllers/awaited.hpp"
#include "ui/models/workspace.hpp"

namespace lbpw::ui {

/// The workspace's current sample and frame as a picture for the screen, decoded in the background.
class SampleFrame : public Awaited<cv::Mat, Sample, int, Preprocessing> {
 public:
  SampleFrame(const Workspace& workspace, JobQueue& jobs) : Awaited(jobs, Lane::Instant), workspace_(workspace) {}

  /// While it is being decoded, the picture before it, so that nothing flickers. Null if there is none, or on failure.
  /// Needs an open dataset.
  const cv::Mat* picture(const Preprocessing& preprocessing) {
    constexpr int kLongestSide = 1024;
    // Decoding cannot be interrupted, so scrubbing waits for it and then skips to the newest frame.
    if (busy()) return latest();
    const Sample sample = workspace_.corpus()->dataset().samples.at(workspace_.cursor().sample);
    const int frame = workspace_.cursor().frame;
    get({sample, frame, preprocessing}, tr("Preview"),
        [=](const Job&) { return previewFrame(sample.source(), frame, kLongestSide, preprocessing); });
    return problem().isEmpty() ? latest() : nullptr;
  }

 private:
  const Workspace& workspace_;
};

}  // namespace lbpw::ui
