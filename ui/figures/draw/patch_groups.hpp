#pragma once

#include <QRectF>
#include <QString>
#include <vector>

#include "core/pattern/layout.hpp"

namespace lbpw::figures {

/// Patches of a layout that lie side by side without overlap: one grid of a pyramid, or one time slice.
struct PatchGroup {
  struct Member {
    int index = 0;  ///< Into `Layout::patches()`.
    int row = 0;
    int column = 0;
    QRectF extent;  ///< In the unit square.
    QString name;
  };
  QString name;
  int rows = 0;
  int columns = 0;
  std::vector<Member> members;
};

std::vector<PatchGroup> patchGroups(const Layout& layout);

}  // namespace lbpw::figures
