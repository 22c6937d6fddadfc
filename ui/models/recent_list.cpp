#include "ui/models/recent_list.hpp"

#include <QSettings>

namespace lbpw::ui {
namespace {

constexpr const char* kRecentKey = "recent";
constexpr std::size_t kMostRecent = 8;

}  // namespace

// Paths are kept as bytes, since they need not be valid UTF-8.
std::vector<Recent> recentlyOpened() {
  QSettings settings;
  const auto bytes = [&](const char* key) { return settings.value(key).toByteArray().toStdString(); };
  std::vector<Recent> sources(settings.beginReadArray(kRecentKey));
  for (int index = 0; Recent & source : sources) {
    settings.setArrayIndex(index++);
    source = {{bytes("path"), bytes("test"), bytes("pattern"), bytes("map"), settings.value("frames").toBool()},
              bytes("task")};
  }
  return sources;
}

void rememberOpened(const Recent& source) {
  std::vector<Recent> sources = recentlyOpened();
  std::erase_if(sources, [&](const DataSource& other) { return other.path == source.path; });
  sources.insert(sources.begin(), source);
  sources.resize(std::min(sources.size(), kMostRecent));

  QSettings settings;
  const auto put = [&](const char* key, const std::string& bytes) {
    settings.setValue(key, QByteArray::fromStdString(bytes));
  };
  settings.beginWriteArray(kRecentKey);
  for (int index = 0; const Recent& kept : sources) {
    settings.setArrayIndex(index++);
    put("path", kept.path);
    put("test", kept.testPath);
    put("pattern", kept.labelPattern);
    put("map", kept.labelMap);
    put("task", kept.task);
    settings.setValue("frames", kept.frames);
  }
  settings.endArray();
}

void forgetOpened() { QSettings().remove(kRecentKey); }

}  // namespace lbpw::ui
