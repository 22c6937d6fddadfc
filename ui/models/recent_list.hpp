#pragma once

#include <optional>
#include <vector>

#include "core/dataset/dataset.hpp"

// What was opened lately, newest first, kept in the user's settings. A project is a source with only a path.
namespace lbpw::ui {

struct Recent : DataSource {
  std::optional<TaskKind> task;  ///< Absent where the path tells.
};

std::vector<Recent> recentlyOpened();
void rememberOpened(const Recent& source);
void forgetOpened();

}  // namespace lbpw::ui
