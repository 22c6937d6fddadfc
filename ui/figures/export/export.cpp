#include "ui/figures/export/export.hpp"

#include <fmt/format.h>

#include <QBuffer>
#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <array>
#include <cmath>
#include <set>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "ui/figures/draw/decorations.hpp"

namespace lbpw::figures {
namespace {

constexpr std::array<std::string_view, 5> kExtensions = {"pdf", "svg", "png", "csv", "tex"};
constexpr double kMmPerInch = 25.4;
constexpr double kPageMargin = 3;
constexpr double kTitleHeight = 30;

double unitsPerMm(const ExportOptions& options) { return kTextSize / options.textPoints * 72 / kMmPerInch; }

void requireBetween(double value, double least, double most, std::string_view what, std::string_view unit) {
  if (!(value >= least && value <= most)) {
    throw Error(fmt::format("A figure's {} must be from {} to {} {}, not {:.4g}.", what, least, most, unit, value));
  }
}

void drawPage(QPaintDevice& device, double devicePixelsPerMm, const Figure& figure, const ExportOptions& options,
              Inventory* inventory = nullptr) {
  Canvas canvas(device, options.theme, devicePixelsPerMm / unitsPerMm(options));
  QRectF page({0, 0}, pageSizeMm(figure, options) * unitsPerMm(options));
  const LookScope onPaper({.styling = &options.styling, .leastTextSize = kTextSize, .inventory = inventory});
  const Figure styled = figure.styled(options.styling);
  if (canvas.isVector()) canvas.fill(page, canvas.colours().paper);
  page.adjust(kPageMargin, kPageMargin, -kPageMargin, -kPageMargin);
  if (options.withTitle)
    canvas.fitText(takeTop(page, kTitleHeight), styled.title(), {.size = kTextSize + 2, .bold = true});
  styled.draw(canvas, page);
}

std::string bytesFrom(const std::function<void(QBuffer&)>& write) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  write(buffer);
  return buffer.data().toStdString();
}

void writePdf(QBuffer& buffer, const Figure& figure, const ExportOptions& options) {
  QPdfWriter writer(&buffer);
  writer.setTitle(figure.title());
  writer.setCreator("LBP Workbench");
  writer.setPageSize(QPageSize(pageSizeMm(figure, options), QPageSize::Millimeter, {}, QPageSize::ExactMatch));
  writer.setPageMargins({0, 0, 0, 0});
  drawPage(writer, writer.resolution() / kMmPerInch, figure, options);
}

void writeSvg(QBuffer& buffer, const Figure& figure, const ExportOptions& options) {
  constexpr double kPixelsPerMm = 10;
  const QSizeF size = pageSizeMm(figure, options);
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setTitle(QString::fromStdString(figure.id()));  // Qt does not escape it, so it cannot be the real title.
  generator.setDescription("Drawn by LBP Workbench");
  generator.setResolution(int(kPixelsPerMm * kMmPerInch));
  generator.setSize((size * kPixelsPerMm).toSize());
  generator.setViewBox(QRectF({0, 0}, size * unitsPerMm(options)));
  drawPage(generator, unitsPerMm(options), figure, options);
}

}  // namespace

std::string extensionOf(Format format) { return std::string(kExtensions.at(std::size_t(format))); }

Format parseFormat(std::string_view extension) {
  const auto* found =
      std::ranges::find(kExtensions, QByteArray(extension.data(), qsizetype(extension.size())).toLower().toStdString());
  if (found == kExtensions.end()) {
    throw Error(fmt::format("'{}' is not a figure format. Use one of {}.", extension, fmt::join(kExtensions, ", ")));
  }
  return Format(found - kExtensions.begin());
}

Format formatOf(const std::filesystem::path& file) {
  const std::string extension = file.extension().string();
  try {
    return parseFormat(extension.empty() ? extension : extension.substr(1));
  } catch (const Error&) {
    throw Error(fmt::format("{}: a figure's file must end in .{}.", file.string(), fmt::join(kExtensions, ", .")));
  }
}

QSizeF pageSizeMm(const Figure& figure, const ExportOptions& options) {
  requireBetween(options.textPoints, 4, 36, "text", "points");
  requireBetween(options.widthMm, 30, 1200, "width", "mm");
  if (options.heightMm) requireBetween(*options.heightMm, 20, 1200, "height", "mm");
  const double units = unitsPerMm(options);
  const LookScope onPaper({.leastTextSize = kTextSize});
  const double preferred =
      figure.styled(options.styling).heightFor(options.widthMm * units) + (options.withTitle ? kTitleHeight : 0);
  return {options.widthMm, options.heightMm.value_or(std::clamp(std::ceil(preferred / units), 20.0, 1200.0))};
}

QImage renderImage(const Figure& figure, const ExportOptions& options, Inventory* inventory) {
  constexpr double kMostMegapixels = 150;
  requireBetween(options.dpi, 10, 2400, "resolution", "dpi");
  const double pixelsPerMm = options.dpi / kMmPerInch;
  const QSize size = (pageSizeMm(figure, options) * pixelsPerMm).toSize();
  requireBetween(1e-6 * size.width() * size.height(), 0, kMostMegapixels, "PNG", "megapixels");
  QImage image(size, QImage::Format_RGB32);
  image.fill(Colours::of(options.theme).paper);
  drawPage(image, pixelsPerMm, figure, options, inventory);
  image.setDotsPerMeterX(int(std::lround(1000 * pixelsPerMm)));
  image.setDotsPerMeterY(image.dotsPerMeterX());
  return image;
}

std::string encodePng(const QImage& image) {
  return bytesFrom([&](QBuffer& buffer) {
    if (!image.save(&buffer, "PNG")) throw Error("The figure could not be encoded as PNG.");
  });
}

std::string renderBytes(const Figure& figure, Format format, const ExportOptions& options) {
  if (figure.listing()) {
    if (format != Format::Csv) throw Error("{} can be saved only as CSV.", figure.title().toStdString());
    return figure.listing()();
  }
  switch (format) {
    case Format::Pdf:
      return bytesFrom([&](QBuffer& buffer) { writePdf(buffer, figure, options); });
    case Format::Svg:
      return bytesFrom([&](QBuffer& buffer) { writeSvg(buffer, figure, options); });
    case Format::Png:
      return encodePng(renderImage(figure, options));
    case Format::Csv:
      return toCsv(figure.styled(options.styling).table());
    case Format::Latex:
      return toLatex(figure.styled(options.styling).table());
  }
  return {};
}

void exportFigure(const Figure& figure, const std::filesystem::path& file, const ExportOptions& options) {
  if (figure.empty()) throw Error(file.string() + ": there is nothing to draw.");
  writeAtomically(file, renderBytes(figure, formatOf(file), options));
}

void copyToClipboard(const Figure& figure, const ExportOptions& options) {
  auto contents = std::make_unique<QMimeData>();
  contents->setImageData(renderImage(figure, options));
  contents->setData("image/svg+xml", QByteArray::fromStdString(renderBytes(figure, Format::Svg, options)));
  QGuiApplication::clipboard()->setMimeData(contents.release());
}

std::vector<std::string> distinctIds(const std::vector<Figure>& figures) {
  std::vector<std::string> ids;
  std::set<std::string> taken;
  for (const Figure& figure : figures) {
    std::string id = figure.id();
    for (int copy = 2; !taken.insert(id).second; ++copy) id = fmt::format("{}-{}", figure.id(), copy);
    ids.push_back(id);
  }
  return ids;
}

std::vector<std::filesystem::path> exportFigures(const std::vector<Figure>& figures,
                                                 const std::filesystem::path& folder,
                                                 const std::vector<Format>& formats, const ExportOptions& options,
                                                 const Job& job) {
  makeFolder(folder);
  const std::vector<std::string> ids = distinctIds(figures);
  std::vector<std::filesystem::path> files;
  for (std::size_t index = 0; index < figures.size(); ++index) {
    job.report(double(index) / double(figures.size()));
    for (const Format format : formats) {
      files.push_back(folder / (ids[index] + '.' + extensionOf(format)));
      exportFigure(figures[index], files.back(), options);
    }
  }
  job.report(1);
  return files;
}

}  // namespace lbpw::figures
