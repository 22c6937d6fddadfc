#include "ui/figures/draw/neighbour_text.hpp"

#include <QStringList>
#include <array>

#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {

QString neighbourText(const Neighbour& neighbour, const Neighbourhood& neighbourhood) {
  const int scale = neighbour.scale;
  const QString time = neighbourhood.timeRadius > 0 ? ", " + fixed(neighbour.dt, 0) : QString();
  QString text = neighbour.isRing()
                     ? QString("ring %1").arg(neighbour.dx * scale)
                     : '(' + fixed(neighbour.dx * scale, 0) + ", " + fixed(neighbour.dy * scale, 0) + time + ')';
  if (!neighbourhood.wide) return text;
  if (neighbour.channel != Channel::Grey) text += ' ' + channelTitle(neighbour.channel).toLower();
  return text + QString(" %1, scale %2").arg(textOf(neighbour.kindName()).replace('-', ' ')).arg(scale);
}

QString neighboursText(const Structure& structure, const Neighbourhood& neighbourhood) {
  QStringList offsets;
  for (const Neighbour& neighbour : structure) offsets << neighbourText(neighbour, neighbourhood);
  return offsets.join(neighbourhood.wide ? "; " : " ");
}

QString neighbourTip(const Neighbour& neighbour, const PatternSpace& space) {
  QString name = (space.neighbourhood.wide ? "Test: " : "Neighbour ") + neighbourText(neighbour, space.neighbourhood);
  if (const auto& grid = space.neighbourhood.voxels; grid && grid->spacing.known() && !neighbour.isRing()) {
    const cv::Vec3d steps(neighbour.dx * neighbour.scale, neighbour.dy * neighbour.scale, neighbour.dt);
    name += ", " + significant(cv::norm(steps.mul(grid->spacing.sides()))) + ' ' +
            QString::fromStdString(lengthUnitText(grid->spacing.unit)) + " away";
  }
  if (!space.neighbourhood.wide) return name;
  constexpr std::array kMore = {"lighter", "redder", "yellower"};
  constexpr std::array kLess = {"darker", "greener", "bluer"};
  const QString more = kMore.at(int(neighbour.channel));
  const QString less = kLess.at(int(neighbour.channel));
  const QString threshold = space.thresholds.empty()
                                ? QString("its threshold")
                                : significant(space.thresholds.at(space.neighbourhood.indexOf(neighbour))) + " of 255";
  const QString by = " than the centre by at least " + threshold;
  const std::array<QString, 10> rules = {"it is no " + less + " than the centre",
                                         "it is " + more + by,
                                         "it is " + more + " or " + less + by,
                                         "the centre is " + more + " than " + threshold,
                                         "two opposite points differ by at least " + threshold,
                                         "some point is " + more + by,
                                         "some point is " + less + by,
                                         "two opposite points are both " + less + by,
                                         "two opposite points are both " + more + by,
                                         "in every direction a point is " + more + " or " + less + by};
  return name + "\n1 where " + rules.at(int(neighbour.kind));
}

QString kindTitle(BitKind kind) {
  const QString name = textOf(bitKindNames().at(int(kind)));
  return name.front().toUpper() + name.mid(1);
}

QString channelTitle(Channel channel) { return std::array{"Grey", "Red–green", "Yellow–blue"}.at(int(channel)); }

QString frameText(int dt) { return dt == 0 ? "t" : QString(dt < 0 ? "t − %1" : "t + %1").arg(std::abs(dt)); }

QString sectionText(int dz) { return frameText(dz).replace('t', 'z'); }

void addNeighbourColumns(Table& table, bool wide, const std::string& prefix) {
  constexpr std::array kNames = {"dx", "dy", "dt", "scale", "kind", "channel"};
  for (std::size_t column = 0; column < (wide ? 6 : 3); ++column) table.columns.push_back(prefix + kNames.at(column));
}

void addNeighbourCells(std::vector<Cell>& row, const std::optional<Neighbour>& neighbour, bool wide) {
  if (!neighbour) return row.resize(row.size() + (wide ? 6 : 3));
  const int scale = neighbour->scale;
  row.insert(row.end(), {neighbour->dx * scale, neighbour->dy * scale, neighbour->dt});
  if (wide) row.insert(row.end(), {scale, neighbour->kindName(), channelNames()[int(neighbour->channel)]});
}

QString patchText(const PatternSpace& space, int index) {
  const std::vector<Patch>& patches = space.layout.patches();
  if (patches.size() == 1) return "the whole sample, at full size";
  if (space.shared) {
    return QString("all %1 patches, %2")
        .arg(patches.size())
        .arg(space.layout.pyramid ? "each at its level's size" : "at full size");
  }
  const Patch& patch = patches.at(space.patchOf(index));
  return textOf(patch.name) + QString(", at %1 size").arg(patch.shrink == 1 ? "full" : patch.shrink == 2 ? "½" : "¼");
}

QString measuredText(const PatternSpace& space, int index, const QString& samples) {
  return "Measured on " + patchText(space, index) + ", in " + samples + '.';
}

}  // namespace lbpw::figures
