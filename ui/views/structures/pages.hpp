#pragma once

#include <QWidget>

#include "ui/controllers/workbench.hpp"

namespace lbpw::ui {

QWidget* makeStructuresPage(Workbench& bench);
QWidget* makeInformationPage(Workbench& bench);

}  // namespace lbpw::ui
