#include "core/dataset/listing.hpp"

#include <algorithm>
#include <map>

#include "core/io/names.hpp"

namespace lbpw {

std::optional<SplitPart> splitPartNamed(std::string_view name) {
  std::string word = lowerCased(name);
  std::erase_if(word, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  if (word.ends_with("set")) word.resize(word.size() - 3);
  if (isOneOf(word, "train training")) return SplitPart::Train;
  if (isOneOf(word, "val valid validation")) return SplitPart::Validation;
  if (isOneOf(word, "test testing")) return SplitPart::Test;
  return std::nullopt;
}

void Listing::append(const Listing& other) {
  entries.insert(entries.end(), other.entries.begin(), other.entries.end());
  skipped.insert(skipped.end(), other.skipped.begin(), other.skipped.end());
  warnings.insert(warnings.end(), other.warnings.begin(), other.warnings.end());
}

void Listing::unifySpellings() {
  std::map<std::string, std::string> spellings;
  for (Entry& entry : entries) {
    for (std::string* name : {&entry.label, &entry.group}) {
      *name = spellings.emplace(withAccents(*name, Accents::Composed), *name).first->second;
    }
  }
}

bool Listing::has(SplitPart part) const { return std::ranges::find(entries, part, &Entry::part) != entries.end(); }

}  // namespace lbpw
