#pragma once

#include <algorithm>

#include "core/base/parallel.hpp"

namespace lbpw {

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

}  // namespace lbpw
