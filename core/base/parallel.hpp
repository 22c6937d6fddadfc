#pragma once

#include <algorithm>

#include "core/base/job.hpp"

namespace lbpw {

/// While one lives, OpenBLAS runs on the calling thread alone: its own threads would oversubscribe the pool and make
/// sums depend on their number. The host's setting comes back with the last.
class SerialBlas {
 public:
  SerialBlas();
  ~SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
};

/// OpenBLAS before 0.3.25 takes an Intel processor that it does not know for one of 2004, and is then several times
/// slower. This gives it the kernels that the processor can run. Call it before any thread uses BLAS.
void useFastestBlas();

/// For a program's `main`, never for a library: caps the worker pool for the rest of the process, 0 meaning one thread
/// per core, and leaves all threading to it, so that OpenBLAS and OpenCV run single-threaded.
/// It also tunes the allocator, and calls `useFastestBlas`.
void limitThreads(int threads);

/// A program that calls `limitThreads` may define this, so that OpenBLAS starts no threads before `main`. Each would
/// spin for a tenth of a second.
[[gnu::weak]] extern const bool kOwnsAllThreads;

/// Runs `body(0)` … `body(count - 1)` on the worker pool, reporting to `job` and checking it before each.
/// Loops may nest. An exception from `body` ends the loop and reaches the caller.
void parallelFor(std::size_t count, const Job& job, const std::function<void(std::size_t)>& body);

/// Calls `body(first, count, its share of the job)` for one batch of at most `most` items after another.
void forEachBatch(std::size_t items, std::size_t most, const Job& job, const auto& body) {
  for (std::size_t first = 0; first < items; first += most) {
    const std::size_t count = std::min(most, items - first);
    body(first, count, job.part(double(first) / double(items), double(first + count) / double(items)));
  }
}

/// Calls `body(first, count)` for such batches on the worker pool.
void parallelInBatches(std::size_t items, std::size_t most, const Job& job, const auto& body) {
  parallelFor((items + most - 1) / most, job,
              [&](std::size_t turn) { body(turn * most, std::min(most, items - turn * most)); });
}

/// The same where the work of a batch grows or falls with its place.
void parallelInTriangle(std::size_t rows, std::size_t most, const Job& job, const auto& body) {
  const std::size_t batches = (rows + most - 1) / most;
  parallelFor(batches, job, [&](std::size_t turn) {
    // Long and short ones alternate, so that any run of turns is an even share.
    const std::size_t first = most * (turn % 2 == 0 ? batches - 1 - turn / 2 : turn / 2);
    body(std::ptrdiff_t(first), std::ptrdiff_t(std::min(most, rows - first)));
  });
}

}  // namespace lbpw
