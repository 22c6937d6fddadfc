#include "ui/controllers/clip_player.hpp"

#include <QScopedValueRollback>

#include "core/codecs/decode.hpp"

namespace lbpw::ui {

ClipPlayer::ClipPlayer(Workspace& workspace, JobQueue& jobs) : workspace_(workspace), decoding_(jobs, Lane::Instant) {
  constexpr int kFramesASecond = 25;
  clock_.setInterval(1000 / kFramesASecond);
  connect(&clock_, &QTimer::timeout, this, &ClipPlayer::advance);
  connect(&decoding_, &JobSlot::failed, this, &ClipPlayer::stop);
  connect(&workspace_.cursor, &Part::changed, this, [this] {
    if (!advancing_) stop();
  });
}

void ClipPlayer::play() {
  if (!workspace_.corpus()) return;
  next_ = (workspace_.cursor().frame + 1) % workspace_.corpus()->shape(workspace_.cursor().sample).frames;
  clock_.start();
  emit changed();
}

void ClipPlayer::stop() {
  if (!playing()) return;
  clock_.stop();
  decoding_.cancel();
  ahead_.clear();
  shown_.release();
  emit changed();
}

void ClipPlayer::advance() {
  constexpr int kStretch = 75;
  constexpr int kLongestSide = 400;
  const Corpus& corpus = *workspace_.corpus();
  const int frames = corpus.shape(workspace_.cursor().sample).frames;
  if (next_ == frames) return stop();
  if (const int first = next_ + int(ahead_.size()); first < frames && ahead_.size() < kStretch && !decoding_.busy()) {
    // A short first stretch, so that playing starts at once.
    const int count = shown_.empty() ? kStretch / 5 : kStretch;
    const auto decode = [=, source = corpus.dataset().samples[workspace_.cursor().sample].source()](const Job& job) {
      return previewFrames(source, first, count, kLongestSide, {}, job);
    };
    decoding_.run(tr("Preview"), decode, [this](const std::vector<cv::Mat>& stretch) {
      ahead_.insert(ahead_.end(), stretch.begin(), stretch.end());
    });
  }
  if (ahead_.empty()) return;
  shown_ = ahead_.front();
  ahead_.pop_front();
  const QScopedValueRollback own(advancing_, true);
  workspace_.cursor.set({workspace_.cursor().sample, next_++});
}

}  // namespace lbpw::ui
