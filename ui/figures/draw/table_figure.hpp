#pragma once

#include "ui/figures/draw/figure.hpp"

// Tables as figures, so that they are shown, shaped and exported in the same way.
namespace lbpw::figures {

/// Empty without rows.
Figure tableFigure(const std::string& id, const QString& title, const Table& table);
/// A CSV file for other programs. `summary` is drawn in its place.
Figure listingFigure(const std::string& id, const QString& title, const QString& summary,
                     std::function<std::string()> csv);

}  // namespace lbpw::figures
