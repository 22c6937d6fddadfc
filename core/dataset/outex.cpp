

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/text.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/text_table.hpp"
#include "core/dataset/listing.hpp"

namespace lbpw {
namespace {

struct OutexRow {
  int line;
  std::string name;
  int classNumber;
};

/// A list is a count, then that many lines that start with a name and a class number.
std::vector<OutexRow> readOutexList(const fs::path& list) {
  std::string text = readTextFile(list);
  std::ranges::replace(text, '\t', ' ');
  std::optional<int> count;
  std::vector<OutexRow> rows;
  for (TableRow& row : parseTable(text, ' ')) {
    std::erase(row.cells, "");
    if (row.cells.front().starts_with('#')) continue;
    if (rows.empty() && !count && row.cells.size() == 1) {
      count = numberIn<int>(row.cell(0));
      if (count) continue;
    }
    const std::optional<int> number = numberIn<int>(row.cell(1));
    if (!number) refuseLine(list, row.line, "an Outex list has a name and then a class number on each line.");
    rows.push_back({row.line, row.cell(0), number.value_or(0)});
  }
  if (count && *count != int(rows.size())) {
    throw Error("{} announces {} entries on its first line but has {}.", list.string(), *count, rows.size());
  }
  return rows;
}

/// Copies of the suites exist whose images were converted while their lists were not.
std::optional<fs::path> findOutexImage(const fs::path& listed) {
  std::error_code ignored;
  if (fs::exists(listed, ignored)) return listed;
  for (const char* extension : {".ras", ".bmp", ".png", ".RAS", ".BMP"}) {
    if (fs::path other = fs::path(listed).replace_extension(extension); fs::exists(other, ignored)) return other;
  }
  return std::nullopt;
}

bool isOutexProblem(const fs::path& folder) {
  std::error_code ignored;
  const bool listed =
      std::ranges::all_of(outexLists(folder), [&](const auto& list) { return fs::exists(list, ignored); });
  // Other datasets keep lists of these names beside their class folders.
  return listed && (fs::exists(folder / "../images", ignored) ||
                    std::none_of(fs::directory_iterator(folder, ignored), {},
                                 [&](const fs::directory_entry& entry) { return entry.is_directory(ignored); }));
}

}  // namespace

std::vector<fs::path> outexLists(const fs::path& problem) {
  return {problem / "classes.txt", problem / "train.txt", problem / "test.txt"};
}

std::vector<fs::path> outexProblemsIn(const fs::path& folder) {
  if (isOutexProblem(folder)) return {folder};
  return filtered(readFolder(folder).folders, isOutexProblem);
}

Listing listOutexProblem(const fs::path& problem, const Job& job) {
  const std::vector<fs::path> lists = outexLists(problem);
  std::map<int, std::string> classes;
  for (const OutexRow& row : readOutexList(lists[0])) {
    if (!classes.emplace(row.classNumber, row.name).second) {
      refuseLine(lists[0], row.line, fmt::format("class number {} is used twice.", row.classNumber));
    }
  }
  const fs::path images = fs::canonical(problem).parent_path() / "images";
  Listing listing{.labelFiles = lists};
  for (const auto& [list, part] : {std::pair(lists[1], SplitPart::Train), std::pair(lists[2], SplitPart::Test)}) {
    for (const OutexRow& row : readOutexList(list)) {
      job.throwIfCancelled();
      if (!classes.contains(row.classNumber)) {
        refuseLine(list, row.line, fmt::format("class {} is not in classes.txt.", row.classNumber));
      }
      if (const std::optional<fs::path> image = findOutexImage(images / row.name)) {
        listing.entries.push_back({*image, classes[row.classNumber], "", part});
      } else {
        listing.skipped.push_back({images / row.name, "The file does not exist, as .ras or as .bmp."});
      }
    }
  }
  return listing;
}

}  // namespace lbpw
