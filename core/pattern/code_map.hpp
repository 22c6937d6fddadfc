#pragma once

#include "core/base/job.hpp"
#include "core/image/picture.hpp"
#include "core/pattern/bit_test.hpp"

namespace lbpw {

/// The codes of the pixels in `area` of one frame: CV_8UC1 for up to eight tests, else CV_32SC1. Past the picture's
/// edges, tests read its mirror image, so the maps of adjacent areas join without a seam. The mask plays no part.
cv::Mat codeMap(const Picture& picture, std::span<const BitTest> tests, cv::Rect area, int frame = 0,
                const Job& job = {});

/// `area` of a picture with `margin` more pixels on every side, mirrored where they lie past its edges. No mask.
Picture withSurroundings(const Picture& picture, cv::Rect area, int margin);

/// One probe at one centre of a single frame, in stored units: the value that the engine compares.
double sampleAt(const cv::Mat& frame, cv::Point centre, const Probe& probe);

/// The code of one centre of an image, for tests on its unsmoothed grey.
std::uint32_t codeAt(const Picture& picture, cv::Point centre, std::span<const BitTest> tests);

}  // namespace lbpw
