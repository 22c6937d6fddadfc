#include "core/tasks/segment/depth_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/base/text.hpp"
#include "core/features/dense/depth_features.hpp"

namespace lbpw {
namespace {

constexpr std::array<std::string_view, 3> kDepthPartNames{"filters", "codes", "maps"};
constexpr std::array<std::string_view, 3> kDepthPartTitles{"filters", "3×3×3 codes", "the nearby sections' maps"};

std::vector<int> scalesOfDepthPart(DepthPart part) {
  return part == DepthPart::Filters ? depthFilterScales()
         : part == DepthPart::Codes ? depthCodeScales()
                                    : std::vector<int>();
}

cv::Mat withoutColumns(const cv::Mat& rows, int first, int count) {
  cv::Mat rest = rows.colRange(0, first).clone();
  if (first + count < rows.cols) cv::hconcat(rest, rows.colRange(first + count, rows.cols), rest);
  return rest;
}

}  // namespace

DepthChoice DepthChoice::toTry(const LabelledPatches& labelled) {
  if (!labelled.inVolumes) return {};
  return {labelled.sectionDistance,
          {{.part = DepthPart::Filters, .used = true}, {.part = DepthPart::Codes, .used = true}}};
}

bool DepthChoice::uses(DepthPart part) const {
  return std::ranges::any_of(trials, [&](const DepthTrial& trial) { return trial.part == part && trial.used; });
}

bool DepthChoice::usesAny() const { return std::ranges::any_of(trials, &DepthTrial::used); }

double DepthChoice::errorRatio() const {
  double ratio = 1;
  for (const DepthTrial& trial : trials) ratio *= trial.used ? trial.with / trial.without : 1;
  return ratio;
}

std::string DepthChoice::text() const {
  std::vector<std::string_view> titles;
  for (const DepthTrial& trial : trials) {
    if (trial.used) titles.push_back(kDepthPartTitles[std::size_t(trial.part)]);
  }
  if (titles.empty()) return ofVolumes() ? ", section by section" : "";
  const std::span others(titles.data(), titles.size() - 1);
  return fmt::format("; in depth, {}{}{}", fmt::join(others, ", "), others.empty() ? "" : " and ", titles.back());
}

FeatureMaps DepthChoice::features(Column& column, int section, FeatureCache& cache) const {
  FeatureMaps found;
  if (uses(DepthPart::Filters)) found = cache.inDepth(column, section, depthFilters);
  if (uses(DepthPart::Codes)) append(found, cache.inDepth(column, section, depthCodes));
  return found;
}

std::vector<int> DepthChoice::scales() const {
  std::vector<int> all;
  for (const DepthPart part : {DepthPart::Filters, DepthPart::Codes}) {
    if (uses(part)) std::ranges::copy(scalesOfDepthPart(part), std::back_inserter(all));
  }
  return all;
}

DepthTrial tryInDepth(DepthPart part, int columns, const Examples& examples, const PixelFolds& folds,
                      NetworkSettings settings, const Job& job, std::optional<double> knownWithout) {
  // Less is what another seed gains or loses.
  constexpr double kLeastShare = 0.01;
  constexpr double kLeastGain = 0.001;
  settings.steps = std::max(NetworkSettings().steps, settings.steps / 2);
  const double with = folds.heldOutError(examples, settings, job);
  settings.spreads.resize(settings.spreads.size() - columns);
  const double without = knownWithout ? *knownWithout : folds.heldOutError(examples, settings, job);
  return {part, without, with, without - with > std::max(kLeastShare * without, kLeastGain)};
}

void chooseDepthFeatures(DepthChoice& choice, Examples& examples, const PixelFolds& folds, NetworkSettings settings,
                         const Job& job) {
  std::vector<float> spreads = settings.spreads;
  int first = examples.rows.cols - int(choice.scales().size());
  std::optional<double> soFar;
  for (DepthTrial& trial : choice.trials) {
    const auto count = int(scalesOfDepthPart(trial.part).size());
    settings.spreads.assign(spreads.begin(), spreads.begin() + first + count);
    trial = tryInDepth(trial.part, count, examples, folds, settings, job, soFar);
    soFar = trial.used ? trial.with : trial.without;
    if (trial.used) {
      first += count;
      continue;
    }
    examples.rows = withoutColumns(examples.rows, first, count);
    spreads.erase(spreads.begin() + first, spreads.begin() + first + count);
  }
}

void to_json(nlohmann::json& json, const DepthChoice& choice) {
  json = {{"section_distance", choice.sectionDistance}, {"trials", nlohmann::json::array()}};
  for (const auto& [part, without, with, used] : choice.trials) {
    json["trials"].push_back({{"part", kDepthPartNames[std::size_t(part)]},
                              {"error_without", without},
                              {"error_with", with},
                              {"used", used}});
  }
}

void from_json(const nlohmann::json& json, DepthChoice& choice) {
  choice = {json.at("section_distance")};
  requireConsistent(choice.sectionDistance == 0 || (choice.sectionDistance >= kLeastSectionDistance &&
                                                    choice.sectionDistance <= kMostSectionDistance));
  for (const nlohmann::json& trial : json.at("trials")) {
    choice.trials.push_back({enumeratorNamed<DepthPart>(trial.at("part").get<std::string>(), kDepthPartNames, "part"),
                             trial.at("error_without"), trial.at("error_with"), trial.at("used")});
  }
}

}  // namespace lbpw
