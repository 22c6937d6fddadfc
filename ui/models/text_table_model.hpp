#pragma once

#include <QAbstractTableModel>
#include <QSortFilterProxyModel>
#include <QStringList>
#include <filesystem>
#include <functional>

namespace lbpw::ui {

struct TableCell {
  QString text;
  QVariant order;  ///< What the column is sorted by, where that is a number; such cells are aligned to the right.
  QString tip;     ///< Plain text; if empty, `text`.
  bool strong = false;
};

/// A file by its name, with its path as the tip.
TableCell fileCell(const std::filesystem::path& file);

/// A read-only table whose cells are made when they are looked at.
class TextTableModel : public QAbstractTableModel {
 public:
  static constexpr int kOrderRole = Qt::UserRole;
  using Cells = std::function<TableCell(int row, int column)>;

  explicit TextTableModel(QStringList headers = {}, QObject* parent = nullptr)
      : QAbstractTableModel(parent), headers_(std::move(headers)) {}

  /// `cells` must own what it reads.
  void show(std::size_t rows, Cells cells) { show(headers_, rows, std::move(cells)); }
  void show(const QStringList& headers, std::size_t rows, Cells cells);

  int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : rows_; }
  int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : int(headers_.size()); }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QStringList headers_;
  int rows_ = 0;
  Cells cells_;
};

/// Sorts a TextTableModel, and marks the header that it is sorted by.
class SortedTableModel : public QSortFilterProxyModel {
 public:
  explicit SortedTableModel(TextTableModel& source);
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
};

}  // namespace lbpw::ui
