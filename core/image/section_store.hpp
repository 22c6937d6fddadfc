#pragma once

#include <functional>
#include <memory>

#include "core/image/geometry.hpp"

namespace lbpw {

/// Images of one size and type, any of which is at hand at once. Few are held in memory, and many in a scratch file.
/// Copies share them. Different sections may be put, and any be read, from several threads.
class SectionStore {
 public:
  SectionStore() = default;
  /// A section that was never put is all `blank`.
  SectionStore(cv::Size size, int type, int count, double blank = 0);
  /// Shares these sections, however many they are.
  explicit SectionStore(std::vector<cv::Mat> sections);

  bool empty() const { return count_ == 0; }
  int count() const { return count_; }
  cv::Size size() const { return size_; }
  int type() const { return type_; }

  void put(int index, const cv::Mat& section) const;
  bool has(int index) const;
  /// The section, or some of its rows. Its pixels may be the store's own, and must not be changed.
  cv::Mat at(int index, cv::Range rows = cv::Range::all()) const;

 private:
  struct Contents;
  std::shared_ptr<Contents> contents_;
  cv::Size size_;
  int type_ = 0;
  int count_ = 0;
  double blank_ = 0;
};

using SectionAt = std::function<cv::Mat(int index)>;

/// The sections of a volume of `size` after a turn, for one thread; also of several times. Where they cut across the
/// earlier ones, a block of them is gathered at a time.
SectionAt turnedSections(SectionAt sectionAt, const cv::Vec3i& size, const AxisTurn& turn);

}  // namespace lbpw
