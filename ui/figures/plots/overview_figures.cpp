// Many small structures at once: those of a layout's patches, and those of `auto`'s bank.
#include <algorithm>
#include <cmath>

#include "ui/figures/draw/chart.hpp"
#include "ui/figures/draw/neighbour_text.hpp"
#include "ui/figures/draw/patch_groups.hpp"
#include "ui/figures/draw/structure_drawing.hpp"
#include "ui/figures/draw/test_tiles.hpp"
#include "ui/figures/draw/wording.hpp"
#include "ui/figures/plots/structure_figures.hpp"

namespace lbpw::figures {
namespace {

constexpr double kGroupCaption = 28;
constexpr double kGroupGap = 14;
constexpr double kPatchPitch = 1.18;  ///< In grids.

/// Groups of patches in rows, at one size of grid.
struct GroupFlow {
  QSizeF pitch;
  std::vector<QRectF> blocks;  ///< From (0, 0), each under its caption.
  QSizeF size{0, 0};

  GroupFlow(const std::vector<PatchGroup>& groups, double aspect, double side, double width)
      : pitch(side * aspect * kPatchPitch, side * kPatchPitch) {
    const double caption = groups.front().name.isEmpty() ? 0 : kGroupCaption;
    QPointF next(0, caption);
    for (const PatchGroup& group : groups) {
      const QSizeF block(group.columns * pitch.width(), group.rows * pitch.height());
      if (next.x() > 0 && next.x() + block.width() > width) next = {0, size.height() + caption};
      blocks.emplace_back(next, block);
      size = size.expandedTo({blocks.back().right(), blocks.back().bottom()});
      next.rx() += block.width() + kGroupGap;
    }
  }
};

/// The largest that fits.
GroupFlow flowInto(QSizeF room, const std::vector<PatchGroup>& groups, double aspect) {
  for (double side = 200;; side *= 0.98) {
    GroupFlow flow(groups, aspect, side, room.width());
    if (side < 2 || (flow.size.width() <= room.width() && flow.size.height() <= room.height())) return flow;
  }
}

/// The structures of a patch stand in a row.
double patchAspect(const StructureSet& set) {
  const std::size_t bits = std::ranges::max(set.structures, {}, &Structure::size).size();
  return set.space.perPatch * structureSlot(set.space.neighbourhood, bits, false).aspect();
}

std::vector<LegendEntry> setLegend(Canvas* canvas, const StructureSet& set) {
  Structure tests;
  for (const Structure& structure : set.structures) tests.insert(tests.end(), structure.begin(), structure.end());
  return set.space.neighbourhood.wide ? testLegend(canvas, tests, false) : std::vector<LegendEntry>();
}

void drawOverview(Canvas& canvas, QRectF area, const StructureSet& set, std::optional<int> selected) {
  const Neighbourhood& neighbourhood = set.space.neighbourhood;
  const std::vector<PatchGroup> groups = patchGroups(set.space.layout);
  const std::vector<LegendEntry> legend = setLegend(&canvas, set);
  drawLegend(canvas, takeBottom(area, legendHeight(legend, area.width())), legend);
  const GroupFlow flow = flowInto(area.size(), groups, patchAspect(set));
  const QPointF origin = area.center() - QPointF(flow.size.width(), flow.size.height()) / 2;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const QRectF block = flow.blocks[index].translated(origin);
    canvas.fitText(above(block, kGroupCaption, 3), groups[index].name, {.size = kSmallTextSize});
    for (const PatchGroup::Member& patch : groups[index].members) {
      const QRectF slot(block.topLeft() + QPointF(patch.column * flow.pitch.width(), patch.row * flow.pitch.height()),
                        flow.pitch);
      QRectF box({0, 0}, flow.pitch / kPatchPitch);
      box.moveCenter(slot.center());
      QString tip = patch.name;
      const int count = set.space.perPatch;
      const double gap = count > 1 ? 0.03 * box.width() / count : 0;
      for (int k = 0; k < count; ++k) {
        const Structure& structure = set.structures.at((set.space.shared ? 0 : patch.index * count) + k);
        drawStructure(canvas,
                      QRectF(box.left() + k * box.width() / count, box.top(), box.width() / count, box.height())
                          .adjusted(gap, 0, -gap, 0),
                      neighbourhood, structure);
        tip += '\n' + neighboursText(structure, neighbourhood).replace("; ", "\n");
      }
      if (selected == patch.index) canvas.outline(box.adjusted(-1.5, -1.5, 1.5, 1.5), canvas.colours().orange, 3);
      canvas.addPart({.kind = Part::Kind::Patch, .index = patch.index, .tip = tip, .area = slot});
    }
  }
}

Table neighbourTable(const std::string& owner, bool wide) {
  Table table{{owner, "Pick"}};
  addNeighbourColumns(table, wide);
  return table;
}

void addNeighbours(Table& table, const std::string& owner, const Structure& structure, bool wide) {
  for (int bit = 0; bit < int(structure.size()); ++bit) {
    table.rows.push_back({owner, bit + 1});
    addNeighbourCells(table.rows.back(), structure[bit], wide);
  }
}

struct BankStructure {
  std::string name;
  Neighbourhood neighbourhood;
  Structure structure;
};

/// Parts that pool the same codes in different ways share their structures, which are listed once.
std::vector<BankStructure> keptStructures(const BankSummary& bank) {
  std::vector<BankStructure> kept;
  for (const BankPart& part : bank.parts) {
    for (std::size_t index = 0; part.weight > 0 && index < part.structures.size(); ++index) {
      const std::string name = part.name + ", " + part.codings.at(index);
      const auto same = [&](const BankStructure& other) {
        return other.name == name && other.structure == part.structures[index];
      };
      if (std::ranges::none_of(kept, same)) kept.push_back({name, part.neighbourhood, part.structures[index]});
    }
  }
  return kept;
}

}  // namespace

Figure structureOverviewFigure(const StructureSet& set, const std::string& title, std::optional<int> selectedPatch) {
  const Layout& layout = set.space.layout;
  const double gridAspect = patchAspect(set);

  return Figure({.id = "patches-" + title,
                 .title = textOf(title) + ": the structure of each patch",
                 .draw = [=](Canvas& canvas, const QRectF& area) { drawOverview(canvas, area, set, selectedPatch); },
                 .table =
                     [set] {
                       const bool wide = set.space.neighbourhood.wide;
                       Table table = neighbourTable("Patch", wide);
                       for (int index = 0; index < int(set.structures.size()); ++index)
                         addNeighbours(table, set.space.nameOf(index), set.structures[index], wide);
                       return table;
                     },
                 .height =
                     [=](double width) {
                       const double offered =
                           layout.pyramid && gridAspect == 1 && width > 600 ? 0.45 * width : 1.3 * width;
                       return flowInto({width - 6, offered}, patchGroups(layout), gridAspect).size.height() + 8 +
                              legendHeight(setLegend(nullptr, set), width);
                     }});
}

Figure bankStructuresFigure(const BankSummary& bank) {
  const std::vector<BankStructure> kept = keptStructures(bank);
  if (kept.empty()) return {};
  const bool inSpace = kept.front().neighbourhood.voxels.has_value();
  Tiling tiling{.count = int(kept.size()),
                .header = kGroupCaption,
                .footer = inSpace ? kLine : 0,
                .mostHeight = inSpace ? 240.0 : 170.0};
  for (const BankStructure& entry : kept)
    tiling.aspect =
        std::max(tiling.aspect, structureSlot(entry.neighbourhood, entry.structure.size(), inSpace).aspect());
  const double rows = std::ceil(tiling.count / (inSpace ? 2.0 : tiling.aspect > 1 ? 3.0 : 6.0));
  return Figure({.id = "auto-structures",
                 .title = "Structures of the parts kept",

                 .draw =
                     [=](Canvas& canvas, const QRectF& area) {
                       const std::vector<QRectF> boxes = tile(area.adjusted(6, 0, -6, 0), tiling);
                       for (std::size_t index = 0; index < kept.size(); ++index) {
                         canvas.fitText(above(boxes[index], kGroupCaption, 6), textOf(kept[index].name),
                                        {.size = kSmallTextSize});
                         drawStructure(canvas, boxes[index], kept[index].neighbourhood, kept[index].structure,
                                       {.labels = inSpace});
                       }
                     },
                 .table =
                     [kept] {
                       const bool wide = std::ranges::any_of(kept, &Neighbourhood::wide, &BankStructure::neighbourhood);
                       Table table = neighbourTable("Part", wide);
                       for (const BankStructure& entry : kept) addNeighbours(table, entry.name, entry.structure, wide);
                       return table;
                     },
                 .height =
                     [=](double width) {
                       return filledHeight({width - 12, (width > 600 && !inSpace ? 150 : 220) * rows}, tiling);
                     }});
}

Figure bankFigure(const BankSummary& bank) {
  if (bank.parts.empty() || !bank.validated) return {};
  Chart chart{.values = {.label = bank.numeric ? "Variance explained alone, R² (%)" : "Validation accuracy alone (%)",
                         .fromZero = true,
                         .ceiling = 100}};
  Series kept{.name = "Kept: together " + percent(bank.validationAccuracy), .mark = Series::Mark::Bars};
  Series dropped{.name = "Left out", .mark = Series::Mark::Bars, .style = Series::kFaint};
  Table table{{"Part", "Pooling", "Weight", bank.numeric ? "R² alone" : "Accuracy alone"}};
  for (int index = 0; index < int(bank.parts.size()); ++index) {
    const BankPart& part = bank.parts[index];
    chart.rows.push_back(textOf(part.pooling.empty() ? part.name : part.name + ": " + part.pooling));
    chart.rowNotes.push_back(part.weight > 0 ? "weight " + percent(part.weight) : "left out");
    (part.weight > 0 ? kept : dropped)
        .data.push_back({double(index), 100 * part.accuracyAlone,
                         chart.rows.back() + '\n' + percent(part.accuracyAlone) + " alone, " + chart.rowNotes.back(),
                         index});
    table.rows.push_back({part.name, part.pooling, part.weight, part.accuracyAlone});
  }
  chart.series = {kept};
  if (!dropped.data.empty()) chart.series.push_back(dropped);
  return chartFigure("auto-parts", "What each part contributes", std::move(chart), std::move(table));
}

}  // namespace lbpw::figures
