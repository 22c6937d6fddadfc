#pragma once

#include <optional>

#include "core/pattern/pattern_space.hpp"

namespace lbpw {

/// The structures of a descriptor on the pixel grid.
struct StructureSet {
  PatternSpace space;
  std::vector<Structure> structures;  ///< `space.structureCount()` of them.
};

/// RBM-LBP's sampling: N ellipses of P points with semi-axes a and b.
struct EllipseSampling {
  enum class Encoding { Ri, Rri, Origin };
  int points = 8;
  double a = 5;
  double b = 1;
  int ellipses = 8;
  Encoding encoding = Encoding::Rri;
  bool operator==(const EllipseSampling&) const = default;
};

struct RbmSummary {
  EllipseSampling sampling;
  std::vector<double> reconstructionErrors;  ///< The training curve, at even steps through all epochs.
  int epochs = 0;
  std::vector<std::vector<float>> weights;  ///< Per hidden unit, at ellipse × P + point.
  std::vector<float> hiddenBiases;
};

/// One part that `auto` considered for its bank.
struct BankPart {
  std::string name;     ///< For instance "Learned patterns, half size".
  std::string pooling;  ///< For instance "any orientation".
  Neighbourhood neighbourhood;
  std::vector<Structure> structures;  ///< None for a colour histogram.
  double weight = 0;                  ///< Its share of the kernel; 0 if it was left out.
  double accuracyAlone = 0;           ///< On validation inside the training set.
  std::vector<std::string> codings;   ///< Of each structure.
};

struct BankSummary {
  std::vector<BankPart> parts;
  double validationAccuracy = 0;
  bool validated = true;  ///< Otherwise no sample could be held out, and the accuracies mean nothing.
  /// What must stay as it was in training, such as "orientation" or "exposure". A model of format 1 does not say.
  std::optional<std::vector<std::string>> dependsOn;
  bool numeric = false;  ///< The target is a number, and each accuracy is R².
};

/// What a descriptor learned, as plain values to show.
struct LearnedSummary {
  std::optional<StructureSet> grid;
  std::optional<RbmSummary> rbm;
  std::optional<BankSummary> bank;
};

}  // namespace lbpw
