#pragma once

#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/export/export.hpp"
#include "ui/figures/export/report.hpp"

// For programs without a window. Call these on the main thread; they need no display.
namespace lbpw::figures {

/// Makes the off-screen application that drawing needs, unless there is an application already.
void prepareToDraw();

/// For instance `saveFigures(figuresOf(result), folder, formats)`. Each figure's numbers go beside it as CSV.
std::vector<std::filesystem::path> saveFigures(const std::vector<Figure>& figures, const std::filesystem::path& folder,
                                               std::vector<Format> formats, const ExportOptions& options = {},
                                               const Job& job = {});
/// All figures of `result`, and its summary and comparisons as CSV and LaTeX.
std::vector<std::filesystem::path> saveResult(const ExperimentResult& result, const std::filesystem::path& folder,
                                              const std::vector<Format>& formats, const ExportOptions& options = {},
                                              const Job& job = {});
void saveReport(const Report& report, const std::filesystem::path& file, const Job& job = {});

}  // namespace lbpw::figures
