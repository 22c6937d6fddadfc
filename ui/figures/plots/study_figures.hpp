#pragma once

#include "core/evaluation/study.hpp"
#include "ui/figures/draw/chart.hpp"

// A figure that has nothing to show is empty, and such a table has no rows.
namespace lbpw::figures {

/// "88.0 (86.1 to 89.7)"; empty without a value.
std::string withInterval(const Measurement& measured);
Axis axisOf(const TaskMetric& metric);
/// A measurement that has a value, as a chart shows it.
Datum datumOf(const Measurement& measured, double key, const QString& tip, int index);

/// A row for each method and a column for each dataset, as "88.0 (86.1 to 89.7)", and then the mean rank.
Table studyTable(const StudyResult& study);
/// Each method's mean rank, and the methods that it differs from.
Table ranksTable(const StudyResult& study);
/// The same table as a figure: a panel for each dataset, with each method's interval. Parts: Point, whose `panel` is
/// the dataset and `index` the method.
Figure studyFigure(const StudyResult& study);
/// Demšar's diagram. Parts: Point, whose `index` is the method.
Figure criticalDifferenceFigure(const StudyResult& study);
/// Both figures.
std::vector<Figure> studyFigures(const StudyResult& study);

/// Each variant's change from the reference, with its interval and test.
Table ablationTable(const ExperimentResult& result);
/// Parts: Point, whose `index` is the method.
Figure ablationFigure(const ExperimentResult& result);

/// What tuning chose for each method, and in how many trials.
Table tuningTable(const ExperimentResult& result);

}  // namespace lbpw::figures
