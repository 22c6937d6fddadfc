#include "core/image/section_store.hpp"

#include <mutex>

#include "core/base/scratch_file.hpp"

namespace lbpw {
namespace {

constexpr std::size_t kMostHeldSectionBytes = std::size_t{64} << 20;
constexpr std::size_t kTurnedBlockBytes = std::size_t{256} << 20;

/// Cuts sections across the columns (axis 0) or the rows (axis 1) of others. Their rows are the earlier sections.
class CrossSections {
 public:
  CrossSections(SectionAt sectionAt, const cv::Vec3i& size, int axis)
      : sectionAt_(std::move(sectionAt)), size_(size), axis_(axis) {}

  cv::Mat operator()(int index) {
    if (index < first_ || index >= first_ + std::ssize(block_)) gatherAround(index);
    return block_[index - first_];
  }

 private:
  void gatherAround(int index) {
    const int time = index / size_[axis_];
    block_.clear();
    std::vector<cv::Mat> block;
    cv::Range places;
    for (int depth = 0; depth < size_[2]; ++depth) {
      const cv::Mat earlier = sectionAt_(time * size_[2] + depth);
      if (depth == 0) {
        const std::size_t bytes = earlier.elemSize() * size_[1 - axis_] * size_[2];
        const int most = int(std::max<std::size_t>(1, kTurnedBlockBytes / bytes));
        places.start = index % size_[axis_] / most * most;
        places.end = std::min(places.start + most, size_[axis_]);
        while (std::ssize(block) < places.size()) block.emplace_back(size_[2], size_[1 - axis_], earlier.type());
      }
      const cv::Mat lines = axis_ == 0 ? cv::Mat(earlier.colRange(places).t()) : earlier.rowRange(places);
      for (int line = 0; line < lines.rows; ++line) lines.row(line).copyTo(block[line].row(depth));
    }
    first_ = time * size_[axis_] + places.start;
    block_ = std::move(block);
  }

  SectionAt sectionAt_;
  cv::Vec3i size_;
  int axis_;
  int first_ = 0;
  std::vector<cv::Mat> block_;
};

}  // namespace

struct SectionStore::Contents {
  std::mutex mutex;
  std::vector<cv::Mat> held;
  std::vector<bool> present;
  std::unique_ptr<ScratchFile> file;
};

SectionStore::SectionStore(cv::Size size, int type, int count, double blank)
    : contents_(std::make_shared<Contents>()), size_(size), type_(type), count_(count), blank_(blank) {
  contents_->present.resize(count);
  if (count > 1 && std::size_t(size.area()) * CV_ELEM_SIZE(type) * count > kMostHeldSectionBytes)
    contents_->file = std::make_unique<ScratchFile>();
  else
    contents_->held.resize(count);
}

SectionStore::SectionStore(std::vector<cv::Mat> sections)
    : contents_(std::make_shared<Contents>()),
      size_(sections.at(0).size()),
      type_(sections[0].type()),
      count_(int(sections.size())) {
  contents_->present.assign(count_, true);
  contents_->held = std::move(sections);
}

void SectionStore::put(int index, const cv::Mat& section) const {
  CV_Assert(index >= 0 && index < count_ && section.size() == size_ && section.type() == type_);
  const cv::Mat own = contents_->file && section.isContinuous() ? section : section.clone();
  const std::size_t bytes = own.total() * own.elemSize();
  if (contents_->file) contents_->file->write(index * bytes, {own.data, bytes});
  const std::scoped_lock lock(contents_->mutex);
  if (!contents_->file) contents_->held[index] = own;
  contents_->present[index] = true;
}

bool SectionStore::has(int index) const {
  CV_Assert(index >= 0 && index < count_);
  const std::scoped_lock lock(contents_->mutex);
  return contents_->present[index];
}

cv::Mat SectionStore::at(int index, cv::Range rows) const {
  if (rows == cv::Range::all()) rows = {0, size_.height};
  CV_Assert(rows.start >= 0 && rows.start < rows.end && rows.end <= size_.height);
  const bool present = has(index);
  if (present && !contents_->file) {
    const std::scoped_lock lock(contents_->mutex);
    return contents_->held[index].rowRange(rows);
  }
  cv::Mat section(rows.size(), size_.width, type_);
  const std::size_t rowBytes = section.elemSize() * size_.width;
  if (present)
    contents_->file->read((std::size_t(index) * size_.height + rows.start) * rowBytes,
                          {section.data, rows.size() * rowBytes});
  else
    section.reshape(1).setTo(blank_);
  return section;
}

SectionAt turnedSections(SectionAt sectionAt, const cv::Vec3i& size, const AxisTurn& turn) {
  if (turn == AxisTurn{}) return sectionAt;
  const int across = turn.from[2];
  if (across != 2) sectionAt = CrossSections(std::move(sectionAt), size, across);
  const bool transposed = turn.from[0] != (across == 0 ? 1 : 0);
  return [sectionAt = std::move(sectionAt), count = size[across], transposed, turn](int index) {
    const int depth = index % count;
    cv::Mat section = sectionAt(index - depth + (turn.mirrored[2] ? count - 1 - depth : depth));
    if (transposed) section = cv::Mat(section.t());
    if (!turn.mirrored[0] && !turn.mirrored[1]) return section;
    cv::Mat mirrored;
    cv::flip(section, mirrored, turn.mirrored[0] ? (turn.mirrored[1] ? -1 : 1) : 0);
    return mirrored;
  };
}

}  // namespace lbpw
