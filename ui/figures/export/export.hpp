#pragma once

#include <QImage>
#include <filesystem>

#include "core/base/job.hpp"
#include "core/dataset/run_files.hpp"
#include "ui/figures/draw/figure.hpp"
#include "ui/figures/draw/look.hpp"

// All that draws runs on the application's thread. Files are written atomically; failures throw Error.
namespace lbpw::figures {

enum class Format { Pdf, Svg, Png, Csv, Latex };

/// "pdf", "svg", "png", "csv" or "tex".
std::string extensionOf(Format format);
Format parseFormat(std::string_view extension);
/// From the extension of `file`, in either case.
Format formatOf(const std::filesystem::path& file);

constexpr double kOneColumnMm = 88;
constexpr double kTwoColumnsMm = 180;

struct ExportOptions {
  double widthMm = kTwoColumnsMm;
  std::optional<double> heightMm;  ///< If absent, what the figure prefers.
  int dpi = 300;                   ///< Of a PNG.
  double textPoints = 8;           ///< The size of ordinary text on paper. Only subscripts are smaller.
  bool withTitle = false;          ///< A paper has its caption instead.
  Theme theme = Theme::Light;
  FigureStyling styling;
};

/// Throws for a size that cannot be drawn.
QSizeF pageSizeMm(const Figure& figure, const ExportOptions& options);
/// Fills `inventory`, if there is one, as it draws.
QImage renderImage(const Figure& figure, const ExportOptions& options = {}, Inventory* inventory = nullptr);
/// Slower than drawing, and any thread may do it.
std::string encodePng(const QImage& image);
/// The contents of the file.
std::string renderBytes(const Figure& figure, Format format, const ExportOptions& options = {});

/// In the format that the extension of `file` names.
void exportFigure(const Figure& figure, const std::filesystem::path& file, const ExportOptions& options = {});
/// As an image and as SVG.
void copyToClipboard(const Figure& figure, const ExportOptions& options = {});

/// Each figure's id, numbered where one occurs again.
std::vector<std::string> distinctIds(const std::vector<Figure>& figures);
/// Writes `folder/id.extension` for each figure and format, making the folder, and returns the files.
std::vector<std::filesystem::path> exportFigures(const std::vector<Figure>& figures,
                                                 const std::filesystem::path& folder,
                                                 const std::vector<Format>& formats, const ExportOptions& options = {},
                                                 const Job& job = {});

}  // namespace lbpw::figures
