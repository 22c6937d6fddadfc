#pragma once

#include "core/analysis/information_study.hpp"
#include "core/analysis/structure_lab.hpp"
#include "core/evaluation/result.hpp"
#include "core/evaluation/study.hpp"
#include "ui/figures/draw/figure.hpp"

// Every figure that a value has: what "export all", the report and the command line write.
namespace lbpw::figures {

/// Whether the command line may write a figure or a table under this name, which is known only after the work.
bool mayNameFigure(const std::string& stem);

std::vector<Figure> figuresOf(const ExperimentResult& result);
/// The table of methods, its narrow form, the tests, and the files of every prediction and of the splits.
std::vector<Figure> tablesOf(const std::shared_ptr<const ExperimentResult>& result);
/// Its table and diagram, its ranks, and the neighbours that its datasets share.
std::vector<Figure> figuresOf(const StudyResult& study);
std::vector<Figure> figuresOf(const InformationStudy& study);
/// What the method called `title` learned.
std::vector<Figure> figuresOf(const LearnedSummary& learned, const std::string& title);

/// What one selector learned, as from `StructureLab::learn`.
struct SelectorOutcome {
  std::string title;
  std::vector<LearnedStructure> structures;
};

std::vector<Figure> figuresOf(const StructureLab& lab, const std::vector<SelectorOutcome>& outcomes);

}  // namespace lbpw::figures
