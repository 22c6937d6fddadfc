#pragma once

#include <string>
#include <string_view>

#include "core/base/job.hpp"

namespace lbpw::cli {

/// Draws on stderr; empty unless that is a terminal.
Job::Sink progressBar();

/// `text` with the control characters, by which a file name could drive a terminal, shown as "?". Line ends stay.
std::string printable(std::string_view text);

/// To stdout; throws if that cannot take it all.
void printResult(std::string_view text);
/// To stderr, after the program's name.
void printMessage(std::string_view sentence);
void warn(std::string_view sentence);

}  // namespace lbpw::cli
