#pragma once

#include <vector>

#include "core/dataset/dataset.hpp"

// What was opened lately, newest first, kept in the user's settings. A project is a source with only a path.
namespace lbpw::ui {

std::vector<DataSource> recentlyOpened();
void rememberOpened(const DataSource& source);
void forgetOpened();

}  // namespace lbpw::ui
