#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "core/base/error.hpp"

namespace lbpw {

std::string lowerCased(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string plainName(std::string_view typed) {
  std::string name = lowerCased(typed);
  boost::trim(name, std::locale::classic());
  boost::replace_all(name, "×", "x");
  return name;
}

std::vector<std::string> splitAt(std::string_view text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [separator](char letter) { return letter == separator; });
}

std::size_t indexOfName(const std::vector<std::string>& names, std::string_view typed, std::string_view what) {
  const auto found = std::ranges::find(names, plainName(typed));
  if (found == names.end()) {
    throw Error("There is no {} \"{}\". Choose from: {}.", what, typed, fmt::join(names, ", "));
  }
  return found - names.begin();
}

}  // namespace lbpw
