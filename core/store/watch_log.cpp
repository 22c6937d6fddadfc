#include "core/store/watch_log.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

/// The letter keeps a spreadsheet from taking a stamp for a number.
constexpr std::string_view kStampStart = ",s";

[[noreturn]] void refuseLog(const std::filesystem::path& file) {
  throw Error(fmt::format("Cannot write {}: {}.", file.string(),
                          errno == EWOULDBLOCK ? "another watcher is writing it" : std::strerror(errno)));
}

}  // namespace

WatchLog::WatchLog(std::filesystem::path file, const std::string& headings, RunFiles run) : file_(std::move(file)) {
  const std::string header = headings + ",stamp";
  std::error_code absent;
  std::ifstream earlier(is_regular_file(file_, absent) ? file_ : "");
  std::string line;
  // A spreadsheet may have saved it again, with a byte-order mark and other line ends.
  const bool goesOn = std::getline(earlier, line) && line.find(header) <= 3;
  if (!goesOn) run.writes(file_);
  if (!held_.emplace(file_, OpenFile::Mode::Append).isOpen() ||
      (!held_->lock(OpenFile::Lock::TryExclusive) && errno == EWOULDBLOCK))
    refuseLog(file_);
  stream_.open(file_, std::ios::app | std::ios::binary);
  if (!goesOn) {
    resize_file(file_, 0, absent);
    append(header);
    return;
  }
  do {
    const std::size_t start = line.rfind(kStampStart);
    if (start != std::string::npos && line.size() >= start + kStampStart.size() + 16)
      stamps_.insert(std::strtoull(&line[start + kStampStart.size()], nullptr, 16));
    if (earlier.eof()) append("");  // A full disk cut the last row short; its file is answered again.
  } while (std::getline(earlier, line));
}

void WatchLog::add(const std::string& cells, std::uint64_t stamp) {
  append(fmt::format("{}{}{:016x}", cells, kStampStart, stamp));
  stamps_.insert(stamp);
}

void WatchLog::append(const std::string& line) {
  if (!(stream_ << line + '\n' << std::flush)) refuseLog(file_);
}

}  // namespace lbpw
