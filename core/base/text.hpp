#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/lists.hpp"

namespace lbpw {

/// ASCII letters only, whatever the locale.
std::string lowerCased(std::string_view text);

/// A name as typed, in the one spelling that we compare: trimmed, lower case, with "x" for "×".
std::string plainName(std::string_view typed);

std::vector<std::string> splitAt(std::string_view text, char separator);

/// The place of `typed` among `names`; throws, listing them, if it is none. `what` is for instance "selector".
std::size_t indexOfName(const std::vector<std::string>& names, std::string_view typed, std::string_view what);

/// The entry of `table` with this `name`.
template <class Entry>
const Entry& findByName(const std::vector<Entry>& table, std::string_view typed, std::string_view what) {
  return table[indexOfName(mapped(table, &Entry::name), typed, what)];
}

/// The number that is the whole of `text`, in any locale.
template <class Number>
std::optional<Number> numberIn(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// `text` as one CSV field: quoted where needed, and never taken for a formula by a spreadsheet.
std::string csvText(std::string_view text);

}  // namespace lbpw
