#include "ui/views/widgets/gallery.hpp"

#include <QAbstractItemDelegate>
#include <QPainter>
#include <QScrollBar>

namespace lbpw::ui {
namespace {

class GalleryTile : public QAbstractItemDelegate {
 public:
  using QAbstractItemDelegate::QAbstractItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {kSide + 2 * kRim, kSide + 2 * kRim + option.fontMetrics.height() + 2};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const bool chosen = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(chosen ? option.palette.highlight() : Qt::NoBrush);
    painter->drawRoundedRect(option.rect, kRim, kRim);
    painter->drawPixmap(option.rect.topLeft() + QPoint(kRim, kRim), index.data(Qt::DecorationRole).value<QPixmap>());
    QFont small = option.font;
    small.setPointSizeF(0.85 * QFontInfo(small).pointSizeF());
    painter->setFont(small);
    painter->setPen(option.palette.color(chosen ? QPalette::HighlightedText : QPalette::Dark));
    painter->drawText(option.rect.adjusted(0, kSide + kRim, 0, 0), Qt::AlignCenter,
                      QFontMetrics(small).elidedText(index.data().toString(), Qt::ElideMiddle, kSide));
    painter->restore();
  }

 private:
  static constexpr int kSide = ThumbnailCache::kSide;
  static constexpr int kRim = 4;
};

}  // namespace

Gallery::Gallery(const char* name, ThumbnailCache& thumbnails)
    : samples_([&thumbnails](const auto& sample) { return thumbnails.thumbnail(sample); }) {
  setObjectName(name);
  setProperty("role", "bare");
  setModel(&samples_);
  setItemDelegate(new GalleryTile(this));
  setFlow(LeftToRight);
  setWrapping(true);
  setResizeMode(Adjust);
  setUniformItemSizes(true);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(&thumbnails, &ThumbnailCache::arrived, viewport(), qOverload<>(&QWidget::update));
}

void Gallery::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QListView::currentChanged(current, previous);
  if (current.isValid()) emit sampleChosen(samples_.sampleAt(current));
}

void Gallery::updateGeometries() {
  QListView::updateGeometries();
  verticalScrollBar()->setSingleStep(ThumbnailCache::kSide / 3);
}

}  // namespace lbpw::ui
