#pragma once

#include <QAbstractListModel>
#include <QPixmap>
#include <functional>
#include <memory>

#include "core/dataset/dataset.hpp"

namespace lbpw::ui {

/// Some samples of a dataset, as pictures with names. It touches only the rows that a view asks for.
class SampleListModel : public QAbstractListModel {
 public:
  using Thumbnails = std::function<QPixmap(const SampleSource&)>;

  explicit SampleListModel(Thumbnails thumbnails, QObject* parent = nullptr)
      : QAbstractListModel(parent), thumbnails_(std::move(thumbnails)) {}

  /// `samples` index `dataset`, in ascending order.
  void show(std::shared_ptr<const Dataset> dataset, std::vector<int> samples);
  int sampleAt(const QModelIndex& index) const { return samples_.at(index.row()); }
  /// Invalid for a sample that is not listed.
  QModelIndex indexOf(int sample) const;

  int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : int(samples_.size()); }
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  Thumbnails thumbnails_;
  std::shared_ptr<const Dataset> dataset_;
  std::vector<int> samples_;
};

}  // namespace lbpw::ui
