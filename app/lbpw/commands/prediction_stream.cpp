#include "app/lbpw/commands/prediction_stream.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "app/lbpw/output/console.hpp"
#include "core/analysis/drift.hpp"
#include "core/tasks/classify/model_report.hpp"

namespace lbpw::cli {
namespace {

/// Drift is judged on so many of the latest samples.
constexpr std::size_t kRecentSamples = 50;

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

}  // namespace

void answerStandardInput(const AnyModel& model, const PredictionStyle& style, const PixelRequest& request, Run& run) {
  const auto* classifier = std::get_if<Model>(&model);
  if (classifier && !driftOf(*classifier, {})) warn(kCannotTellFamiliarity);
  std::map<std::filesystem::path, std::string> sourceOfMap;
  const auto predict = [&](const std::string& path) -> Predictions {
    const Dataset file{.samples = {{path}}};
    std::vector<std::filesystem::path> map;
    try {
      RunFiles files = run.files;
      map = planMaps(model, file, request, files);
    } catch (const Error& clash) {
      return {.skipped = {{path, clash.what()}}};
    }
    if (!map.empty() && sourceOfMap.emplace(map.front(), path).first->second != path)
      return {.skipped = {{path, "Its map would overwrite that of " + sourceOfMap[map.front()] + "."}}};
    return predictAll(model, file, run.job.quiet(), request);
  };

  std::vector<Prediction> recent;
  InputLines lines;
  while (const std::optional<std::string> line = lines.next(run.job)) {
    const std::string path = pathOnLine(*line);
    if (path.empty()) continue;
    Predictions found = predict(path);
    if (found.predictions.empty() && std::holds_alternative<Inspector>(model))
      found.predictions = {{.path = path, .label = int(Verdict::Invalid), .reason = found.skipped.front().reason}};
    Json entry =
        found.predictions.empty() ? Json{{"path", path}} : predictionJson(model, found.predictions.front(), style);
    if (!found.skipped.empty()) entry["error"] = found.skipped.front().reason;
    if (classifier && !found.predictions.empty()) {
      if (recent.size() == kRecentSamples) recent.erase(recent.begin());
      recent.push_back(found.predictions.front());
      const std::optional<Drift> drift = driftOf(*classifier, recent);
      entry["drift"] = drift ? Json(drift->changes) : Json();
    }
    if (!found.warnings.empty()) entry["warnings"] = found.warnings;
    printResult(entry.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
  }
}

}  // namespace lbpw::cli
