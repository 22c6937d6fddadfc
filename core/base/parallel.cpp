#include "core/base/parallel.hpp"

#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <optional>
#include <string_view>

extern "C" int openblas_get_num_threads();
extern "C" void openblas_set_num_threads(int threads);
extern "C" const char* openblas_get_corename();
extern "C" [[gnu::weak]] void gotoblas_dynamic_init();
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit();

namespace lbpw {
namespace {

std::mutex blasMutex;
int blasHolders = 0;
int hostBlasThreads = 1;

}  // namespace

SerialBlas::SerialBlas() {
  const std::scoped_lock lock(blasMutex);
  if (blasHolders++ == 0 && (hostBlasThreads = openblas_get_num_threads()) > 1) openblas_set_num_threads(1);
}

SerialBlas::~SerialBlas() {
  const std::scoped_lock lock(blasMutex);
  if (--blasHolders == 0 && hostBlasThreads > 1) openblas_set_num_threads(hostBlasThreads);
}

void useFastestBlas() {
  const std::int64_t targets = hwy::SupportedTargets();
  if (gotoblas_dynamic_init == nullptr || openblas_get_corename() != std::string_view("Prescott") ||
      (targets & HWY_AVX2) == 0 || std::getenv("OPENBLAS_CORETYPE") != nullptr)
    return;
  setenv("OPENBLAS_CORETYPE", (targets & HWY_AVX3) != 0 ? "SkylakeX" : "Haswell", 0);
  gotoblas_dynamic_quit();
  gotoblas_dynamic_init();
  unsetenv("OPENBLAS_CORETYPE");
}

void limitThreads(int threads) {
  useFastestBlas();
  static const SerialBlas forGood;
  cv::setNumThreads(0);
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
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        std::size_t{0}, count,
        [&](std::size_t index) {
          if (context.is_group_execution_cancelled()) return;
          job.throwIfCancelled();
          body(index);
          job.report(double(++done) / double(count));
        },
        context);
  });
}

}  // namespace lbpw
