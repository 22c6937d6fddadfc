#include "core/features/dense/column.hpp"

#include "core/base/random.hpp"
#include "core/features/dense/tiles.hpp"

namespace lbpw {

double sectionDistanceOf(const Geometry& geometry) {
  const Spacing& spacing = geometry.spacing;
  if (!geometry.isVolume() || spacing == Spacing()) return 0;
  return std::clamp(spacing.z / std::sqrt(spacing.x * spacing.y), kLeastSectionDistance, kMostSectionDistance);
}

DepthScale::DepthScale(double trained, double own)
    : trained_(trained > 0 ? trained : 1), own_(trained > 0 && own > 0 ? own : trained_) {}

int DepthScale::sectionsIn(double pixels) const {
  const double inTraining = std::round(pixels / trained_);
  return inTraining == 0 ? 0 : std::max(1, cvRound(inTraining * trained_ / own_));
}

Column::Column(Volume volume, int time, cv::Rect area, int bandCount, DepthScale scale)
    : volume_(std::move(volume)), time_(time), area_(area), bandCount_(bandCount), scale_(scale) {}

std::uint64_t Column::key() const {
  std::uint64_t key = volume_.hash();
  if (key == 0) return 0;
  for (const int part : {time_, area_.x, area_.y, area_.width, area_.height}) key = scramble(key + std::uint64_t(part));
  for (const int pixels : {1, 2, 4, 8}) key = scramble(key + std::uint64_t(scale_.sectionsIn(pixels)));
  return scramble(key + std::uint64_t(scale_.stepFor(0)));
}

int Column::mirrored(int section) const {
  return cv::borderInterpolate(section, volume_.geometry().sections, cv::BORDER_REFLECT_101);
}

Picture Column::part(int section) {
  Entry<Picture>& entry = parts_[mirrored(section)];
  if (entry.value.frames.empty()) {
    const Geometry& geometry = volume_.geometry();
    const cv::Range rows(area_.y, std::min(area_.br().y, geometry.height));
    entry.value = cutOut(volume_.frame(time_ * geometry.sections + mirrored(section), rows),
                         area_ - cv::Point(0, area_.y), bandCount_);
  }
  entry.usedAt = place_;
  return entry.value;
}

FeatureMaps Column::kept(Kind kind, int number, int section, int patience,
                         const std::function<FeatureMaps(int)>& make) {
  Entry<FeatureMaps>& entry = planes_[{kind, number, mirrored(section)}];
  if (entry.value.empty()) entry.value = make(mirrored(section));
  entry.usedAt = place_;
  entry.patience = std::max(entry.patience, patience);
  return entry.value;
}

void Column::moveTo(int section) {
  place_ = section;
  const auto isStale = [&](const auto& one) { return std::abs(section - one.second.usedAt) > one.second.patience; };
  std::erase_if(parts_, isStale);
  std::erase_if(planes_, isStale);
}

void Column::forget() {
  parts_.clear();
  planes_.clear();
}

}  // namespace lbpw
