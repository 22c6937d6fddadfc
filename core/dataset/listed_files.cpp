#include "core/dataset/listed_files.hpp"

#include <utility>

#include "core/base/error.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/layouts.hpp"

namespace lbpw {
namespace {

std::vector<std::string> partsOfListedName(std::string name) {
  std::ranges::replace(name, '\\', '/');
  std::vector<std::string> parts = splitAt(name, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return parts;
}

/// Without letter case, and without the leading zeros that a spreadsheet takes off a number.
std::string looseName(const std::string& name) {
  const bool number = !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
  return number ? name.substr(std::min(name.find_first_not_of('0'), name.size() - 1)) : caseFolded(name);
}

std::optional<fs::path> onlyFit(const std::multimap<std::string, fs::path>& files, const std::string& name) {
  const auto [first, last] = files.equal_range(looseName(name));
  if (first != last && std::next(first) == last) return first->second;
  return std::nullopt;
}

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at <= b.size(); ++at)
      diagonal = std::exchange(row[at], std::min({row[at] + 1, row[at - 1] + 1, diagonal + (letter != b[at - 1])}));
  }
  return row.back();
}

std::vector<std::string> spreadExamples(const std::vector<std::string>& names) {
  constexpr std::size_t kMostExamples = 64;
  std::vector<std::string> examples;
  for (std::size_t index = 0; index < names.size(); index += names.size() / kMostExamples + 1) {
    if (!names[index].empty()) examples.push_back(names[index]);
  }
  return examples;
}

}  // namespace

ListedFiles::ListedFiles(fs::path list, const std::vector<std::string>& names, const Job& job)
    : list_(std::move(list)), reading_{list_.parent_path()} {
  const std::vector<std::string> examples = spreadExamples(names);
  const auto found = std::ranges::count_if(examples, [&](const std::string& name) { return find(name).has_value(); });
  if (2 * found < std::ssize(examples)) chooseReading(examples, job);
}

const ListedFiles::Folder& ListedFiles::folder(const fs::path& path) {
  const auto [known, isNew] = folders_.try_emplace(path);
  Folder& folder = known->second;
  if (!isNew) return folder;
  const FolderContents contents = readFolder(path.empty() ? "." : path);
  for (const fs::path& inner : contents.folders) {
    folder.folders.push_back(path / inner.filename());
    folder.byName.emplace(looseName(inner.filename().string()), folder.folders.back());
  }
  for (const fs::path& file : contents.media) {
    folder.byName.emplace(looseName(file.filename().string()), path / file.filename());
    folder.byStem.emplace(looseName(file.stem().string()), path / file.filename());
  }
  return folder;
}

std::vector<fs::path> ListedFiles::nearbyFolders(const Job& job) {
  constexpr int kDeepest = 3;
  constexpr std::size_t kMostFolders = 2000;
  std::vector<fs::path> nearby{list_.parent_path()};
  std::size_t next = 0;
  for (int depth = 0; depth < kDeepest; ++depth) {
    for (const std::size_t end = nearby.size(); next < end && nearby.size() < kMostFolders; ++next) {
      job.throwIfCancelled();
      const std::vector<fs::path>& inner = folder(nearby[next]).folders;
      nearby.insert(nearby.end(), inner.begin(), inner.end());
    }
  }
  return nearby;
}

std::optional<fs::path> ListedFiles::findUnder(const Reading& reading, const std::string& name) {
  const std::vector<std::string> parts = partsOfListedName(name);
  if (reading.dropped >= parts.size()) return std::nullopt;
  std::optional<fs::path> path = name.starts_with('/') && reading.dropped == 0 ? "/" : reading.base;
  for (std::size_t index = reading.dropped; index < parts.size() && path; ++index) {
    const std::string& part = parts[index];
    std::error_code ignored;
    if (fs::exists(*path / part, ignored)) {
      *path /= part;
      continue;
    }
    const Folder& here = folder(*path);
    path = onlyFit(here.byName, part);
    if (path || index + 1 < parts.size()) continue;
    path = onlyFit(here.byStem, anyExtension_ && hasMediaName(part) ? fs::path(part).stem().string() : part);
  }
  return path;
}

void ListedFiles::chooseReading(const std::vector<std::string>& examples, const Job& job) {
  anyExtension_ = true;
  const fs::path home = list_.parent_path();
  const std::vector<fs::path> nearby = nearbyFolders(job);
  std::vector<Reading> readings = mapped(nearby, [](const fs::path& base) { return Reading{base}; });
  readings.push_back({home / ".." / "images"});
  if (examples.front().find('/') != std::string::npos) readings.push_back({home / ".."});
  // Paths from the machine on which the list was made, or from a folder further up.
  const std::string& example = examples.front();
  const std::vector<std::string> parts = partsOfListedName(example);
  const bool absolute = example.starts_with('/') || example.starts_with('\\') || example.find(':') == 1;
  if (absolute) readings.resize(1);
  const fs::path homeName = fs::absolute(list_).lexically_normal().parent_path().filename();
  for (std::size_t dropped = 1; dropped < parts.size(); ++dropped) {
    if (absolute || parts[dropped - 1] == homeName) readings.push_back({home, dropped});
  }

  // Of equally good folders, train.csv means train_images, and no list of samples means the masks.
  const std::string listName = caseFolded(list_.stem().string());
  using Merit = std::tuple<std::ptrdiff_t, bool, bool>;
  Merit best;
  std::optional<fs::path> rival;
  for (const Reading& reading : readings) {
    job.throwIfCancelled();
    const std::string name = reading.base.filename().string();
    const Merit merit{
        std::ranges::count_if(examples, [&](const auto& one) { return findUnder(reading, one).has_value(); }),
        !isMaskFolderName(name),
        reading.base == home || (splitWordIn(name).part && splitWordIn(name).part == splitWordIn(listName).part)};
    std::error_code ignored;
    if (std::get<0>(merit) == 0 || merit < best) continue;
    if (merit > best) {
      reading_ = reading;
      rival.reset();
    } else if (!fs::equivalent(reading.base, reading_.base, ignored) && reading.base != reading_.base) {
      rival = reading.base;
    }
    best = merit;
  }
  const auto covered = double(std::get<0>(best)) / double(examples.size());
  if (covered > 0.75 && rival) {
    throw Error("The files that {} names are both in {} and in {}. Put the folder before each name.", list_.string(),
                reading_.base.string(), rival->string());
  }
  if (covered > 0.75 || parts.size() > 1) return;
  reading_ = {home};
  for (const fs::path& base : nearby) {
    if (isMaskFolderName(base.filename().string())) continue;
    scattered_.byName.insert(folder(base).byName.begin(), folder(base).byName.end());
    scattered_.byStem.insert(folder(base).byStem.begin(), folder(base).byStem.end());
  }
}

std::optional<fs::path> ListedFiles::find(const std::string& name) {
  std::error_code ignored;
  if (fs::path exact = reading_.base / name;
      name.find('\\') != std::string::npos && fs::exists(exact, ignored))  // A backslash that is part of the name.
    return exact;
  if (std::optional<fs::path> path = findUnder(reading_, name)) return path;
  if (std::optional<fs::path> path = onlyFit(scattered_.byName, name)) return path;
  return onlyFit(scattered_.byStem, name);
}

fs::path ListedFiles::asWritten(const std::string& name) const {
  fs::path path = name.starts_with('/') ? "/" : list_.parent_path();
  for (const std::string& part : partsOfListedName(name)) path /= part;
  return path;
}

fs::path ListedFiles::nearest(const std::string& name) {
  constexpr std::size_t kLongestCompared = 255;
  const fs::path written = asWritten(name);
  const std::string wanted = written.filename().string().substr(0, kLongestCompared);
  fs::path best;
  std::size_t least = SIZE_MAX;
  for (const Folder* place : {&folder(written.parent_path()), &folder(reading_.base), &std::as_const(scattered_)}) {
    for (const auto& [stem, file] : place->byStem) {
      const std::size_t distance = editDistance(wanted, file.filename().string());
      if (distance < least) best = file;
      least = std::min(least, distance);
    }
    if (!best.empty()) break;
  }
  return best;
}

}  // namespace lbpw
