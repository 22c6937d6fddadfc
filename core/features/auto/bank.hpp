#pragma once

#include "core/features/auto/part.hpp"
#include "core/features/method.hpp"

namespace lbpw {

/// Per part, its features in each of `invariances`.
std::vector<std::vector<RowVector>> describeParts(const std::vector<PartPtr>& parts, const Media& media,
                                                  const std::vector<Invariance>& invariances, const Job& job,
                                                  bool levelled = true);

/// The parts that `auto` kept. Each one's features are centred and scaled so that the squared distance between two
/// samples is the weighted mean of the parts' distances.
class Bank : public Descriptor {
 public:
  struct Member {
    PartPtr part;
    RowVector mean;
    float scale = 1;
  };

  struct Contents {
    std::vector<Member> members;
    Invariance invariance = Invariance::Rotation;
    bool levelled = true;     ///< Not so in a model of format 1.
    Matrix nuisance;          ///< For `removeNuisance`.
    RowVector nuisanceSteps;  ///< To which it is rounded.
    ClassifierSettings classifier;
    BankSummary learned;
  };

  explicit Bank(Contents contents) : contents_(std::move(contents)) {}
  static DescriptorPtr restore(const nlohmann::json& saved);

  std::vector<FeatureBlock> blocks() const override;
  FeatureVector describe(const Media& media, const Job& job) const override;
  nlohmann::json save() const override;
  LearnedSummary learned() const override { return {.bank = contents_.learned}; }
  std::optional<ClassifierSettings> classifier() const override { return contents_.classifier; }

 private:
  Contents contents_;
};

}  // namespace lbpw
