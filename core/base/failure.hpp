#pragma once

#include <exception>
#include <string>

namespace lbpw {

/// A sentence for the user about any exception, by default the one being handled. An Error is one already. What a
/// library throws loses its codes, source lines and stack trace.
std::string describeFailure(const std::exception_ptr& failure = std::current_exception());

/// Whether that exception says that memory ran out, in whichever library's words.
bool isOutOfMemory(const std::exception_ptr& failure = std::current_exception());

}  // namespace lbpw
