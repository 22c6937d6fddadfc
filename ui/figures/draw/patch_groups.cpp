#include "ui/figures/draw/patch_groups.hpp"

#include <algorithm>
#include <cmath>

#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

QString groupName(const Layout& layout, const Patch& patch, const QRectF& extent, bool shifted) {
  if (layout.pyramid) {
    return QString("Level %1%2").arg(std::lround(-std::log2(extent.width()))).arg(shifted ? ", shifted" : "");
  }
  if (layout.slices == 1) return {};
  return QString("Time slice %1").arg(patch.t.from * layout.slices / patch.t.parts + 1);
}

}  // namespace

std::vector<PatchGroup> patchGroups(const Layout& layout) {
  std::vector<PatchGroup> groups;
  const std::vector<Patch>& patches = layout.patches();
  for (int index = 0; index < int(patches.size()); ++index) {
    const Patch& patch = patches[index];
    const QRectF extent(QPointF(double(patch.x.from) / patch.x.parts, double(patch.y.from) / patch.y.parts),
                        QPointF(double(patch.x.to) / patch.x.parts, double(patch.y.to) / patch.y.parts));
    const int width = patch.x.to - patch.x.from;
    const QString name = groupName(layout, patch, extent, patch.x.from % width != 0);
    auto group = std::ranges::find(groups, name, &PatchGroup::name);
    if (group == groups.end()) group = groups.insert(group, {name});
    const int row = patch.y.from / (patch.y.to - patch.y.from);
    const int column = patch.x.from / width;
    group->members.push_back({index, row, column, extent, textOf(patch.name)});
    group->rows = std::max(group->rows, row + 1);
    group->columns = std::max(group->columns, column + 1);
  }
  return groups;
}

}  // namespace lbpw::figures
