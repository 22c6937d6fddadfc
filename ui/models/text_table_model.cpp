#include "ui/models/text_table_model.hpp"

#include <QFont>

#include "ui/models/text.hpp"

namespace lbpw::ui {

TableCell fileCell(const std::filesystem::path& file) { return {.text = shown(file.filename()), .tip = shown(file)}; }

void TextTableModel::show(const QStringList& headers, std::size_t rows, Cells cells) {
  beginResetModel();
  headers_ = headers;
  rows_ = int(rows);
  cells_ = std::move(cells);
  endResetModel();
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const {
  const TableCell cell = cells_(index.row(), index.column());
  switch (role) {
    case Qt::DisplayRole:
      return cell.text;
    case Qt::ToolTipRole:
      return plainTip(cell.tip.isEmpty() ? cell.text : cell.tip);
    case kOrderRole:
      return cell.order.isValid() ? cell.order : cell.text;
    case Qt::TextAlignmentRole:
      return int(Qt::AlignVCenter | (cell.order.isValid() ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::FontRole: {
      QFont font;
      font.setBold(cell.strong);
      return font;
    }
    default:
      return {};
  }
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::DisplayRole) return headers_.at(section);
  if (role != Qt::TextAlignmentRole) return {};
  return rows_ > 0 ? data(index(0, section), role) : int(Qt::AlignVCenter | Qt::AlignLeft);
}

SortedTableModel::SortedTableModel(TextTableModel& source) {
  setSourceModel(&source);
  setSortRole(TextTableModel::kOrderRole);
}

QVariant SortedTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  QVariant header = QSortFilterProxyModel::headerData(section, orientation, role);
  if (role != Qt::DisplayRole || section != sortColumn()) return header;
  return header.toString() + (sortOrder() == Qt::AscendingOrder ? " ▴" : " ▾");
}

}  // namespace lbpw::ui
