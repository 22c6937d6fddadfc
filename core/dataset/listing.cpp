#include "core/dataset/listing.hpp"

#include <algorithm>
#include <map>
#include <set>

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
    return {part,
            isOneOf(letters, "set data dataset images image imgs img files samples videos clips split") ? "" : letters};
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
  masks.insert(masks.end(), other.masks.begin(), other.masks.end());
  others.insert(others.end(), other.others.begin(), other.others.end());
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

}  // namespace lbpw
