#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/features/dense/texture_codes.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/image/feature_maps.hpp"

namespace lbpw {

/// The picture on a scale that puts its mean at a fixed level, so that exposure does not matter.
Picture levelled(Picture picture);

struct SurfaceTile {
  ImageTile tile;
  FeatureMaps features;
  cv::Mat counted;  ///< The cells of its core that count.
};

/// What a first pass over a whole picture finds.
struct SurfaceSurvey {
  /// Its contrast at each scale in doublings, and the tint of each band in steps of a fifth.
  std::vector<float> overall;
  FeatureMaps broad;  ///< Its `broadPlanes`.
  cv::Mat samples;    ///< One measure of what is usual serves all tiles, so that they join.
  SurfaceTile last;   ///< With its measures, so that a picture of one tile is filtered once.
};

/// What an inspector knows of each cell of 4×4 pixels. In order:
/// - filter energies at four scales, less their medians in the picture;
/// - the same, and the shares of the structures' codes, in units of their spread there;
/// - the finer relative energies over wider windows, and along rows and columns;
/// - the cell's place in the picture;
/// - once `fitNovelty` was called, its Mahalanobis distances from good cells.
class SurfaceFeatures {
 public:
  /// How many pixels away a pixel can change a cell's features.
  static constexpr int kReach = 160;

  SurfaceFeatures() = default;
  SurfaceFeatures(TextureCodes codes, int bandCount) : codes_(std::move(codes)), bandCount_(bandCount) {}

  const TextureCodes& codes() const { return codes_; }
  int bandCount() const { return bandCount_; }
  int count() const;

  /// Of a part that `cutOut` made from `outer` of a picture of size `whole`. It is its own measure of what is usual.
  FeatureMaps ofPart(const Picture& part, cv::Rect outer, cv::Size whole) const;
  /// Both take a levelled picture, a bounded part at a time.
  SurfaceSurvey survey(const Picture& picture, const Job& job) const;
  void forEachTile(const Picture& picture, const SurfaceSurvey& survey, const Job& job,
                   const std::function<void(const SurfaceTile&)>& visit) const;

  /// `good` has a row for each of many good cells. It gains the columns of their distances.
  void fitNovelty(cv::Mat& good);
  /// The distance that keeps growing with a defect's contrast.
  static const cv::Mat& noveltyIn(const FeatureMaps& features) { return features.back(); }
  /// A row for each of `cells`, whose length is that distance.
  cv::Mat whitenedAt(const FeatureMaps& features, std::span<const cv::Point> cells) const;
  int whitenedCount() const { return whitenings_.back().rows; }

  nlohmann::json save() const;
  static SurfaceFeatures restore(const nlohmann::json& saved);

 private:
  FeatureMaps measure(const Picture& part) const;
  SurfaceTile measuredTile(const Picture& picture, cv::Rect core, int reach) const;
  FeatureMaps complete(const FeatureMaps& measured, const cv::Mat& samples, cv::Rect outer, cv::Size whole) const;
  std::vector<cv::Range> noveltyGroups() const;
  FeatureMaps distances(const FeatureMaps& features) const;

  TextureCodes codes_;
  int bandCount_ = 0;
  std::vector<cv::Mat> whitenings_;
};

/// The cells of a part that count.
cv::Mat countedCells(const Picture& part, cv::Rect inside);

/// Copies the cells that hold a tile's core to their place in a plane of the whole picture.
void pasteCore(const cv::Mat& plane, const ImageTile& tile, cv::Mat& whole, cv::Size picture);

/// It reorders the values. The median of none is 0.
float medianOf(std::vector<float>& values);

/// The features of some of the counted cells, from which to judge what is usual in a picture.
cv::Mat someRows(const FeatureMaps& measured, const cv::Mat& counted);

struct SurfaceBaseline {
  float median = 0;
  float spread = 0;  ///< The median deviation from it.
};

SurfaceBaseline baselineIn(const cv::Mat& samples, int column);

}  // namespace lbpw
