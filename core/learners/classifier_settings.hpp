#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lbpw {

enum class ClassifierKind { NearestNeighbour, LinearSvm, RbfSvm, ChiSquareSvm, KernelRidge };

struct ClassifierInfo {
  ClassifierKind kind;
  std::string name;   ///< As typed: "knn", "linear-svm", "rbf-svm", "chi2-svm", "ridge".
  std::string title;  ///< As shown.
};

const std::vector<ClassifierInfo>& allClassifiers();
const ClassifierInfo& infoOf(ClassifierKind kind);
ClassifierKind parseClassifier(std::string_view name);

constexpr int kUsualLandmarks = 12'000;
constexpr int kLeastLandmarksOfClass = 4;

/// A regressor chooses its own C, up to that of its settings.
constexpr double kRegressionCost = 10'000;

struct ClassifierSettings {
  ClassifierKind kind = ClassifierKind::RbfSvm;
  int neighbours = 1;           ///< The k of k-NN, which uses χ².
  std::optional<int> pca;       ///< Components kept of each histogram. χ² ignores it.
  double cost = 32;             ///< The SVM's C; for kernel ridge, the inverse of the ridge.
  std::optional<double> gamma;  ///< If absent, 2 / the mean squared (or χ²) distance between training samples.
  bool search = false;          ///< Choose the SVM's C and γ by validation inside the training set.
  /// Kernel ridge, and so `auto`, keeps at most this many samples, and learns from the others in linear time.
  std::optional<int> landmarks;
  bool operator==(const ClassifierSettings&) const = default;

  int mostLandmarks(int classCount) const;
  bool usesChiSquare() const {
    return kind == ClassifierKind::NearestNeighbour || kind == ClassifierKind::ChiSquareSvm;
  }
};

void validate(const ClassifierSettings& settings);

}  // namespace lbpw
