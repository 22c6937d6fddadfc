#include "core/features/network/activation_cache.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"

namespace lbpw {
namespace {

constexpr std::string_view kActivationsExtension = ".activations";
/// The folder is trimmed to leave this share of its bound free, so that it is seldom listed.
constexpr int kCacheSlack = 8;

struct ActivationsHeader {
  std::uint64_t checksum = 0;  ///< Of all that follows it, and of the key.
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::int64_t depth = 0;
};

std::uint64_t activationsChecksum(std::string_view file, const std::string& key) {
  file.remove_prefix(sizeof(ActivationsHeader::checksum));
  return XXH3_64bits_withSeed(file.data(), file.size(), XXH3_64bits(key.data(), key.size()));
}

std::size_t activationBytes(const cv::Mat& values) { return values.total() * values.elemSize(); }

}  // namespace

ActivationCache& ActivationCache::ofUser() {
  static ActivationCache cache = [] {
    const char* stated = std::getenv("LBPW_NETWORK_CACHE");
    const auto mebibytes = numberIn<std::uint32_t>(stated == nullptr || *stated == 0 ? "2048" : stated);
    if (!mebibytes) throw Error("LBPW_NETWORK_CACHE must be a whole number of MiB, not \"{}\".", stated);
    return ActivationCache(userCacheFolder() / "networks", std::uintmax_t{*mebibytes} << 20, std::size_t{256} << 20);
  }();
  return cache;
}

cv::Mat ActivationCache::remembered(const std::string& purpose, const cv::Mat& input,
                                    const std::function<cv::Mat()>& make) {
  CV_Assert(input.empty() || input.isContinuous());
  const XXH128_hash_t hash =
      XXH3_128bits_withSeed(input.data, activationBytes(input), XXH3_64bits(purpose.data(), purpose.size()));
  const std::shared_ptr<Entry> entry = entryFor(fmt::format("{:016x}{:016x}", hash.high64, hash.low64));
  const std::lock_guard lock(entry->making);
  if (!entry->values.empty()) return entry->values;
  entry->values = read(entry->key);
  if (entry->values.empty()) {
    entry->values = make();
    write(entry->key, entry->values);
  }
  count(*entry);
  return entry->values;
}

std::shared_ptr<ActivationCache::Entry> ActivationCache::entryFor(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto [place, isNew] = places_.try_emplace(key);
  if (isNew) {
    place->second = entries_.insert(entries_.begin(), std::make_shared<Entry>());
    entries_.front()->key = key;
  }
  entries_.splice(entries_.begin(), entries_, place->second);
  return entries_.front();
}

void ActivationCache::count(Entry& entry) {
  const std::lock_guard lock(mutex_);
  const auto place = places_.find(entry.key);
  if (place == places_.end() || place->second->get() != &entry) return;
  entry.counted = activationBytes(entry.values) + sizeof(Entry);
  for (inMemory_ += entry.counted; inMemory_ > mostInMemory_; entries_.pop_back()) {
    inMemory_ -= entries_.back()->counted;
    places_.erase(entries_.back()->key);
  }
}

cv::Mat ActivationCache::read(const std::string& key) const try {
  if (mostOnDisk_ == 0) return {};
  const std::filesystem::path file = (folder_ / key).concat(kActivationsExtension);
  std::string bytes = readFileBytes(file, 0, mostOnDisk_);
  ActivationsHeader header;
  if (bytes.size() <= sizeof header) return {};
  std::memcpy(&header, bytes.data(), sizeof header);
  const int depth = CV_MAT_DEPTH(int(header.depth));
  if (header.checksum != activationsChecksum(bytes, key) || header.rows <= 0 || header.columns <= 0 ||
      double(header.rows) * header.columns * CV_ELEM_SIZE1(depth) != double(bytes.size() - sizeof header))
    return {};
  std::error_code readOnly;
  last_write_time(file, std::filesystem::file_time_type::clock::now(), readOnly);
  return cv::Mat(header.rows, header.columns, depth, bytes.data() + sizeof header).clone();
} catch (const Error&) {
  return {};
}

void ActivationCache::write(const std::string& key, const cv::Mat& values) try {
  CV_Assert(values.isContinuous() && values.channels() == 1);
  ActivationsHeader header{0, values.rows, values.cols, values.depth()};
  const std::size_t size = sizeof header + activationBytes(values);
  if (size > mostOnDisk_ / kCacheSlack) return;
  std::string bytes(size, '\0');
  std::memcpy(bytes.data(), &header, sizeof header);
  std::memcpy(bytes.data() + sizeof header, values.data, activationBytes(values));
  header.checksum = activationsChecksum(bytes, key);
  std::memcpy(bytes.data(), &header, sizeof header);
  {
    const std::lock_guard lock(mutex_);
    if (size > roomOnDisk_) {
      trimFolder();
      roomOnDisk_ = mostOnDisk_ / kCacheSlack;
    }
    roomOnDisk_ -= size;
  }
  std::error_code unwritable;
  if (create_directories(folder_, unwritable)) permissions(folder_, std::filesystem::perms::owner_all, unwritable);
  writeAtomically((folder_ / key).concat(kActivationsExtension), bytes);
} catch (const Error&) {
  return;
}

void ActivationCache::trimFolder() const {
  namespace fs = std::filesystem;
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::error_code failure;
  for (fs::directory_iterator at(folder_, failure), end; !failure && at != end; at.increment(failure)) {
    std::error_code gone;
    const std::uintmax_t size = at->file_size(gone);
    if (!gone && at->path().extension() == kActivationsExtension)
      files.emplace_back(at->last_write_time(gone), size, at->path());
  }
  std::ranges::sort(files, std::greater());
  std::uintmax_t newer = mostOnDisk_ / kCacheSlack;
  for (const auto& [used, size, file] : files) {
    newer += size;
    if (newer > mostOnDisk_) fs::remove(file, failure);
  }
}

}  // namespace lbpw
