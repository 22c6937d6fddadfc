#include "core/tasks/inspect/surface_features.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/random.hpp"
#include "core/features/dense/filter_bank.hpp"
#include "core/learners/gaussians.hpp"
#include "core/tasks/inspect/broad_features.hpp"

namespace lbpw {
namespace {

constexpr int kPlacePlanes = 3;
constexpr int kWidenedScales = 2;
/// Of each widened scale: the band's mean and energy, along rows and along columns.
constexpr std::array kLinePlanes{0, kBandEnergyFilter};

std::vector<cv::Rect> surfaceCores(const Picture& picture) {
  constexpr int kTileSide = 1536;
  const cv::Rect whole({}, sizeOf(picture));
  return whole.area() <= kTileSide * kTileSide ? std::vector{whole} : cutInto(whole, kTileSide);
}

FeatureMaps placePlanes(cv::Rect outer, cv::Size whole) {
  constexpr float kFarFromEdge = 64;
  const cv::Size grid = outer.size() / kEnergyCell;
  FeatureMaps planes{cv::Mat(grid, CV_32F), cv::Mat(grid, CV_32F), cv::Mat(grid, CV_32F)};
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      const cv::Point2f place = outer.tl() + cv::Point(column, row) * kEnergyCell + cv::Point(2, 2);
      planes[0].at<float>(row, column) = place.x / float(whole.width);
      planes[1].at<float>(row, column) = place.y / float(whole.height);
      planes[2].at<float>(row, column) =
          std::min({place.x, place.y, float(whole.width) - place.x, float(whole.height) - place.y, kFarFromEdge});
    }
  }
  return planes;
}

}  // namespace

float medianOf(std::vector<float>& values) {
  if (values.empty()) return 0;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

void pasteCore(const cv::Mat& plane, const ImageTile& tile, cv::Mat& whole, cv::Size picture) {
  if (tile.core.size() == picture) {
    whole = plane;
    return;
  }
  const int cell = tile.outer.width / plane.cols;
  whole.create(tileAround({{}, picture}, 0, picture).outer.size() / cell, CV_32F);
  const cv::Rect pixels = tileAround(tile.core, 0, picture).outer;
  const cv::Rect cells(pixels.tl() / cell, pixels.size() / cell);
  plane(cells - tile.outer.tl() / cell).copyTo(whole(cells));
}

cv::Mat someRows(const FeatureMaps& measured, const cv::Mat& counted) {
  constexpr std::size_t kCells = 256;
  std::vector<cv::Point> cells;
  cv::findNonZero(counted, cells);
  Random random(1);
  std::vector<cv::Point> some(std::min(cells.size(), kCells));
  const double run = double(cells.size()) / double(std::max<std::size_t>(some.size(), 1));
  for (std::size_t at = 0; at < some.size(); ++at) some[at] = cells[std::size_t((double(at) + random.uniform()) * run)];
  return rowsAt(measured, some);
}

SurfaceBaseline baselineIn(const cv::Mat& samples, int column) {
  std::vector<float> values(samples.rows);
  for (int row = 0; row < samples.rows; ++row) values[row] = samples.at<float>(row, column);
  const float median = medianOf(values);
  for (float& value : values) value = std::abs(value - median);
  return {median, medianOf(values)};
}

Picture levelled(Picture picture) {
  constexpr double kMeanLevel = 110;
  constexpr double kDarkestMean = 4;
  const double mean = (cv::mean(picture.frames.front(), picture.mask)[0] - picture.black) / picture.step;
  picture.step *= std::max(mean, kDarkestMean) / kMeanLevel;
  return picture;
}

cv::Mat countedCells(const Picture& part, cv::Rect inside) {
  cv::Mat pixels = cv::Mat::zeros(sizeOf(part), CV_8U);
  pixels(inside) = 255;
  if (!part.mask.empty()) pixels &= part.mask;
  return resampled(pixels, pixels.size() / kEnergyCell) > 0;
}

int SurfaceFeatures::count() const {
  const int perScale = energyFiltersPerScale(bandCount_);
  return 2 * kEnergyScales * perScale + kWidenedScales * (perScale + 2 * int(kLinePlanes.size())) + codes_.bins() +
         kPlacePlanes + int(whitenings_.size());
}

FeatureMaps SurfaceFeatures::measure(const Picture& part) const {
  FeatureMaps measured;
  for (const FeatureMaps& scale : energyFilters(part)) append(measured, scale);
  if (codes_.bins() > 0) append(measured, blurred(codes_.count(part).shares(), 1.2));
  return measured;
}

FeatureMaps SurfaceFeatures::complete(const FeatureMaps& measured, const cv::Mat& samples, cv::Rect outer,
                                      cv::Size whole) const {
  constexpr int kLineCells = 15;
  const int perScale = energyFiltersPerScale(bandCount_);
  const int energies = kEnergyScales * perScale;
  FeatureMaps relative(measured.size());
  FeatureMaps features(energies);
  for (int plane = 0; plane < int(measured.size()); ++plane) {
    const auto [median, spread] = baselineIn(samples, plane);
    if (plane < energies) features[plane] = measured[plane] - median;
    relative[plane] = (measured[plane] - median) / (spread + (plane < energies ? 0.0005 : 0.02));
  }
  features.insert(features.end(), relative.begin(), relative.begin() + energies);
  append(features, blurred({relative.begin(), relative.begin() + kWidenedScales * perScale}, 2.4));
  for (int scale = 0; scale < kWidenedScales; ++scale) {
    for (const int plane : kLinePlanes) {
      for (const cv::Size line : {cv::Size(kLineCells, 1), cv::Size(1, kLineCells)}) {
        cv::blur(relative[scale * perScale + plane], features.emplace_back(), line);
      }
    }
  }
  features.insert(features.end(), relative.begin() + energies, relative.end());
  append(features, placePlanes(outer, whole));
  append(features, distances(features));
  return features;
}

FeatureMaps SurfaceFeatures::ofPart(const Picture& part, cv::Rect outer, cv::Size whole) const {
  const FeatureMaps measured = measure(part);
  const cv::Rect inside = (outer & cv::Rect({}, whole)) - outer.tl();
  return complete(measured, someRows(measured, countedCells(part, inside)), outer, whole);
}

SurfaceTile SurfaceFeatures::measuredTile(const Picture& picture, cv::Rect core, int reach) const {
  const ImageTile tile = tileAround(core, reach, sizeOf(picture));
  const Picture part = cutOut(picture, tile.outer, bandCount_);
  return {tile, measure(part), countedCells(part, tile.coreInOuter())};
}

SurfaceSurvey SurfaceFeatures::survey(const Picture& picture, const Job& job) const {
  const std::vector<cv::Rect> cores = surfaceCores(picture);
  SurfaceSurvey found;
  for (std::size_t index = 0; index < cores.size(); ++index) {
    job.report(double(index) / double(cores.size()));
    const SurfaceTile& part = found.last = measuredTile(picture, cores[index], 0);
    found.samples.push_back(someRows(part.features, part.counted));
    const FeatureMaps broad = broadPlanes(part.features, bandCount_);
    found.broad.resize(broad.size());
    for (std::size_t at = 0; at < broad.size(); ++at) pasteCore(broad[at], part.tile, found.broad[at], sizeOf(picture));
  }
  const int perScale = energyFiltersPerScale(bandCount_);
  for (int scale = 0; scale < kEnergyScales; ++scale)
    found.overall.push_back(std::log2(baselineIn(found.samples, scale * perScale + kBandEnergyFilter).median + 0.001F));
  for (int band = 0; band < bandCount_; ++band)
    found.overall.push_back(5 * baselineIn(found.samples, perScale - bandCount_ + band).median);
  return found;
}

void SurfaceFeatures::forEachTile(const Picture& picture, const SurfaceSurvey& survey, const Job& job,
                                  const std::function<void(const SurfaceTile&)>& visit) const {
  const std::vector<cv::Rect> cores = surfaceCores(picture);
  for (std::size_t index = 0; index < cores.size(); ++index) {
    job.report(double(index) / double(cores.size()));
    SurfaceTile part = cores.size() > 1 ? measuredTile(picture, cores[index], kReach) : survey.last;
    part.features = complete(part.features, survey.samples, part.tile.outer, sizeOf(picture));
    visit(part);
  }
}

std::vector<cv::Range> SurfaceFeatures::noveltyGroups() const {
  const int perScale = energyFiltersPerScale(bandCount_);
  const int energies = kEnergyScales * perScale;
  const int widened = kWidenedScales * (perScale + 2 * int(kLinePlanes.size()));
  return {{energies, energies + energies / 2},
          {energies + energies / 2, 2 * energies},
          {2 * energies, 2 * energies + widened},
          {0, energies}};
}

FeatureMaps SurfaceFeatures::distances(const FeatureMaps& features) const {
  const std::vector<cv::Range> groups = noveltyGroups();
  FeatureMaps found(whitenings_.size());
  for (std::size_t group = 0; group < found.size(); ++group) {
    found[group] =
        mahalanobis({features.begin() + groups[group].start, features.begin() + groups[group].end}, whitenings_[group]);
  }
  return found;
}

cv::Mat SurfaceFeatures::whitenedAt(const FeatureMaps& features, std::span<const cv::Point> cells) const {
  const cv::Mat& whitening = whitenings_.back();
  cv::Mat rows = rowsAt({features.begin(), features.begin() + whitening.rows}, cells);
  cv::hconcat(rows, cv::Mat::ones(rows.rows, 1, CV_32F), rows);
  return rows * whitening.t();
}

void SurfaceFeatures::fitNovelty(cv::Mat& good) {
  for (const cv::Range group : noveltyGroups()) whitenings_.push_back(fitWhitening(good.colRange(group).clone()));
  FeatureMaps columns(good.cols);
  for (int column = 0; column < good.cols; ++column) columns[column] = good.col(column).clone();
  FeatureMaps parts{good};
  append(parts, distances(columns));
  cv::hconcat(parts, good);
}

nlohmann::json SurfaceFeatures::save() const {
  nlohmann::json saved = {{"bands", bandCount_}};
  if (codes_.bins() > 0) saved["codes"] = codes_.save();
  for (const cv::Mat& whitening : whitenings_) saved["whitenings"].push_back(packAffine(whitening));
  return saved;
}

SurfaceFeatures SurfaceFeatures::restore(const nlohmann::json& saved) {
  SurfaceFeatures features({}, saved.at("bands"));
  requireConsistent(features.bandCount_ >= 0 && features.bandCount_ <= CV_CN_MAX);
  if (saved.contains("codes")) features.codes_ = TextureCodes::restore(saved.at("codes"), features.bandCount_);
  for (const cv::Range group : features.noveltyGroups()) {
    features.whitenings_.push_back(
        unpackAffine(saved.at("whitenings").at(features.whitenings_.size()), group.size(), group.size()));
  }
  return features;
}

}  // namespace lbpw
