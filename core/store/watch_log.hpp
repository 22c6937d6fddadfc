#pragma once

#include <fstream>
#include <unordered_set>

#include "core/base/system.hpp"
#include "core/dataset/run_files.hpp"

namespace lbpw {

/// A CSV file that grows by a row for each watched file. Its last column, `stamp`, tells which files have had their
/// answer, so a row and the memory of it are written in one step and cannot disagree after a kill.
class WatchLog {
 public:
  /// Goes on with an earlier log of these columns. Any other file at that place is a matter for `run`.
  WatchLog(std::filesystem::path file, const std::string& headings, RunFiles run);

  const std::filesystem::path& file() const { return file_; }
  std::size_t size() const { return stamps_.size(); }
  bool has(std::uint64_t stamp) const { return stamps_.contains(stamp); }
  void add(const std::string& cells, std::uint64_t stamp);

 private:
  void append(const std::string& line);

  std::filesystem::path file_;
  std::optional<OpenFile> held_;
  std::ofstream stream_;
  std::unordered_set<std::uint64_t> stamps_;
};

}  // namespace lbpw
