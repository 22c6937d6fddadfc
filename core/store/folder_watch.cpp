#include "core/store/folder_watch.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <thread>

#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/store/prediction_file.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

WatchLog openWatchLog(const AnyModel& model, const WatchSettings& settings, const PixelRequest& request, RunFiles run) {
  std::error_code absent;
  if (!is_directory(settings.folder, absent))
    throw Error(fmt::format("Cannot watch {}: it is no folder.", settings.folder.string()));
  for (const fs::path& maps : {request.maps, request.probabilities}) {
    if (!maps.empty() && *relative(absolute(maps), settings.folder, absent).begin() != "..")
      throw Error(
          fmt::format("The maps would lie in the watched folder {}. Choose another.", settings.folder.string()));
  }
  const std::string headings = predictionHeadings(model, {}, settings.review);
  if (!settings.log.empty()) return {settings.log, headings, run.reads(settings.folder)};
  if (writeRefusal(settings.folder)) {
    throw Error(fmt::format("{} is read-only, so the log of what was answered needs another place (--output).",
                            settings.folder.string()));
  }
  const std::uint32_t kind = XXH32(headings.data(), headings.size(), 0);
  return {settings.folder / fmt::format(".lbpw-watch-{:08x}.csv", kind), headings, run};
}

}  // namespace

FolderWatch::FolderWatch(const AnyModel& model, WatchSettings settings, const PixelRequest& request,
                         const RunFiles& run)
    : settings_(std::move(settings)),
      stream_(model, request, run, settings_.stack),
      log_(openWatchLog(model, settings_, request, run)) {}

std::uint64_t FolderWatch::stampOf(const fs::path& file) const {
  std::error_code gone;
  const std::string facts = fmt::format("{} {} {}", file.lexically_relative(settings_.folder).string(),
                                        file_size(file, gone), last_write_time(file, gone).time_since_epoch().count());
  return XXH3_64bits(facts.data(), facts.size());
}

std::chrono::nanoseconds FolderWatch::look(const Sink& sink, const Job& job) {
  const Clock::time_point start = Clock::now();
  std::unordered_map<std::uint64_t, Waiting> waiting;
  std::vector<std::tuple<fs::file_time_type, fs::path, std::uint64_t>> steady;
  for (const fs::path& found : findFiles(settings_.folder, false, job.quiet()).samples) {
    const std::uint64_t stamp = stampOf(found);
    if (log_.has(stamp)) continue;
    const auto seen = waiting_.find(stamp);
    waiting[stamp] = seen == waiting_.end() ? Waiting{start} : seen->second;
    if (std::error_code gone; seen != waiting_.end()) steady.emplace_back(last_write_time(found, gone), found, stamp);
  }
  waiting_ = std::move(waiting);
  std::ranges::stable_sort(steady, {}, [](const auto& one) { return std::get<0>(one); });
  const Clock::duration listing = Clock::now() - start;
  for (const auto& [written, file, stamp] : steady) offer(file, stamp, sink, job);
  return listing;
}

void FolderWatch::offer(const fs::path& file, std::uint64_t stamp, const Sink& sink, const Job& job) {
  job.throwIfCancelled();
  Waiting& waiting = waiting_.at(stamp);
  const bool overdue = Clock::now() - waiting.since >= settings_.patience;
  // A file that was given its full size at once can decode before it is filled.
  if ((waiting.tried && !overdue) || isOpenForWriting(file) || isOurMap(file)) return;
  waiting.tried = true;
  const Predictions found = stream_.answer(file, job, file.lexically_relative(settings_.folder).parent_path());
  if (stampOf(file) != stamp || (!found.skipped.empty() && !overdue)) return;
  // In this order, a kill between the two loses no answer.
  sink(found, stream_.driftAfter(found));
  log_.add(predictionRows(stream_.model(), found, settings_.review).at(0), stamp);
}

void FolderWatch::run(const Sink& sink, const Job& job) {
  constexpr std::chrono::milliseconds kPause(50);
  while (true) {
    // However full the folder, listing it takes at most a quarter of the time.
    const Clock::duration rest = 3 * look(sink, job);
    const Clock::time_point next = Clock::now() + rest;
    do {
      job.throwIfCancelled();
      std::this_thread::sleep_for(kPause);
    } while (Clock::now() < next);
  }
}

}  // namespace lbpw
