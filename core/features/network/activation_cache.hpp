#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <opencv2/core.hpp>
#include <string>

namespace lbpw {

/// What networks made of images, kept in memory and in a folder, each within a bound. What was used longest ago gives
/// way. It changes no result: an entry that is damaged is made again, and a folder that cannot be written is done
/// without. Any threads and processes may share it.
class ActivationCache {
 public:
  ActivationCache(std::filesystem::path folder, std::uintmax_t mostOnDisk, std::size_t mostInMemory)
      : folder_(std::move(folder)), mostOnDisk_(mostOnDisk), mostInMemory_(mostInMemory) {}

  /// The one among the user's caches, of as many MiB as LBPW_NETWORK_CACHE says.
  static ActivationCache& ofUser();

  /// What `make` gives, or gave before for the same `purpose` and `input`. Nobody may change it.
  cv::Mat remembered(const std::string& purpose, const cv::Mat& input, const std::function<cv::Mat()>& make);

 private:
  struct Entry {
    std::string key;
    std::mutex making;
    cv::Mat values;
    std::size_t counted = 0;  ///< Its share of `inMemory_`.
  };
  using Entries = std::list<std::shared_ptr<Entry>>;

  std::shared_ptr<Entry> entryFor(const std::string& key);
  void count(Entry& entry);
  cv::Mat read(const std::string& key) const;
  void write(const std::string& key, const cv::Mat& values);
  void trimFolder() const;

  std::filesystem::path folder_;
  std::uintmax_t mostOnDisk_;
  std::size_t mostInMemory_;
  std::mutex mutex_;
  Entries entries_;  ///< The last used first.
  std::map<std::string, Entries::iterator> places_;
  std::size_t inMemory_ = 0;
  std::uintmax_t roomOnDisk_ = 0;  ///< What may be written before the folder is trimmed again.
};

}  // namespace lbpw
