#pragma once

#include "ui/figures/draw/panel_flow.hpp"

namespace lbpw::figures {

/// A structure of the wide pool: a small picture of each test, in rows. Tests share places, so one picture could not
/// hold them all. Each shows a pattern that sets its bit: its points lie at their offsets from the centre, on
/// logarithmic axes, are as large as its scale, and are light and dark or in the two colours of its channel.
class TestTiles {
 public:
  /// With `labelled`, each tile has its number and kind above it, and its place and scale below.
  static Slot slotOf(int tests, bool labelled);

  /// As large as fits in the middle of `box`, and without labels that would be too small to read.
  TestTiles(const QRectF& box, int tests, bool labelled);

  QRectF picture(int bit) const;
  /// With a `code`, the tests whose bit is 0 are faded and struck out. `tags` stand in for the numbers.
  void draw(Canvas& canvas, const Structure& structure, std::optional<std::uint32_t> code = std::nullopt,
            const QStringList& tags = {}) const;

 private:
  void arrange(const QRectF& box, int tests);

  bool labelled_;
  int columns_ = 1;
  double unit_ = 0;
  QPointF origin_;
};

/// Explains the labels and colours of these tests' tiles. `canvas` may be null for measuring.
std::vector<LegendEntry> testLegend(Canvas* canvas, std::span<const Neighbour> tests, bool labelled = true);

}  // namespace lbpw::figures
