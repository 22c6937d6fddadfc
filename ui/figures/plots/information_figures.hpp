#pragma once

#include "core/analysis/accuracy_study.hpp"
#include "core/analysis/structure_lab.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

/// The caption of whatever `lab` measures for structure number `index`: which pixels, and of which samples.
QString measuredText(const StructureLab& lab, int index);
QString measuredText(const StudySettings& settings, const QString& samples);

/// True and approximated information, subset by subset (Ren, Jiang and Yuan, Fig. 3).
/// Parts: Point, whose `index` is the trial.
Figure informationTrialsFigure(const InformationStudy& study);
/// Approximated against true, with the diagonal, the correlations and the learned structures.
/// Parts: Point, whose `index` is the trial; the learned structures follow the last.
Figure informationScatterFigure(const InformationStudy& study);

/// Each predictor against held-out accuracy. Parts: Point, whose `index` is the structure.
Figure accuracyStudyFigure(const AccuracyStudy& study);

/// What the structure called `title`, number `index` of the lab's space, loses without each bit. Parts: Bar and Point,
/// whose `index` is the bit.
Figure bitWorthFigure(const StructureWorth& worth, const std::string& title, const StructureLab& lab, int index);

struct InformationCurve {
  std::string title;
  std::vector<double> bits;  ///< Of the first 1, 2, … neighbours.
};

/// Information against m. Parts: Point.
Figure informationCurvesFigure(const std::vector<InformationCurve>& curves);

/// I(xi; c | xj), with I(xi; c) on the diagonal. Parts: Cell, with row i and column j.
Figure conditionalInformationFigure(const InformationTable& table);
/// I(xi; xj; c). Parts: Cell.
Figure interactionFigure(const InformationTable& table);

/// Where the structure called `title` stands among random ones. Parts: Bar.
Figure randomRankFigure(const RandomRanking& ranking, const std::string& title, const QString& caption = {});

}  // namespace lbpw::figures
