#include "core/tasks/inspect/surface_scorer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/json_arrays.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/image/mask.hpp"
#include "core/learners/gaussians.hpp"
#include "core/tasks/inspect/broad_features.hpp"
#include "core/tasks/inspect/inspector.hpp"
#include "core/tasks/inspect/patch_memory.hpp"

namespace lbpw {
namespace {

/// Trees cannot tell a gross defect from a plain one; the distance from good cells can.
cv::Mat noveltyTerm(const cv::Mat& distances, double weight) {
  cv::Mat term;
  cv::log(distances + 1, term);
  return term * weight;
}

/// A new batch, or a band of slightly other weave, looks a little strange throughout, and that is no defect.
cv::Mat standingOut(const cv::Mat& scores, float median, bool early) {
  constexpr double kLocalShare = 0.4;
  const cv::Mat raised = scores - median;
  return early ? raised : cv::Mat(raised - blurred(raised, 5) * kLocalShare);
}

/// An accepted place relieves fully those within three tenths of its own novelty, and none beyond six tenths.
cv::Mat reliefAt(const SurfaceScorer& scorer, const FeatureMaps& features, const cv::Mat& suspects) {
  cv::Mat1f relief = cv::Mat::zeros(suspects.size(), CV_32F);
  std::vector<cv::Point> cells;
  cv::findNonZero(suspects, cells);
  if (cells.empty()) return relief;
  cv::Mat1f distances;
  cv::Mat1i nearest;
  const AcceptedPlaces& accepted = scorer.accepted;
  cv::batchDistance(scorer.features.whitenedAt(features, cells), accepted.rows, distances, CV_32F, nearest, cv::NORM_L2,
                    1);
  for (int cell = 0; cell < int(cells.size()); ++cell) {
    if (nearest(cell) < 0) continue;
    const double apart = distances(cell) / (cv::norm(accepted.rows.row(nearest(cell))) + 1e-6);
    relief(cells[cell]) = accepted.reliefs[nearest(cell)] * float(std::clamp(2 - apart / 0.3, 0.0, 1.0));
  }
  return relief;
}

/// Each ensemble scores its share of the rows. The blur that follows averages them, at half the cost of their mean.
cv::Mat interlacedLogOdds(const DefectDetector& detector, const FeatureMaps& features) {
  const cv::Size grid = features.front().size();
  cv::Mat found(grid.height / 2, 2 * grid.width, CV_32F);
  cv::Mat block(int(features.size()) * found.rows, grid.width, CV_32F);
  FeatureMaps field(features.size());
  for (const int parity : {0, 1}) {
    const cv::Range columns(parity * grid.width, (parity + 1) * grid.width);
    for (int plane = 0; plane < int(features.size()); ++plane) {
      field[plane] = block.rowRange(plane * found.rows, (plane + 1) * found.rows);
      features[plane].reshape(1, found.rows).colRange(columns).copyTo(field[plane]);
    }
    detector.logOdds(field, parity).copyTo(found.colRange(columns));
  }
  return found.reshape(1, grid.height);
}

nlohmann::json saveDetector(const DefectDetector& detector) {
  nlohmann::json saved{{"gain", detector.gain}, {"shift", detector.shift}};
  for (const BoostedTrees& trees : detector.ensembles) saved["forests"].push_back(trees.save());
  return saved;
}

DefectDetector restoreDetector(const nlohmann::json& saved, int featureCount) {
  DefectDetector detector{{}, saved.value("gain", 1.0), saved.value("shift", 0.0)};
  for (const nlohmann::json& trees : saved.at("forests"))
    detector.ensembles.push_back(BoostedTrees::restore(trees, featureCount, 2));
  requireConsistent(detector.ensembles.size() == 2);
  return detector;
}

}  // namespace

cv::Mat DefectDetector::logOdds(const FeatureMaps& features, std::optional<int> ensemble) const {
  if (ensemble) return ensembles.at(*ensemble).scores(features).back();
  cv::Mat mean = cv::Mat::zeros(features.front().size(), CV_32F);
  for (const BoostedTrees& trees : ensembles) mean += trees.scores(features).back() / double(ensembles.size());
  return mean;
}

Picture withinRegion(Picture frame, const cv::Mat& region) {
  if (region.empty()) return frame;
  if (const cv::Size size = sizeOf(frame); region.size() != size) {
    throw Error(fmt::format("It has {}×{} pixels, but the region mask has {}×{}.", size.width, size.height, region.cols,
                            region.rows));
  }
  frame.mask = intersectMasks(frame.mask, region);
  if (cv::countNonZero(frame.mask) == 0) throw Error("None of its pixels lies in the region.");
  frame.frames = {filledOutside(frame.frames.front(), frame.mask)};
  if (!frame.bands.empty()) frame.bands = filledOutside(frame.bands, frame.mask);
  return frame;
}

FramedPart SurfaceScorer::partIn(const Picture& frame) const {
  return early ? FramedPart{frame, {{}, sizeOf(frame)}} : withoutBackground(frame);
}

SurfaceScorer::Evidence SurfaceScorer::evidenceIn(const Picture& part, std::optional<int> ensemble,
                                                  const Job& job) const {
  const SurfaceSurvey survey = features.survey(part, job.part(0, 0.3));
  Evidence found{.overall = survey.overall};
  if (!early) {
    const BroadFeatures cells(survey.broad, part.mask);
    const cv::Mat distances = mahalanobis(cells.forNovelty, broadWhitening);
    found.broad = blurred(broad.logOdds(cells.forTrees, ensemble) + noveltyTerm(distances, 5), 1.5);
    found.broadMedian = baselineIn(someRows({found.broad}, cells.counted), 0).median;
  }
  if (patches) {
    const cv::Rect whole({}, sizeOf(part));
    const cv::Rect outer = tileAround(whole, 0, whole.size()).outer;
    const cv::Mat distances = cutOut({{patches->distancesIn(part, ensemble, job.quiet())}}, outer, 0).frames.front();
    found.network = resampled(distances, outer.size() / kEnergyCell);
    const cv::Mat counted = countedCells(cutOut({part.frames, {}, 0, 1, part.mask}, outer, 0), whole);
    found.networkMedian = baselineIn(someRows({found.network}, counted), 0).median;
  }
  cv::Mat someScores;
  features.forEachTile(part, survey, job.part(0.3, 1), [&](const SurfaceTile& tile) {
    const auto logOddsOf = [&](const DefectDetector& detector) {
      return ensemble || early ? detector.logOdds(tile.features, ensemble) : interlacedLogOdds(detector, tile.features);
    };
    Evidence own{
        blurred(logOddsOf(local) + noveltyTerm(SurfaceFeatures::noveltyIn(tile.features) / usualNovelty, 3), 1)};
    const cv::Mat some = someRows({own.local}, tile.counted);
    someScores.push_back(some);
    pasteCore(own.local, tile.tile, found.local, sizeOf(part));
    if (!taught.ensembles.empty()) {
      own.taught = blurred(logOddsOf(taught), 1);
      pasteCore(own.taught, tile.tile, found.taught, sizeOf(part));
    }
    if (accepted.rows.empty()) return;
    // The picture's median is not known yet, and the tile's is near enough to pick out the cells worth a search.
    own.local = standingOut(own.local, baselineIn(some, 0).median, early);
    own.broadMedian = found.broadMedian;
    const cv::Rect outer = tile.tile.outer;
    if (!found.broad.empty()) own.broad = found.broad(cv::Rect(outer.tl() / kBroadCell, outer.size() / kBroadCell));
    if (patches) own.network = found.network(cv::Rect(outer.tl() / kEnergyCell, outer.size() / kEnergyCell));
    own.networkMedian = found.networkMedian;
    pasteCore(reliefAt(*this, tile.features, cellScores(own) > accepted.floor), tile.tile, found.relief, sizeOf(part));
  });
  found.local = standingOut(found.local, baselineIn(someScores, 0).median, early);
  return found;
}

cv::Mat SurfaceScorer::cellScores(const Evidence& evidence) const {
  constexpr double kStrangenessWeight = 40;
  cv::Mat scores = cv::max(evidence.local, kUninspectedScore + 1);
  if (!evidence.broad.empty()) {
    const double excess = std::max(0.0, evidence.broadMedian - mostBroadMedian);
    scores = cv::max(scores, resampled((evidence.broad - excess) * broad.gain + broad.shift, scores.size()));
  }
  if (!evidence.network.empty()) {
    const double excess = std::max(0.0, evidence.networkMedian - mostNetworkMedian);
    scores = cv::max(scores, cv::Mat((evidence.network - excess) * networkGain + networkShift));
  }
  if (!evidence.taught.empty()) scores = cv::max(scores, cv::Mat(evidence.taught * taught.gain + taught.shift));
  if (!evidence.relief.empty()) cv::max(cv::Mat(scores - evidence.relief), cv::min(scores, accepted.floor), scores);
  // A picture of another material is even throughout, and has no place that stands out.
  float beyond = 0;
  for (std::size_t at = 0; at < evidence.overall.size(); ++at)
    beyond = std::max({beyond, leastOverall[at] - evidence.overall[at], evidence.overall[at] - mostOverall[at]});
  if (beyond > 1) scores += kStrangenessWeight * (beyond - 1);
  return scores;
}

cv::Mat mapOfCells(const cv::Mat& cells, const Picture& part) {
  const cv::Rect whole({}, sizeOf(part));
  cv::Mat map = resampled(cells, tileAround(whole, 0, whole.size()).outer.size())(whole);
  if (!part.mask.empty()) map.setTo(kUninspectedScore, ~part.mask);
  return map;
}

void SurfaceScorer::save(nlohmann::json& saved) const {
  saved.update({{"features", features.save()},
                {"forests", saveDetector(local).at("forests")},
                {"usual_novelty", usualNovelty},
                {"least_overall", leastOverall},
                {"most_overall", mostOverall}});
  if (early) return;
  saved["broad"] = saveDetector(broad);
  saved["broad"].update({{"whitening", packAffine(broadWhitening)}, {"most_median", mostBroadMedian}});
  if (!taught.ensembles.empty()) saved["taught"] = saveDetector(taught);
  if (patches) {
    patches->save(saved);
    saved["network_scale"] = {{"gain", networkGain}, {"shift", networkShift}, {"most_median", mostNetworkMedian}};
  }
  if (accepted.rows.empty()) return;
  saved["accepted"] = {
      {"rows", packAffine(accepted.rows)}, {"reliefs", packArray(accepted.reliefs)}, {"floor", accepted.floor}};
}

SurfaceScorer SurfaceScorer::restore(const nlohmann::json& saved) {
  SurfaceScorer scorer;
  const SurfaceFeatures& features = scorer.features = SurfaceFeatures::restore(saved.at("features"));
  scorer.local = restoreDetector(saved, features.count());
  scorer.usualNovelty = saved.at("usual_novelty");
  saved.at("least_overall").get_to(scorer.leastOverall);
  saved.at("most_overall").get_to(scorer.mostOverall);
  const std::size_t overall = kEnergyScales + features.bandCount();
  requireConsistent(scorer.usualNovelty > 0 && scorer.leastOverall.size() == overall &&
                    scorer.mostOverall.size() == overall);
  scorer.early = !saved.contains("broad");
  if (!scorer.early) {
    const int planes = BroadFeatures::planeCount(features.bandCount());
    scorer.broad = restoreDetector(saved.at("broad"), 2 * planes);
    scorer.broadWhitening = unpackAffine(saved.at("broad").at("whitening"), 3 * planes, 3 * planes);
    scorer.mostBroadMedian = saved.at("broad").at("most_median");
  }
  if (saved.contains("taught")) scorer.taught = restoreDetector(saved.at("taught"), features.count());
  if (saved.contains("network")) {
    scorer.patches = std::make_shared<const PatchMemory>(saved);
    const nlohmann::json& scale = saved.at("network_scale");
    scorer.networkGain = scale.at("gain");
    scorer.networkShift = scale.at("shift");
    scorer.mostNetworkMedian = scale.at("most_median");
  }
  if (saved.contains("accepted")) {
    const nlohmann::json& places = saved.at("accepted");
    const auto reliefs = unpackArray<float>(places.at("reliefs"));
    scorer.accepted = {unpackAffine(places.at("rows"), int(reliefs.size()), features.whitenedCount() - 1), reliefs,
                       places.at("floor")};
  }
  return scorer;
}

}  // namespace lbpw
