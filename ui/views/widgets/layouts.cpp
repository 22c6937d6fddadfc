#include <QLayout>
#include <QLayoutItem>
#include <QRect>
#include <QSize>
#include <algorithm>
#include <utility>

#include "ui/views/widgets/widgets.hpp"

namespace lbpw::ui {
namespace {

constexpr int kWrappedLineGap = 4;

class WrappingRow : public QHBoxLayout {
 public:
  bool hasHeightForWidth() const override { return true; }
  int minimumHeightForWidth(int width) const override { return heightForWidth(width); }

  int heightForWidth(int width) const override {
    if (!fits(width)) return flow({0, 0, width, 0}, false);
    return QHBoxLayout::hasHeightForWidth() ? QHBoxLayout::heightForWidth(width) : sizeHint().height();
  }

  QSize minimumSize() const override {
    int widest = 0;
    for (int index = 0; index < count(); ++index) widest = std::max(widest, itemAt(index)->minimumSize().width());
    return {widest, QHBoxLayout::minimumSize().height()};
  }

  void setGeometry(const QRect& area) override {
    if (fits(area.width())) return QHBoxLayout::setGeometry(area);
    QLayout::setGeometry(area);  // NOLINT(bugprone-parent-virtual-call): it notes the area without placing anything.
    flow(area, true);
  }

 private:
  /// What stretches, such as an elided title, has no width of its own but needs some.
  int widthOf(int index) const {
    constexpr int kLeastStretched = 150;
    QLayoutItem* item = itemAt(index);
    if (item->isEmpty()) return 0;
    if (stretch(index) == 0) return item->sizeHint().width();
    const int wanted = item->widget() ? item->widget()->sizeHint().width() : kLeastStretched;
    return std::max(item->minimumSize().width(), std::min(wanted, kLeastStretched));
  }

  bool fits(int width) const {
    int needed = -spacing();
    for (int index = 0; index < count(); ++index) needed += itemAt(index)->isEmpty() ? 0 : widthOf(index) + spacing();
    return needed <= width;
  }

  /// Returns the height of all lines.
  int flow(const QRect& area, bool place) const {
    int top = area.top();
    for (int next = 0; next < count();) {
      std::vector<int> line;
      int spare = area.width() + spacing();
      int height = 0;
      for (; next < count() && (line.empty() || itemAt(next)->isEmpty() || widthOf(next) + spacing() <= spare);
           ++next) {
        if (itemAt(next)->isEmpty()) continue;
        line.push_back(next);
        spare -= widthOf(next) + spacing();
        height = std::max(height, itemAt(next)->sizeHint().height());
      }
      for (int left = area.left(); const int index : line) {
        const int width = widthOf(index) + (stretch(index) > 0 ? std::exchange(spare, 0) : 0);
        if (place) itemAt(index)->setGeometry({left, top, std::min(width, area.width()), height});
        left += width + spacing();
      }
      top += height + kWrappedLineGap;
    }
    return top - kWrappedLineGap - area.top();
  }
};

template <class Layout>
Layout* boxOf(std::initializer_list<Placed> items, int spacing, QMargins margins = {}) {
  auto* box = new Layout;
  box->setContentsMargins(margins);
  box->setSpacing(spacing);
  appendTo(box, items);
  return box;
}

}  // namespace

void appendTo(QBoxLayout* box, std::initializer_list<Placed> items) {
  for (const auto& [item, stretch] : items) {
    if (!item) box->addStretch(std::max(stretch, 1));
    if (auto* widget = qobject_cast<QWidget*>(item)) box->addWidget(widget, stretch);
    if (auto* layout = qobject_cast<QLayout*>(item)) box->addLayout(layout, stretch);
  }
}

QHBoxLayout* row(std::initializer_list<Placed> items, int spacing, QMargins margins) {
  return boxOf<QHBoxLayout>(items, spacing, margins);
}
QVBoxLayout* column(std::initializer_list<Placed> items, int spacing, QMargins margins) {
  return boxOf<QVBoxLayout>(items, spacing, margins);
}
QHBoxLayout* wrappingRow(std::initializer_list<Placed> items, int spacing) {
  return boxOf<WrappingRow>(items, spacing);
}

}  // namespace lbpw::ui
