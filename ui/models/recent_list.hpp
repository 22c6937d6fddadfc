#pragma once

#include <vector>

#include "core/dataset/dataset.hpp"

// What was opened lately, newest first, kept in the user's settings. A project is a source with only a path.
namespace lbpw::ui {

struct Recent : DataSource {
  std::string task;  ///< The job that it was opened for; empty where the path tells.
};

std::vector<Recent> recentlyOpened();
void rememberOpened(const Recent& source);
void forgetOpened();

}  // namespace lbpw::ui
