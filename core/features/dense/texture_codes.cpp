#include "core/features/dense/texture_codes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "core/base/json_arrays.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/learned_summary_json.hpp"
#include "core/pattern/code_map.hpp"
#include "core/select/learn_structures.hpp"
#include "core/select/pixel_pool.hpp"

namespace lbpw {
namespace {

constexpr int kTintBins = 6;
constexpr int kMostTints = 16;

std::vector<Structure> partsOfPool(const Neighbourhood& pool, CodeUse use) {
  std::map<std::tuple<Channel, BitKind, int>, Structure> parts;
  for (const Neighbour& candidate : pool.candidates()) {
    const bool grey = candidate.channel == Channel::Grey;
    if (use == CodeUse::Flaws && (!grey || candidate.kind == BitKind::Sign)) continue;
    // The bits that describe shapes are few of each kind, and make one part.
    const BitKind kind = grey && use == CodeUse::Regions ? std::min(candidate.kind, BitKind::Edge) : BitKind::Sign;
    parts[{candidate.channel, kind, candidate.scale}].push_back(candidate);
  }
  std::vector<Structure> found;
  found.reserve(parts.size());
  for (auto& [key, part] : parts) found.push_back(std::move(part));
  return found;
}

PixelPool poolOfCentres(std::span<const LabelledCentres> centres, const PatternSpace& space, const Job& job) {
  std::vector<std::map<int, PixelPool::Draw>> byPicture(centres.size());
  parallelFor(centres.size(), job, [&](std::size_t index) {
    const LabelledCentres& some = centres[index];
    if (std::min(some.picture.shape().width, some.picture.shape().height) <= 2 * space.neighbourhood.radius) return;
    std::map<int, std::vector<cv::Point>> places;
    for (std::size_t at = 0; at < some.places.size(); ++at) places[some.labels[at]].push_back(some.places[at]);
    for (const auto& [label, own] : places) byPicture[index][label] = PixelPool::drawAt(some.picture, space, own);
  });
  std::vector<int> labels;
  std::vector<PixelPool::Draw> draws;
  for (auto& drawn : byPicture) {
    for (auto& [label, draw] : drawn) {
      labels.push_back(label);
      draws.push_back(std::move(draw));
    }
  }
  if (draws.empty()) throw Error("The images are too small to learn textures from: they need more than 16×16 pixels.");
  return {space, labels, std::move(draws)};
}

TextureCodes::Chosen chooseWithin(Structure part, const InformationTable& table, const CodeSettings& settings, int bits,
                                  Random random) {
  const bool fixed = settings.choice == CodeChoice::Fixed;
  const bool byChance = !fixed && settings.selector == Selector::Random;
  if (fixed) std::ranges::stable_sort(part, {}, [](const Neighbour& at) { return at.dx * at.dx + at.dy * at.dy; });
  if (byChance) random.shuffle(part);
  if (fixed || byChance) part.resize(bits);
  Selection steps = selectAmong(table, fixed || byChance ? Selector::Mcmi : settings.selector, part);
  steps.resize(bits);
  TextureCodes::Chosen chosen{structureOf(steps), std::vector<double>(bits)};
  std::ranges::transform(steps, chosen.gains.begin(), &SelectionStep::gain);
  return chosen;
}

int tintCount(int bandCount) { return std::min(bandCount, kMostTints); }

/// A band's difference from the grey; of very many bands, some evenly spaced. The grey itself is left to the trees: it
/// changes with the light, and a discriminant would lean on it.
cv::Mat tintOf(const Picture& picture, int tint) {
  const int bands = picture.bands.channels();
  cv::Mat band;
  cv::extractChannel(picture.bands, band, tint * bands / tintCount(bands));
  return toLevels(picture, band) - toLevels(picture, picture.frames.front());
}

/// Each bin gets as many of the labelled pixels as the others.
std::vector<float> tintStepsOf(std::span<const LabelledCentres> centres, int plane) {
  std::vector<float> values;
  for (const LabelledCentres& some : centres) {
    const cv::Mat_<float> levels = tintOf(some.picture, plane);
    for (const cv::Point place : some.places) values.push_back(levels(place));
  }
  std::ranges::sort(values);
  std::vector<float> steps(kTintBins - 1);
  for (std::size_t step = 0; step < steps.size(); ++step) steps[step] = values[(step + 1) * values.size() / kTintBins];
  return steps;
}

cv::Mat tintCodes(const cv::Mat& levels, const std::vector<float>& steps) {
  cv::Mat codes = cv::Mat::zeros(levels.size(), CV_8U);
  for (const float step : steps) codes += (levels > step) & 1;
  return codes;
}

}  // namespace

TextureCodes TextureCodes::learn(std::span<const LabelledCentres> centres, CodeUse use, const CodeSettings& settings,
                                 std::uint64_t seed, const Job& job) {
  // The pool's thresholds are medians, and a flaw shows in the tails.
  constexpr float kFlawThresholdGain = 2.5F;
  TextureCodes codes;
  if (settings.choice == CodeChoice::None) return codes;
  std::vector<Picture> pictures(centres.size());
  std::ranges::transform(centres, pictures.begin(), &LabelledCentres::picture);
  codes.space_ = calibrated({Neighbourhood::parse("wide")}, pictures, seed, job.part(0, 0.2));
  for (float& threshold : codes.space_.thresholds) threshold *= use == CodeUse::Flaws ? kFlawThresholdGain : 1;

  const PixelPool pool = poolOfCentres(centres, codes.space_, job.part(0.2, 1));
  const InformationTable table = pool.table(0, job.quiet());
  const std::vector<Structure> parts = partsOfPool(codes.space_.neighbourhood, use);
  codes.structures_.resize(parts.size());
  parallelFor(parts.size(), job.quiet(), [&](std::size_t part) {
    const bool small = use == CodeUse::Flaws || parts[part].front().channel != Channel::Grey;
    codes.structures_[part] = chooseWithin(parts[part], table, settings, std::max(1, settings.bits - int(small)),
                                           Random(deriveSeed(seed, "structure", part)));
    codes.structures_[part].information = pool.estimate(codes.structures_[part].structure, 0);
  });
  if (use == CodeUse::Flaws) return codes;
  const cv::Mat& bands = pictures.front().bands;
  codes.tintSteps_.resize(tintCount(bands.empty() ? 0 : bands.channels()));
  parallelFor(codes.tintSteps_.size(), job.quiet(),
              [&](std::size_t plane) { codes.tintSteps_[plane] = tintStepsOf(centres, int(plane)); });
  return codes;
}

int TextureCodes::bins() const {
  int bins = kTintBins * int(tintSteps_.size());
  for (const Chosen& chosen : structures_) bins += 1 << chosen.structure.size();
  return bins;
}

CellHistograms TextureCodes::count(const Picture& picture) const {
  std::vector<CodePlane> planes(structures_.size() + tintSteps_.size());
  parallelFor(planes.size(), {}, [&](std::size_t index) {
    if (index < structures_.size()) {
      const Structure& structure = structures_[index].structure;
      const cv::Rect whole({}, picture.frames.front().size());
      planes[index] = {codeMap(picture, space_.testsOf(structure), whole), 1 << structure.size()};
    } else {
      const std::size_t plane = index - structures_.size();
      planes[index] = {tintCodes(tintOf(picture, int(plane)), tintSteps_[plane]), kTintBins};
    }
  });
  return CellHistograms(planes);
}

nlohmann::json TextureCodes::save() const {
  nlohmann::json saved = {{"colour", space_.neighbourhood.colour},
                          {"thresholds", packArray(space_.thresholds)},
                          {"tint_steps", tintSteps_}};
  for (const auto& [structure, gains, information] : structures_) {
    saved["structures"].push_back({{"neighbours", structure}, {"gains", gains}, {"information", information}});
  }
  return saved;
}

TextureCodes TextureCodes::restore(const nlohmann::json& saved, int bandCount) {
  constexpr std::size_t kMostStructures = 64;
  TextureCodes codes;
  codes.space_.neighbourhood = Neighbourhood::parse("wide");
  codes.space_.neighbourhood.colour = saved.at("colour");
  codes.space_.thresholds = unpackArray<float>(saved.at("thresholds"));
  requireConsistent(codes.space_.thresholds.size() == codes.space_.neighbourhood.candidates().size());
  saved.at("tint_steps").get_to(codes.tintSteps_);
  requireConsistent(codes.tintSteps_.empty() || std::ssize(codes.tintSteps_) == tintCount(bandCount));
  for (const std::vector<float>& steps : codes.tintSteps_) requireConsistent(steps.size() == kTintBins - 1);
  for (const nlohmann::json& entry : saved.at("structures")) {
    const Chosen chosen{entry.at("neighbours"), entry.at("gains"), entry.at("information")};
    const std::size_t bits = codes.space_.testsOf(chosen.structure).size();
    requireConsistent(bits >= 1 && bits <= CodeSettings::kMostBits && chosen.gains.size() == bits);
    codes.structures_.push_back(chosen);
  }
  requireConsistent(!codes.structures_.empty() && codes.structures_.size() <= kMostStructures);
  return codes;
}

std::string partOfPool(const Structure& structure) {
  const Neighbour& first = structure.front();
  const bool oneKind = std::ranges::count(structure, first.kind, &Neighbour::kind) == std::ssize(structure);
  std::string part = oneKind ? bitKindNames()[int(first.kind)] : "mixed";
  if (std::ranges::min(structure, {}, &Neighbour::kind).kind >= BitKind::Edge) part = "shapes";
  if (first.channel != Channel::Grey) part = channelNames()[int(first.channel)];
  return fmt::format("scale {}, {}", first.scale, part);
}

}  // namespace lbpw
