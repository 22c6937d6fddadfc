#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <new>
#include <stdexcept>

namespace lbpw {

/// A failure whose message is a sentence for the user, naming the file or setting and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  template <class First, class... Rest>
  Error(fmt::format_string<First, Rest...> sentence, First&& first, Rest&&... rest)
      : runtime_error(fmt::format(sentence, std::forward<First>(first), std::forward<Rest>(rest)...)) {}
};

/// What `call` gives. An Error from it is thrown again with `prefix` before its sentence.
auto prefixingErrors(std::string_view prefix, const auto& call) try { return call(); } catch (const Error& cause) {
  throw Error("{}{}", prefix, cause.what());
}

/// No Error, so that nothing takes it for the fault of a file and carries on without that file.
class OutOfMemory : public std::bad_alloc {
 public:
  const char* what() const noexcept override { return "Out of memory. Lower the pixel budget, or use fewer threads."; }
};

/// Thrown out of a long call once its job is asked to stop.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "Cancelled."; }
};

}  // namespace lbpw
