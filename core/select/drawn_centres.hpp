#pragma once

#include <functional>

#include "core/pattern/layout.hpp"
#include "core/select/training_set.hpp"

namespace lbpw {

/// `draw` numbers the centres of all samples in turn. `picture` is the image at the size of the patch drawn from.
using CentreVisitor = std::function<void(std::size_t draw, const Picture& picture, cv::Point centre)>;

/// Visits `perSample` random centres of each training image, from several threads: first a patch, then a centre in it.
void drawCentres(const TrainingSet& training, const Layout& layout, int margin, std::size_t perSample, const Job& job,
                 const CentreVisitor& visit);

}  // namespace lbpw
