#include "core/learners/classifier_settings.hpp"

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/learners/landmark_plan.hpp"

namespace lbpw {

const std::vector<ClassifierInfo>& allClassifiers() {
  static const std::vector<ClassifierInfo> classifiers{
      {ClassifierKind::NearestNeighbour, "knn", "Nearest neighbours (χ²)"},
      {ClassifierKind::LinearSvm, "linear-svm", "Linear SVM"},
      {ClassifierKind::RbfSvm, "rbf-svm", "RBF SVM"},
      {ClassifierKind::ChiSquareSvm, "chi2-svm", "χ² SVM"},
      {ClassifierKind::KernelRidge, "ridge", "RBF kernel ridge"},
  };
  return classifiers;
}

const ClassifierInfo& infoOf(ClassifierKind kind) { return allClassifiers()[int(kind)]; }

ClassifierKind parseClassifier(std::string_view name) { return findByName(allClassifiers(), name, "classifier").kind; }

int ClassifierSettings::mostLandmarks(int classCount) const {
  return landmarks.value_or(std::max(kUsualLandmarks, kLeastLandmarksOfClass * classCount));
}

void validate(const ClassifierSettings& settings) {
  const auto positive = [](double value) { return std::isfinite(value) && value > 0; };
  if (settings.neighbours < 1) throw Error("k-NN needs at least one neighbour.");
  if (settings.pca.value_or(1) < 1) throw Error("PCA needs at least one component.");
  if (settings.landmarks.value_or(1) < 1) throw Error("The number of landmarks must be above 0.");
  requireLandmarksFit(settings.landmarks.value_or(1));
  if (!positive(settings.cost)) throw Error("C must be a number above 0.");
  if (!positive(settings.gamma.value_or(1))) throw Error("γ must be a number above 0.");
}

}  // namespace lbpw
