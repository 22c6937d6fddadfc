#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

namespace lbpw {

struct Progress {
  std::string stage;
  double fraction = 0;  ///< Of the whole job; it never falls.
};

/// What a long call reports to and is stopped by. The default one is silent and never stops.
class Job {
 public:
  /// Called from worker threads, one call at a time.
  using Sink = std::function<void(const Progress&)>;

  Job() = default;
  Job(std::stop_token stop, Sink sink);

  /// The stretch of this job between two of its fractions. An empty `stage` keeps the present name.
  Job part(double from, double to, std::string stage = {}) const;
  /// The `index`-th of `count` equal stretches.
  Job step(std::size_t index, std::size_t count, std::string stage = {}) const;
  /// Stops with this job but reports nothing: for work nested in a loop that reports.
  Job quiet() const;

  /// Also throws Cancelled if a stop was requested.
  void report(double fraction) const;
  void throwIfCancelled() const;

 private:
  struct Listener;
  std::stop_token stop_;
  std::shared_ptr<Listener> listener_;
  std::string stage_;
  double from_ = 0;
  double to_ = 1;
};

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace lbpw
