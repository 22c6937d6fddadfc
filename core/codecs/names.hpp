#pragma once

#include "core/base/text.hpp"

namespace lbpw {

/// Orders names as people do: "frame2" before "frame10".
bool naturalLess(std::string_view a, std::string_view b);

/// An accented letter is typed as one character, but macOS names files with two.
enum class Accents { Composed, Decomposed };
/// Text that is not UTF-8 comes back as it is.
std::string withAccents(const std::string& text, Accents form);

/// In one letter case and one encoding of its accents, in any script.
std::string caseFolded(const std::string& name);

/// What is left of a name without its letter case, the width of its letters and any punctuation at its ends.
std::string gistOf(const std::string& name);

/// Whether `word` is among the space-separated `words`.
bool isOneOf(std::string_view word, std::string_view words);

/// "1 image", "3 images", "2 classes".
std::string countOf(std::size_t count, std::string_view noun);

/// "a, b and c", with "and" for `conjunction`.
std::string joinedWords(const std::vector<std::string>& words, std::string_view conjunction);

/// The first few names, quoted: "'a', 'b', 'c' and 7 more".
std::string someNames(const std::vector<std::string>& names);

}  // namespace lbpw
