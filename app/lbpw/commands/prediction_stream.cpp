#include "app/lbpw/commands/prediction_stream.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "app/lbpw/output/console.hpp"
#include "core/codecs/names.hpp"
#include "core/tasks/classify/model_report.hpp"

namespace lbpw::cli {
namespace {

/// Standard input line by line. Unlike a blocking read, its waiting can be stopped.
class InputLines {
 public:
  std::optional<std::string> next(const Job& job) {
    while (!ended_ && pending_.find('\n') == std::string::npos) readMore(job);
    if (pending_.empty()) return std::nullopt;
    const std::size_t end = std::min(pending_.find('\n'), pending_.size());
    std::string line = pending_.substr(0, end);
    pending_.erase(0, end + 1);
    if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
    if (line.ends_with('\r')) line.pop_back();
    return line;
  }

 private:
  void readMore(const Job& job) {
    job.throwIfCancelled();
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, 100) <= 0) return;
    std::array<char, PATH_MAX> bytes{};
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN)
      throw Error(fmt::format("Cannot read standard input: {}.", std::strerror(errno)));
    ended_ = count == 0;
    pending_.append(bytes.data(), std::max<ssize_t>(count, 0));
    if (pending_.find('\0') != std::string::npos || pending_.size() > 2 * bytes.size())
      throw Error("Standard input must hold one path on each line, as UTF-8 text.");
  }

  std::string pending_;
  bool ended_ = false;
};

/// The line as it is if that names something; else without the spaces and quotes that copying a path leaves round it.
std::string pathOnLine(const std::string& line) {
  std::error_code ignored;
  if (std::filesystem::exists(line, ignored)) return line;
  const std::size_t first = line.find_first_not_of(" \t\"'");
  return first == std::string::npos ? "" : line.substr(first, line.find_last_not_of(" \t\"'") + 1 - first);
}

/// Prints each answer as a line of JSON.
FolderWatch::Sink linePrinter(const AnyModel& model, const PredictionStyle& style) {
  const auto* classifier = std::get_if<Model>(&model);
  if (classifier && !driftOf(*classifier, {})) warn(kCannotTellFamiliarity);
  return [&](const Predictions& found, const std::optional<Drift>& drift) {
    Json entry = found.predictions.empty() ? Json{{"path", found.skipped.front().path.string()}}
                                           : predictionJson(model, found.predictions.front(), style);
    if (!found.skipped.empty()) entry["error"] = found.skipped.front().reason;
    if (!found.predictions.empty()) entry["drift"] = drift ? Json(drift->changes) : Json();
    if (!found.warnings.empty()) entry["warnings"] = found.warnings;
    printResult(entry.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
  };
}

}  // namespace

bool areAllGood(const Predictions& found) {
  return found.skipped.empty() &&
         std::ranges::all_of(found.predictions, [](const Prediction& one) { return one.verdict() == Verdict::Good; });
}

bool answerStandardInput(const AnyModel& model, const PredictionStyle& style, const PixelRequest& request,
                         const StackOptions& stack, Run& run) {
  const FolderWatch::Sink print = linePrinter(model, style);
  PredictionStream stream(model, request, run.files, stack);
  std::optional<bool> allGood;
  InputLines lines;
  while (const std::optional<std::string> line = lines.next(run.job)) {
    const std::string path = pathOnLine(*line);
    if (path.empty()) continue;
    const Predictions found = stream.answer(path, run.job);
    print(found, stream.driftAfter(found));
    allGood = allGood.value_or(true) && areAllGood(found);
  }
  return allGood.value_or(false);
}

void answerFolder(const AnyModel& model, const PredictionStyle& style, const PixelRequest& request,
                  const WatchSettings& settings, Run& run) {
  FolderWatch watch(model, settings, request, run.files);
  printMessage(fmt::format("watching {}. The log {} has {} so far; no file in it is answered again.",
                           settings.folder.string(), watch.log().file().string(), countOf(watch.log().size(), "row")));
  watch.run(linePrinter(model, style), run.job);
}

}  // namespace lbpw::cli
