#pragma once

#include <sys/resource.h>
#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>

namespace lbpw {

/// A sentence for the user about any exception, by default the one being handled. An Error is one already. What a
/// library throws loses its codes, source lines and stack trace.
std::string describeFailure(const std::exception_ptr& failure = std::current_exception());

/// Whether that exception says that memory ran out, in whichever library's words.
bool isOutOfMemory(const std::exception_ptr& failure = std::current_exception());

/// The bytes that `ulimit -v` or `ulimit -d` allows this process, if either is set.
inline std::optional<std::uint64_t> memoryLimit() {
  rlimit space{}, data{};
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t least = std::min(space.rlim_cur, data.rlim_cur);
  return least == RLIM_INFINITY ? std::nullopt : std::optional(least);
}

}  // namespace lbpw
