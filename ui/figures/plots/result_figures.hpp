#pragma once

#include "core/evaluation/feature_map.hpp"
#include "core/evaluation/result.hpp"
#include "core/tasks/tally.hpp"
#include "ui/figures/draw/figure.hpp"
#include "ui/figures/plots/result_tables.hpp"

// `method` indexes `result.methods`.
namespace lbpw::figures {

/// Each method's first metric with its interval and trials, and its published figure.
/// Parts: Point, whose `index` is the method.
Figure accuracyFigure(const ExperimentResult& result, const std::vector<PublishedFigure>& published = {});

struct ConfusionOptions {
  bool shares = false;   ///< Per cent of each true class, not counts.
  double threshold = 1;  ///< Numbers smaller than this (counts, or per cent) are not printed.
};

/// One matrix for each of `methods`, side by side. Parts: Cell, whose `panel` indexes `methods`.
Figure confusionFigure(const ExperimentResult& result, const std::vector<int>& methods,
                       const ConfusionOptions& options = {});
/// The first method's matrix minus the second's. Parts: Cell.
Figure confusionDifferenceFigure(const ExperimentResult& result, int first, int second,
                                 const ConfusionOptions& options = {});
/// The most frequent mistakes, by name: what a matrix of hundreds of classes cannot spell out. Parts: Bar.
Figure commonMistakesFigure(const ExperimentResult& result, int method);

/// A curve for each method (Parts: Point); of crossed sweeps, a heat map for each (Parts: Cell).
Figure sweepFigure(const SweepResult& sweep);
/// How often the true class is among the best k. Parts: Point.
Figure rankFigure(const ExperimentResult& result);

enum class ClassMeasure { Recall, Precision, Iou };

/// Of many classes, the hardest are drawn. Parts: Bar, whose `panel` is the method and `index` the class.
Figure perClassFigure(const ExperimentResult& result, ClassMeasure measure = ClassMeasure::Recall);
/// Training and testing time. Parts: Bar, whose `index` is the method.
Figure timeFigure(const ExperimentResult& result);
/// Samples per class. Parts: Bar, whose `index` is the class.
Figure classSizesFigure(const Dataset& dataset);

/// `name` is a method's title, and chooses its style.
struct NamedCurve {
  std::string name;
  DetectionCurve curve;
};

/// Both are empty if no curve has points. Parts: Point.
Figure rocFigure(const std::vector<NamedCurve>& curves, const std::string& id, const QString& title);
Figure precisionRecallFigure(const std::vector<NamedCurve>& curves, const std::string& id, const QString& title);

/// Both figures for every method that has scores: of one class against the rest, or else of the result as a whole.
std::vector<Figure> curveFigures(const ExperimentResult& result, std::optional<int> label = std::nullopt);

/// Parts: Point, whose `index` is the sample in the map's dataset.
Figure featureMapFigure(const FeatureMap& map);

}  // namespace lbpw::figures
