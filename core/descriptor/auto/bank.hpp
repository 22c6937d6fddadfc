#pragma once

#include "core/descriptor/auto/part.hpp"
#include "core/descriptor/method.hpp"

namespace lbpw {

/// Per part, its features in each of `invariances`.
std::vector<std::vector<RowVector>> describeParts(const std::vector<PartPtr>& parts, const Media& media,
                                                  const std::vector<Invariance>& invariances, const Job& job);

/// The parts that `auto` kept. Each one's features are centred and scaled so that the squared distance between two
/// samples is the weighted mean of the parts' distances.
class Bank : public Descriptor {
 public:
  struct Member {
    PartPtr part;
    RowVector mean;
    float scale = 1;
  };

  Bank(std::vector<Member> members, Invariance invariance, const ClassifierSettings& classifier, BankSummary learned);
  static DescriptorPtr restore(const nlohmann::json& saved);

  /// From each member's features.
  FeatureVector join(const std::vector<RowVector>& features) const;

  std::vector<FeatureBlock> blocks() const override;
  FeatureVector describe(const Media& media, const Job& job) const override;
  nlohmann::json save() const override;
  LearnedSummary learned() const override { return {.bank = learned_}; }
  std::optional<ClassifierSettings> classifier() const override { return classifier_; }

 private:
  std::vector<Member> members_;
  Invariance invariance_;
  ClassifierSettings classifier_;
  BankSummary learned_;
};

}  // namespace lbpw
