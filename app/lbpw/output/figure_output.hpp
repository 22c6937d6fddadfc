#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/analysis/information_study.hpp"
#include "core/analysis/maps.hpp"
#include "core/analysis/structure_lab.hpp"
#include "core/evaluation/result.hpp"
#include "ui/figures/draw/figure.hpp"

namespace lbpw::cli {

enum class WithReport { No, Yes };

FlagGroup figureFlags(WithReport withReport);

/// Writes the figures and the report that the flags ask for. Qt starts only if there are any.
class FigureOutput {
 public:
  /// Throws for a path that would replace an input.
  using InputGuard = std::function<void(const std::filesystem::path&)>;

  /// Checks the flags and the paths now.
  FigureOutput(const ParsedArguments& given, WithReport withReport, InputGuard guard);

  // Each adds the files written to `answer`.
  void save(const ExperimentResult& result, Answer& answer, const Job& job) const;
  void save(const InformationStudy& study, Answer& answer, const Job& job) const;
  void save(const StructureLab& lab, const std::string& title, const std::vector<LearnedStructure>& structures,
            const std::vector<RandomRanking>& rankings, Answer& answer, const Job& job) const;
  void save(const std::vector<figures::Figure>& all, Answer& answer, const Job& job) const;
  void save(const EvidenceMap& map, Answer& answer, const Job& job) const;
  void save(const ClassMap& map, Answer& answer, const Job& job) const;

 private:
  struct Request;
  std::shared_ptr<const Request> request_;
};

}  // namespace lbpw::cli
