#include "core/features/auto/bank.hpp"

#include "core/base/parallel.hpp"
#include "core/features/auto/camera.hpp"

namespace lbpw {
namespace {

PartPtr restorePart(const nlohmann::json& saved) {
  const std::string kind = saved.at("kind");
  if (kind == "histograms") return restoreHistogramPart(saved);
  if (kind == "cells") return restoreCellPart(saved);
  if (kind == "layout") return restoreLayoutPart(saved);
  if (kind == "lighting") return restoreLightingPart(saved);
  requireConsistent(kind == "colours");
  return restoreColourPart(saved);
}

}  // namespace

std::vector<std::vector<RowVector>> describeParts(const std::vector<PartPtr>& parts, const Media& media,
                                                  const std::vector<Invariance>& invariances, const Job& job,
                                                  bool levelled) {
  const SerialBlas serial;
  std::optional<Layers> gauge;
  if (levelled && media.shape().frames > 1) gauge.emplace(middleOf(media), true);
  std::vector<std::vector<double>> sums(parts.size());
  media.forEachRun(2, [&](const Picture& run, int firstFrame) {
    Layers layers(run, levelled, firstFrame, gauge ? &*gauge : nullptr);
    for (std::size_t index = 0; index < parts.size(); ++index) parts[index]->add(layers, sums[index], job);
  });
  return mapped(indicesBelow(parts.size()), [&](int index) { return parts[index]->finish(sums[index], invariances); });
}

std::vector<FeatureBlock> Bank::blocks() const {
  return mapped(contents_.members, [](const Member& member) {
    return FeatureBlock{
        .size = std::uint32_t(member.mean.size()), .kind = FeatureBlock::Kind::Plain, .cells = member.part->cells()};
  });
}

FeatureVector Bank::describe(const Media& media, const Job& job) const {
  const SerialBlas serial;
  const std::vector<Member>& members = contents_.members;
  const auto features =
      describeParts(mapped(members, &Member::part), media, {contents_.invariance}, job, contents_.levelled);
  std::size_t dimension = 0;
  for (const Member& member : members) dimension += member.mean.size();
  FeatureVector joined{std::vector<float>(dimension)};
  Eigen::Map<Matrix> row(joined.values.data(), 1, std::ssize(joined.values));
  Eigen::Index first = 0;
  for (std::size_t index = 0; index < members.size(); first += members[index++].mean.size()) {
    const Member& member = members[index];
    row.middleCols(first, member.mean.size()) = (features[index].front() - member.mean) * member.scale;
  }
  removeNuisance(contents_.nuisance, row);
  return joined;
}

nlohmann::json Bank::save() const {
  nlohmann::json members = nlohmann::json::array();
  for (const auto& [part, mean, scale] : contents_.members)
    members.push_back({{"part", part->save()}, {"mean", packMatrix(mean)}, {"scale", scale}});
  nlohmann::json saved{{"members", std::move(members)},
                       {"upright", contents_.invariance == Invariance::None},
                       {"levelled", contents_.levelled},
                       {"classifier", infoOf(contents_.classifier.kind).name},
                       {"cost", contents_.classifier.cost},
                       {"gamma", contents_.classifier.gamma.value_or(1)},
                       {"insight", learned()}};
  if (contents_.nuisance.size() > 0) saved["nuisance"] = packRounded(contents_.nuisance, contents_.nuisanceSteps);
  return saved;
}

DescriptorPtr Bank::restore(const nlohmann::json& saved) {
  Contents bank{.invariance = saved.at("upright").get<bool>() ? Invariance::None : Invariance::Rotation,
                .levelled = saved.value("levelled", false),
                .classifier = {.kind = parseClassifier(saved.at("classifier").get<std::string>()),
                               .cost = saved.at("cost"),
                               .gamma = saved.at("gamma").get<double>()},
                .learned = saved.at("insight").get<LearnedSummary>().bank.value_or(BankSummary{})};
  Eigen::Index columns = 0;
  for (const nlohmann::json& one : saved.at("members")) {
    const Member& member = bank.members.emplace_back(
        Member{restorePart(one.at("part")), unpackRowVector(one.at("mean")), one.at("scale")});
    requireConsistent(member.mean.size() == member.part->dimension(bank.invariance));
    columns += member.mean.size();
  }
  if (saved.contains("nuisance")) {
    bank.nuisance = unpackMatrix(saved.at("nuisance"));
    bank.nuisanceSteps = unpackRowVector(saved.at("nuisance").at("steps"));
    requireConsistent(bank.nuisance.cols() <= columns);
  }
  return std::make_shared<Bank>(std::move(bank));
}

}  // namespace lbpw
