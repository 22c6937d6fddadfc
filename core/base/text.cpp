#include "core/base/text.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

/// A signed number, such as the class "-1", is harmless and stays as it is.
bool looksLikeFormula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return false;
  if (text[start] == '=' || text[start] == '@') return true;
  return (text[start] == '+' || text[start] == '-') &&
         text.find_first_not_of("0123456789.", start + 1) != std::string_view::npos;
}

/// One byte that is not UTF-8 would make pandas refuse the whole file.
std::string withInvalidBytesReplaced(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  using Json = nlohmann::json;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

}  // namespace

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

std::string csvText(std::string_view text) {
  std::string field = withInvalidBytesReplaced(text);
  if (looksLikeFormula(field)) field.insert(field.begin(), '\'');
  // Semicolons and tabs too: a spreadsheet that splits on them could start a formula in mid-field.
  const bool padded = field.starts_with(' ') || field.ends_with(' ');
  if (!padded && field.find_first_of(",;\"\t\r\n") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace lbpw
