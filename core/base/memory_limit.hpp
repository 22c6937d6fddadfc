#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace lbpw {

/// The bytes that `ulimit -v` or `ulimit -d` allows this process, if either is set.
inline std::optional<std::uint64_t> memoryLimit() {
  rlimit space{}, data{};
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t least = std::min(space.rlim_cur, data.rlim_cur);
  return least == RLIM_INFINITY ? std::nullopt : std::optional(least);
}

}  // namespace lbpw
