#pragma once

#include "core/base/job.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/sample_source.hpp"
#include "core/image/media.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {

/// Prepares one image or clip, from a file or an array, exactly as a Corpus does; see PreparedSample.
/// A long clip is counted now and streamed later. It has more than one frame exactly when it is a clip.
/// A deep file that only holds an 8-bit picture comes back as 8-bit.
/// An unusable sample throws an Error that gives the cause; the caller adds the path.
Media openMedia(const SampleSource& source, const Preprocessing& preprocessing, bool keepBands, const WhiteLevel& white,
                const Job& job = {});

/// The sentence for the user about the samples whose Media say that their scale is uncertain.
std::string uncertainScaleWarning(const std::vector<std::string>& samples);

/// One frame as it should look on screen: upright, CV_8UC3 (BGR), at most `longestSide` pixels, deep pixels stretched
/// over their range, dark grey where they do not count. Decodes no more of a clip than it must.
cv::Mat previewFrame(const SampleSource& source, int frame, int longestSide, const Preprocessing& preprocessing = {});
/// The same for up to `count` frames from `first` on.
std::vector<cv::Mat> previewFrames(const SampleSource& source, int first, int count, int longestSide,
                                   const Preprocessing& preprocessing, const Job& job);

}  // namespace lbpw
