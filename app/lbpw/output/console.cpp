#include "app/lbpw/output/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "core/base/error.hpp"

namespace lbpw::cli {
namespace {

constexpr const char* kClearLine = "\r\033[K";

bool drawsProgress() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void clearProgress() {
  if (drawsProgress()) std::fputs(kClearLine, stderr);
}

int terminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Job::Sink progressBar() {
  if (!drawsProgress()) return nullptr;
  using Clock = std::chrono::steady_clock;
  return [start = Clock::now()](const Progress& progress) {
    constexpr int kBarWidth = 24;
    const int filled = std::clamp(int(progress.fraction * kBarWidth), 0, kBarWidth);
    const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start).count();
    const std::string line = fmt::format("[{:<{}}] {:3.0f}%  {}:{:02}  {}", std::string(filled, '#'), kBarWidth,
                                         100 * progress.fraction, elapsed / 60, elapsed % 60, progress.stage);
    // A line that wrapped could not be drawn over.
    std::fputs(fmt::format("{}{:.{}}", kClearLine, printable(line), terminalColumns() - 1).c_str(), stderr);
  };
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7f; }, '?');
  return shown;
}

void printResult(std::string_view text) {
  clearProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("Cannot write to standard output: {}.", std::strerror(errno)));
  }
}

void printMessage(std::string_view sentence) {
  clearProgress();
  std::fputs(("lbpw: " + printable(sentence) + "\n").c_str(), stderr);
}

void warn(std::string_view sentence) { printMessage(fmt::format("warning: {}", sentence)); }

}  // namespace lbpw::cli
