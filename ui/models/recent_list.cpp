#include "ui/models/recent_list.hpp"

#include <QSettings>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/dataset/dataset_json.hpp"

namespace lbpw::ui {
namespace {

constexpr const char* kRecentKey = "opened";
constexpr std::size_t kMostRecent = 8;

}  // namespace

// As CBOR, since paths need not be valid UTF-8.
std::vector<Recent> recentlyOpened() {
  const QByteArray bytes = QSettings().value(kRecentKey).toByteArray();
  std::vector<Recent> sources;
  try {
    for (const nlohmann::json& entry : nlohmann::json::from_cbor(bytes.begin(), bytes.end())) {
      const std::string task = entry.at("task");
      sources.push_back(
          {entry.at("source").get<DataSource>(), task.empty() ? std::nullopt : std::optional(parseTask(task))});
    }
  } catch (const std::exception&) {
    return {};  // There is no list yet, or it is damaged.
  }
  return sources;
}

void rememberOpened(const Recent& source) {
  std::vector<Recent> sources = recentlyOpened();
  std::erase_if(sources, [&](const DataSource& other) { return other.path == source.path; });
  sources.insert(sources.begin(), source);
  sources.resize(std::min(sources.size(), kMostRecent));

  nlohmann::json entries;
  for (const Recent& kept : sources)
    entries.push_back({{"source", DataSource(kept)}, {"task", kept.task ? nameOf(*kept.task) : ""}});
  std::string bytes;
  nlohmann::json::to_cbor(entries, bytes);
  QSettings().setValue(kRecentKey, QByteArray::fromStdString(bytes));
}

void forgetOpened() { QSettings().remove(kRecentKey); }

}  // namespace lbpw::ui
