#include "core/dataset/listing.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/codecs/names.hpp"

namespace lbpw {

SplitWord splitWordIn(std::string_view name) {
  std::string letters = lowerCased(name);
  std::erase_if(letters,
                [](char letter) { return std::string_view(" _-.0123456789").find(letter) != std::string_view::npos; });
  using enum SplitPart;
  constexpr std::pair<std::string_view, SplitPart> kWords[] = {
      {"training", Train},   {"train", Train},     {"testing", Test},  {"test", Test},
      {"holdout", Test},     {"evaluation", Test}, {"eval", Test},     {"validation", Validation},
      {"valid", Validation}, {"val", Validation},  {"dev", Validation}};
  for (const auto& [word, part] : kWords) {
    if (!letters.starts_with(word) && !letters.ends_with(word)) continue;
    letters.erase(letters.starts_with(word) ? 0 : letters.size() - word.size(), word.size());
    return {part, isOneOf(letters, "set data dataset images image imgs img files samples videos clips split public")
                      ? ""
                      : letters};
  }
  return {};
}

std::optional<SplitPart> splitPartNamed(std::string_view name) {
  const SplitWord word = splitWordIn(name);
  return word.rest.empty() ? word.part : std::nullopt;
}

std::map<std::string, SplitPart> splitFoldersAmong(const std::vector<std::string>& names) {
  std::map<std::string, std::set<SplitPart>> partsWithRest;
  for (const std::string& name : names) {
    if (const SplitWord word = splitWordIn(name); word.part) partsWithRest[word.rest].insert(*word.part);
  }
  std::map<std::string, SplitPart> parts;
  for (const std::string& name : names) {
    const SplitWord word = splitWordIn(name);
    if (word.part && (word.rest.empty() || partsWithRest[word.rest].size() > 1)) parts[name] = *word.part;
  }
  return parts;
}

bool hasTrainPart(const std::map<std::string, SplitPart>& parts) {
  return std::ranges::any_of(parts, [](const auto& folder) { return folder.second == SplitPart::Train; });
}

bool isSplit(const std::map<std::string, SplitPart>& parts) {
  const bool trained = hasTrainPart(parts);
  return std::ranges::any_of(parts, [&](const auto& folder) {
    return folder.second != SplitPart::Train &&
           (trained || (parts.size() == 1 && folder.first.find_first_of("0123456789") == std::string::npos));
  });
}

std::string spellingKey(const std::string& name) {
  const std::size_t point = name.find_first_not_of("0123456789", name.starts_with('-') ? 1 : 0);
  const bool wholeNumber = point > 0 && point != std::string::npos && name[point] == '.' && point + 1 < name.size() &&
                           name.find_first_not_of('0', point + 1) == std::string::npos;
  return wholeNumber ? name.substr(0, point) : withAccents(name, Accents::Composed);
}

void Listing::append(const Listing& other) {
  entries.insert(entries.end(), other.entries.begin(), other.entries.end());
  skipped.insert(skipped.end(), other.skipped.begin(), other.skipped.end());
  warnings.insert(warnings.end(), other.warnings.begin(), other.warnings.end());
  for (const auto files : {&Listing::masks, &Listing::others, &Listing::maps, &Listing::labelFiles})
    (this->*files).insert((this->*files).end(), (other.*files).begin(), (other.*files).end());
  excluded += other.excluded;
}

void Listing::unifySpellings() {
  for (std::string Entry::*field : {&Entry::label, &Entry::group}) {
    std::map<std::string, std::string> spellings;
    for (const Entry& entry : entries) {
      std::string& shortest = spellings.emplace(spellingKey(entry.*field), entry.*field).first->second;
      if ((entry.*field).size() < shortest.size()) shortest = entry.*field;
    }
    for (Entry& entry : entries) entry.*field = spellings[spellingKey(entry.*field)];
  }
}

bool Listing::has(SplitPart part) const { return std::ranges::find(entries, part, &Entry::part) != entries.end(); }

void Listing::skip(const std::function<bool(const Entry&)>& isUnusable, const std::string& reason) {
  for (const Entry& entry : filtered(entries, isUnusable)) skipped.push_back({entry.path, reason});
  std::erase_if(entries, isUnusable);
}

void Listing::leaveOut(const std::function<bool(const Entry&)>& isUnwanted, std::string_view reason) {
  const std::vector<std::filesystem::path> files = mapped(filtered(entries, isUnwanted), &Entry::path);
  std::erase_if(entries, isUnwanted);
  if (!files.empty()) warnings.push_back(fmt::format("Left out for {}: {}.", reason, countWithExample(files, "image")));
  labelFiles.insert(labelFiles.end(), files.begin(), files.end());
}

void Listing::setMapsAside(const Job& job) {
  std::vector<char> isMap(entries.size());
  parallelFor(entries.size(), job, [&](std::size_t index) {
    const std::filesystem::path& file = entries[index].path;
    isMap[index] = char(isOneOf(lowerCased(file.extension().string()), ".png .tif .tiff") && isOurMap(file));
  });
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (isMap[index] != 0) maps.push_back(std::exchange(entries[index].path, {}));
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.path.empty(); });
}

std::string countWithExample(const std::vector<std::filesystem::path>& files, std::string_view noun) {
  return fmt::format("{} ({}{})", countOf(files.size(), noun), files.size() > 1 ? "such as " : "",
                     files.front().string());
}

std::string mapsNote(const std::vector<std::filesystem::path>& maps) {
  return fmt::format(
      "Passed over as written by a model: {}. Maps are never samples, and labels only with --maps-as-labels.",
      countWithExample(maps, "map"));
}

}  // namespace lbpw
