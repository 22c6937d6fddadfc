#pragma once

#include "ui/controllers/workbench.hpp"

namespace lbpw::ui {

/// How closely MCMI's and MmCMI's approximations follow the true information of random structures.
QWidget* makeInformationStudyView(Workbench& bench);
/// Whether each kind of information predicts the held-out accuracy of random structures.
QWidget* makeAccuracyStudyView(Workbench& bench);

}  // namespace lbpw::ui
