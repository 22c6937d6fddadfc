#include "core/base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <opencv2/core/utility.hpp>
#include <optional>

#include "core/base/handover.hpp"
#include "core/base/system.hpp"

namespace lbpw {

void limitThreads(int threads) {
  useFastestBlas();
  static const SerialBlas forGood;
  cv::setNumThreads(0);
  memoryLimit() ? shareOneHeap() : keepFreedMemory();  // With its own heap, each thread sets 64 MiB of a limit aside.
  static std::optional<tbb::global_control> limit;
  limit.reset();
  if (threads > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

void parallelFor(std::size_t count, const Job& job, const std::function<void(std::size_t)>& body) {
  const SerialBlas serial;
  job.report(0);
  std::atomic<std::size_t> done = 0;
  // Isolated, so that a failure elsewhere cannot end this loop early without an exception, and so that a waiting
  // thread never picks up outer work while it holds a lock or a per-thread buffer.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  // The iterations come after the caller's work and before its return, and in no order among themselves.
  handOver(&context);
  const std::unique_ptr<const void, void (*)(const void*)> joined(&done, takeOver);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        std::size_t{0}, count,
        [&](std::size_t index) {
          takeOver(&context);
          const std::unique_ptr<const void, void (*)(const void*)> ended(&done, handOver);
          if (context.is_group_execution_cancelled()) return;
          job.throwIfCancelled();
          body(index);
          job.report(double(done.fetch_add(1, std::memory_order_relaxed) + 1) / double(count));
        },
        context);
  });
}

}  // namespace lbpw
