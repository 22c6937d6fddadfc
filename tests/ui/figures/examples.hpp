#pragma once

#include "core/analysis/information_study.hpp"
#include "core/analysis/maps.hpp"
#include "core/analysis/structure_lab.hpp"
#include "core/evaluation/result.hpp"
#include "ui/figures/draw/figure.hpp"

// Values to draw, made up or learned from generated textures.
namespace lbpw::testing {

/// Names that break careless writers of XML, CSV and LaTeX.
const std::vector<std::string>& awkwardNames();
std::vector<std::string> plainNames(int count);

/// Three trials of two methods with random mistakes.
ExperimentResult exampleResult(const std::vector<std::string>& classes);
const StructureLab& exampleLab();
const InformationStudy& exampleStudy();
RbmSummary exampleRbm();
/// Its left half is of the first class and its right half of the second, but for two corners.
ClassMap exampleClassMap();

/// One of every kind, with awkward names wherever a name is shown.
const std::vector<figures::Figure>& everyFigure();

}  // namespace lbpw::testing
