#pragma once

#include <QListView>

#include "ui/controllers/thumbnail_cache.hpp"
#include "ui/models/sample_list_model.hpp"

namespace lbpw::ui {

/// Thumbnails of any number of samples. Only those in sight are decoded.
class Gallery : public QListView {
  Q_OBJECT

 public:
  Gallery(const char* name, ThumbnailCache& thumbnails);

  SampleListModel& samples() { return samples_; }

 signals:
  void sampleChosen(int sample);

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
  void updateGeometries() override;

 private:
  SampleListModel samples_;
};

}  // namespace lbpw::ui
