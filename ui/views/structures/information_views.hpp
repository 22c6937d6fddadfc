#pragma once

#include "ui/controllers/workbench.hpp"

namespace lbpw::ui {

/// True information against the number of neighbours.
QWidget* makeCurvesView(Workbench& bench);
/// Where each structure stands among random ones.
QWidget* makeRandomRankView(Workbench& bench);
/// What pairs of neighbours say about the class.
QWidget* makePairsView(Workbench& bench);

}  // namespace lbpw::ui
