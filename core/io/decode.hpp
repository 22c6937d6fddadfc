#pragma once

#include <filesystem>

#include "core/base/job.hpp"
#include "core/image/media.hpp"
#include "core/image/preprocess.hpp"

namespace lbpw {

/// Decodes and preprocesses one image or clip (a video, a folder of frames, a multi-page TIFF or a MATLAB volume).
/// A long clip is counted now and streamed later. It has more than one frame exactly when it is a clip.
/// A deep file that only holds an 8-bit picture comes back as 8-bit.
/// An unusable file throws an Error that gives the cause; the caller adds the path.
Media openMedia(const std::filesystem::path& path, const Preprocessing& preprocessing, bool keepColour,
                const WhiteLevel& white, const Job& job = {});

/// One frame as it should look on screen: upright, CV_8UC3 (BGR), at most `longestSide` pixels, deep pixels stretched
/// over their range. Decodes no more of a clip than it must.
cv::Mat previewFrame(const std::filesystem::path& path, int frame, int longestSide,
                     const Preprocessing& preprocessing = {});

}  // namespace lbpw
