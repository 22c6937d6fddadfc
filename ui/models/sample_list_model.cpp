#include "ui/models/sample_list_model.hpp"

#include <algorithm>

#include "ui/models/text.hpp"

namespace lbpw::ui {

void SampleListModel::show(std::shared_ptr<const Dataset> dataset, std::vector<int> samples) {
  beginResetModel();
  dataset_ = std::move(dataset);
  samples_ = std::move(samples);
  endResetModel();
}

QModelIndex SampleListModel::indexOf(int sample) const {
  const auto found = std::lower_bound(samples_.begin(), samples_.end(), sample);
  return found != samples_.end() && *found == sample ? index(int(found - samples_.begin())) : QModelIndex();
}

QVariant SampleListModel::data(const QModelIndex& index, int role) const {
  const Sample& sample = dataset_->samples.at(sampleAt(index));
  switch (role) {
    case Qt::DisplayRole:
      return shown(sample.path.filename());
    case Qt::DecorationRole:
      return thumbnails_(sample.source());
    case Qt::ToolTipRole:
      return plainTip(qt(dataset_->classes.at(sample.label)) + '\n' + shown(sample.path));
    default:
      return {};
  }
}

}  // namespace lbpw::ui
