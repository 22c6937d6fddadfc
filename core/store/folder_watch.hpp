#pragma once

#include <chrono>

#include "core/analysis/prediction_stream.hpp"
#include "core/store/watch_log.hpp"

namespace lbpw {

struct WatchSettings {
  std::filesystem::path folder;
  std::filesystem::path log;  ///< If empty, a hidden file in `folder`.
  std::optional<ReviewRule> review;
  /// A file that cannot be read may still be on its way. It is given up once it has not changed for so long.
  std::chrono::milliseconds patience{5000};
  StackOptions stack;
};

/// Answers each file at any depth in a folder once it is whole, and again if it is replaced. It looks, where it could
/// be notified, because notifications do not cross a network share.
class FolderWatch {
 public:
  using Sink = std::function<void(const Predictions&, const std::optional<Drift>&)>;

  FolderWatch(const AnyModel& model, WatchSettings settings, const PixelRequest& request = {},
              const RunFiles& run = RunFiles());

  const WatchLog& log() const { return log_; }
  /// Answers the files that are as they were at the last look, oldest first. Returns how long the listing took.
  std::chrono::nanoseconds look(const Sink& sink, const Job& job = {});
  /// Looks until it is stopped.
  [[noreturn]] void run(const Sink& sink, const Job& job);

 private:
  using Clock = std::chrono::steady_clock;
  struct Waiting {
    Clock::time_point since;
    bool tried = false;
  };

  void offer(const std::filesystem::path& file, std::uint64_t stamp, const Sink& sink, const Job& job);
  std::uint64_t stampOf(const std::filesystem::path& file) const;

  WatchSettings settings_;
  PredictionStream stream_;
  WatchLog log_;
  std::unordered_map<std::uint64_t, Waiting> waiting_;
};

}  // namespace lbpw
