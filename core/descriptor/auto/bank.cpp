#include "core/descriptor/auto/bank.hpp"

#include "core/descriptor/auto/bank_json.hpp"

namespace lbpw {
namespace {

PartPtr restorePart(const nlohmann::json& saved) {
  const std::string kind = saved.at("kind");
  if (kind == "histograms") return restoreHistogramPart(saved);
  if (kind == "cells") return restoreCellPart(saved);
  if (kind == "layout") return restoreLayoutPart(saved);
  requireConsistent(kind == "colours");
  return restoreColourPart(saved);
}

}  // namespace

std::vector<std::vector<RowVector>> describeParts(const std::vector<PartPtr>& parts, const Media& media,
                                                  const std::vector<Invariance>& invariances, const Job& job) {
  std::vector<std::vector<double>> sums(parts.size());
  media.forEachRun(2, [&](const Picture& run, int firstFrame) {
    Layers layers(run, firstFrame);
    for (std::size_t index = 0; index < parts.size(); ++index) parts[index]->add(layers, sums[index], job);
  });
  std::vector<std::vector<RowVector>> features(parts.size());
  for (std::size_t index = 0; index < parts.size(); ++index)
    features[index] = parts[index]->finish(sums[index], invariances);
  return features;
}

Bank::Bank(std::vector<Member> members, Invariance invariance, const ClassifierSettings& classifier,
           BankSummary learned)
    : members_(std::move(members)), invariance_(invariance), classifier_(classifier), learned_(std::move(learned)) {}

std::vector<FeatureBlock> Bank::blocks() const {
  std::vector<FeatureBlock> all;
  all.reserve(members_.size());
  for (const Member& member : members_)
    all.push_back({std::uint32_t(member.mean.size()), 1, FeatureBlock::Kind::Plain});
  return all;
}

FeatureVector Bank::join(const std::vector<RowVector>& features) const {
  FeatureVector joined{std::vector<float>(dimensionOf(blocks()))};
  float* next = joined.values.data();
  for (std::size_t index = 0; index < members_.size(); next += features[index++].size()) {
    Eigen::Map<RowVector>(next, features[index].size()) =
        (features[index] - members_[index].mean) * members_[index].scale;
  }
  return joined;
}

FeatureVector Bank::describe(const Media& media, const Job& job) const {
  std::vector<PartPtr> parts(members_.size());
  std::ranges::transform(members_, parts.begin(), &Member::part);
  std::vector<RowVector> features;
  for (std::vector<RowVector>& one : describeParts(parts, media, {invariance_}, job))
    features.push_back(std::move(one.front()));
  return join(features);
}

nlohmann::json Bank::save() const {
  nlohmann::json members = nlohmann::json::array();
  for (const auto& [part, mean, scale] : members_)
    members.push_back({{"part", part->save()}, {"mean", packMatrix(mean)}, {"scale", scale}});
  return {{"members", std::move(members)},
          {"upright", invariance_ == Invariance::None},
          {"classifier", infoOf(classifier_.kind).name},
          {"cost", classifier_.cost},
          {"gamma", classifier_.gamma.value_or(1)},
          {"insight", learned()}};
}

DescriptorPtr Bank::restore(const nlohmann::json& saved) {
  const Invariance invariance = saved.at("upright").get<bool>() ? Invariance::None : Invariance::Rotation;
  std::vector<Member> members;
  for (const nlohmann::json& one : saved.at("members")) {
    members.push_back({restorePart(one.at("part")), unpackRowVector(one.at("mean")), one.at("scale")});
    requireConsistent(members.back().mean.size() == members.back().part->dimension(invariance));
  }
  const ClassifierSettings classifier{.kind = parseClassifier(saved.at("classifier").get<std::string>()),
                                      .cost = saved.at("cost"),
                                      .gamma = saved.at("gamma").get<double>()};
  return std::make_shared<Bank>(std::move(members), invariance, classifier,
                                saved.at("insight").get<LearnedSummary>().bank.value_or(BankSummary{}));
}

}  // namespace lbpw
