#pragma once

#include "core/learners/boosted_trees.hpp"
#include "core/tasks/inspect/background.hpp"
#include "core/tasks/inspect/surface_features.hpp"

namespace lbpw {

class PatchMemory;

/// Boosted trees that tell one kind of defect from good surface. Each ensemble learned from half of the good images.
struct DefectDetector {
  std::vector<BoostedTrees> ensembles;  ///< None if the inspector lacks this detector.
  double gain = 1;                      ///< With `shift`, it puts the evidence on the scale of the scores.
  double shift = 0;

  /// The log-odds of one ensemble, or their mean.
  cv::Mat logOdds(const FeatureMaps& features, std::optional<int> ensemble) const;
};

/// Places of good images that would raise an alarm. Places that look nearly the same raise none.
struct AcceptedPlaces {
  cv::Mat rows;                ///< As `SurfaceFeatures::whitenedAt` gives them.
  std::vector<float> reliefs;  ///< For each, by how much it lowers a score.
  double floor = 0;            ///< It lowers none beyond this.
};

/// The pixels of a frame that count, on its own scale. Throws unless `region` is empty, or a mask of its size that
/// holds some.
Picture withinRegion(Picture frame, const cv::Mat& region);

/// Scores each place of a part by the strongest evidence of its detectors. Its trainer fills it in.
struct SurfaceScorer {
  /// What the detectors make of a picture, on their own scales and grids. An absent one leaves its plane empty.
  struct Evidence {
    cv::Mat local;   ///< Log-odds and novelty, less the picture's median and part of their local mean.
    cv::Mat broad;   ///< Log-odds and novelty.
    cv::Mat taught;  ///< Log-odds.
    cv::Mat relief;  ///< From the accepted places.
    std::vector<float> overall;
    float broadMedian = 0;
    cv::Mat network;  ///< Distances from the remembered patches.
    float networkMedian = 0;
  };

  /// Of a frame that `withinRegion` gave.
  FramedPart partIn(const Picture& frame) const;
  /// Of a levelled part.
  Evidence evidenceIn(const Picture& part, std::optional<int> ensemble, const Job& job) const;
  /// On the grid of `SurfaceFeatures`.
  cv::Mat cellScores(const Evidence& evidence) const;

  void save(nlohmann::json& saved) const;
  static SurfaceScorer restore(const nlohmann::json& saved);

  SurfaceFeatures features;
  DefectDetector local;   ///< For synthetic defects of any size.
  DefectDetector broad;   ///< For large, faint ones, from `BroadFeatures`.
  DefectDetector taught;  ///< For real ones. It can only raise a score, so teaching loses no defect.
  double usualNovelty = 1;
  cv::Mat broadWhitening;
  double mostBroadMedian = 0;  ///< A picture with a higher median is of a new batch, and loses the excess.
  std::shared_ptr<const PatchMemory> patches;  ///< Only with a pretrained network.
  double networkGain = 1;
  double networkShift = 0;
  double mostNetworkMedian = 0;
  AcceptedPlaces accepted;
  std::vector<float> leastOverall;  ///< The range of the good pictures' overall looks.
  std::vector<float> mostOverall;
  /// It was stored in format 2 or 3. To score as it did, it keeps the background and the local mean.
  bool early = false;
};

/// A plane of cells as a map of the part's pixels. Those that do not count are `kUninspectedScore`.
cv::Mat mapOfCells(const cv::Mat& cells, const Picture& part);

}  // namespace lbpw
