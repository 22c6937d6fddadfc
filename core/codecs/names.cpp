#include "core/codecs/names.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <memory>
#include <span>

namespace lbpw {
namespace {

bool isAsciiDigit(char letter) { return letter >= '0' && letter <= '9'; }

/// Removes the digits at the start of `text` and returns them without leading zeros.
std::string_view takeNumber(std::string_view& text) {
  std::string_view number = text.substr(0, std::ranges::find_if_not(text, isAsciiDigit) - text.begin());
  text.remove_prefix(number.size());
  while (number.starts_with('0')) number.remove_prefix(1);
  return number;
}

std::string normalisedBy(utf8proc_uint8_t* (*normalise)(const utf8proc_uint8_t*), const std::string& text) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> normal(
      normalise(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return normal ? reinterpret_cast<const char*>(normal.get()) : text;
}

}  // namespace

bool naturalLess(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (isAsciiDigit(left.front()) && isAsciiDigit(right.front())) {
      const std::string_view x = takeNumber(left);
      const std::string_view y = takeNumber(right);
      if (x != y) return std::pair(x.size(), x) < std::pair(y.size(), y);
    } else if (left.front() != right.front()) {
      return left < right;
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? a < b : left.empty();
}

std::string withAccents(const std::string& text, Accents form) {
  return normalisedBy(form == Accents::Composed ? utf8proc_NFC : utf8proc_NFD, text);
}

std::string caseFolded(const std::string& name) { return normalisedBy(utf8proc_NFKC_Casefold, name); }

std::string gistOf(const std::string& name) {
  constexpr std::string_view kStray = " .,;:*_'\"";
  std::string gist = caseFolded(name);
  const std::size_t first = gist.find_first_not_of(kStray);
  return first == std::string::npos ? gist : gist.substr(first, gist.find_last_not_of(kStray) + 1 - first);
}

bool isOneOf(std::string_view word, std::string_view words) {
  for (std::size_t from = 0; from < words.size();) {
    const std::size_t end = std::min(words.find(' ', from), words.size());
    if (words.substr(from, end - from) == word) return true;
    from = end + 1;
  }
  return false;
}

std::string countOf(std::size_t count, std::string_view noun) {
  const char* plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

std::string joinedWords(const std::vector<std::string>& words, std::string_view conjunction) {
  if (words.size() < 2) return words.empty() ? "" : words.front();
  return fmt::format("{} {} {}", fmt::join(words.begin(), words.end() - 1, ", "), conjunction, words.back());
}

std::string someNames(const std::vector<std::string>& names) {
  const std::size_t shown = names.size() <= 4 ? names.size() : 3;
  auto words = mapped(std::span(names).first(shown), [](const std::string& name) { return "'" + name + "'"; });
  if (shown < names.size()) words.push_back(fmt::format("{} more", names.size() - shown));
  return joinedWords(words, "and");
}

}  // namespace lbpw
