#include "core/dataset/numeric_labels.hpp"

#include <cmath>
#include <set>

#include "core/base/error.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/manifest_table.hpp"

namespace lbpw {
namespace {

/// Errors must still fit a float.
constexpr double kLargestValue = 1e30;
constexpr std::string_view kDigits = "0123456789";
/// More numbers than this are seldom the names of classes.
constexpr std::size_t kUsualNumberedClasses = 20;

bool marksNoValue(const std::string& cell) {
  return cell.empty() ||
         isOneOf(lowerCased(cell),
                 "na n/a n.a. #n/a <na> nan null none nd n.d. missing - -- – — ? . \\n #div/0! #value!");
}

/// A number with any point and comma still as they were typed.
struct TypedNumber {
  std::string digits;
  std::string exponent;
  std::string unit;

  /// Its decimal mark; 0 if it has none, and '?' if its one mark may as well part the thousands, as in 1,234.
  char decimalMark() const {
    const std::size_t last = digits.find_last_of(".,");
    if (last == std::string::npos || std::ranges::count(digits, digits[last]) > 1) return 0;
    const std::size_t first = digits.starts_with('-') ? 1 : 0;
    const bool open = digits.find_first_of(".,") == last && digits.size() == last + 4 && last > first &&
                      last <= first + 3 && digits[first] != '0' && exponent.empty();
    return open ? '?' : digits[last];
  }

  /// Any other mark must stand before three digits.
  std::optional<double> valueWith(char mark) const {
    std::string plain;
    for (std::size_t at = 0; at < digits.size(); ++at) {
      const bool groups = (digits[at] == '.' || digits[at] == ',') && digits[at] != mark;
      if (groups && std::min(digits.find_first_of(".,", at + 1), digits.size()) != at + 4) return std::nullopt;
      if (!groups) plain += digits[at] == mark ? '.' : digits[at];
    }
    return numberIn<double>(plain + exponent);
  }
};

std::optional<TypedNumber> typedNumberIn(std::string_view text) {
  const auto take = [&](std::initializer_list<std::string_view> starts) {
    const auto found = std::ranges::find_if(starts, [&](std::string_view start) { return text.starts_with(start); });
    if (found != starts.end()) text.remove_prefix(found->size());
    return found != starts.end();
  };
  const auto takeRun = [&](std::string_view letters) {
    const std::string run(text.substr(0, text.find_first_not_of(letters)));
    text.remove_prefix(run.size());
    return run;
  };
  TypedNumber number;
  if (!take({"+"}) && take({"-", "−", "–"})) number.digits = "-";
  number.digits += takeRun("0123456789.,");
  while (take({" ", "\u00a0", "\u202f", "\u2009", "'", "’"})) {
    if (std::min(text.find_first_not_of(kDigits), text.size()) == 3) number.digits += takeRun("0123456789.,");
  }
  if (const std::size_t power = text.find_first_not_of("+-", 1);
      power <= 2 && kDigits.find(text[power]) != std::string_view::npos && take({"e", "E"})) {
    number.exponent = "e" + takeRun("+-0123456789");
    take({" ", "\u00a0"});
  }
  number.unit = text;
  // Not a range, a date, a time or a tolerance.
  const bool isUnit =
      text.empty() || (std::string_view("0123456789-+/:_(~<>").find(text[0]) == std::string_view::npos &&
                       !text.starts_with("±") && !text.starts_with("–"));
  const char mark = number.decimalMark();
  return isUnit && number.valueWith(mark == '?' ? '.' : mark) ? std::optional(number) : std::nullopt;
}

/// The decimal mark of the numbers that leave it open: that of the others, or the one that their file implies.
std::optional<char> decimalMarkAmong(const std::vector<TypedNumber>& numbers, bool decimalComma) {
  std::set<char> marks;
  for (const TypedNumber& number : numbers) marks.insert(number.decimalMark());
  if (marks.contains('.') != marks.contains(',')) return marks.contains('.') ? '.' : ',';
  const bool openComma = std::ranges::any_of(numbers, [](const TypedNumber& one) {
    return one.decimalMark() == '?' && one.digits.find(',') != std::string::npos;
  });
  if (!openComma) return '.';
  return decimalComma && !marks.contains('.') ? std::optional(',') : std::nullopt;
}

/// What tells the numbers of classes from measurements. It has no values unless nearly all labels are numbers.
struct NumberedLabels {
  std::map<double, int> counts;

  explicit NumberedLabels(const std::vector<std::string>& labels) {
    std::map<std::string, std::size_t> ofUnit;
    std::size_t given = 0, most = 0;
    for (const std::string& label : labels) {
      given += marksNoValue(label) ? 0 : 1;
      const std::optional<TypedNumber> number = typedNumberIn(label);
      if (!number) continue;
      const char mark = number->decimalMark();
      ++counts[number->valueWith(mark == '?' ? number->digits[number->digits.size() - 4] : mark).value_or(0)];
      most = std::max(most, ++ofUnit[number->unit]);
    }
    if (10 * most < 9 * given) counts.clear();
  }

  bool areWhole() const {
    return std::ranges::all_of(counts, [](const auto& one) { return one.first == std::round(one.first); });
  }

  /// Most occur once, so that they could not be classified; or they are many, and have fractions.
  bool areMeasurements() const {
    constexpr std::size_t kLeastValues = 8;
    const auto once = std::size_t(std::ranges::count_if(counts, [](const auto& one) { return one.second == 1; }));
    return (counts.size() >= kLeastValues && 2 * once > counts.size()) ||
           (counts.size() > kUsualNumberedClasses && !areWhole());
  }
};

}  // namespace

bool areMostlyNumbers(const std::vector<std::string>& cells) {
  const auto numbers = std::ranges::count_if(cells, [](const auto& cell) { return typedNumberIn(cell).has_value(); });
  return 2 * numbers > std::ssize(cells) - std::ranges::count_if(cells, marksNoValue);
}

void readValues(Listing& listing, const fs::path& data) {
  listing.skip([](const Listing::Entry& entry) { return marksNoValue(entry.label); }, "Its value is missing.");
  if (listing.entries.empty()) throw Error("No sample of {} has a value.", data.string());
  const auto refuse = [&](const Listing::Entry& entry, const std::string& cause) {
    throw Error("In {}, the value of {} is '{}', {}", data.string(), entry.path.filename().string(), entry.label,
                cause);
  };
  std::vector<TypedNumber> numbers;
  for (const Listing::Entry& entry : listing.entries) {
    const std::optional<TypedNumber> number = typedNumberIn(entry.label);
    if (!number) {
      refuse(entry, listing.heading ? "which is not a number. Leave a cell empty where the value is unknown."
                                    : "which is not a number. List the values in a CSV manifest, or take them from "
                                      "the file names (--label-pattern).");
    }
    numbers.push_back(number.value_or(TypedNumber()));
    if (numbers.back().unit != numbers.front().unit)
      refuse(entry, fmt::format("and another is '{}'. Give all in one unit.", listing.entries.front().label));
  }

  std::string name = listing.heading.value_or("").empty() ? "value" : listing.heading.value_or("");
  if (const std::string& unit = numbers.front().unit; !unit.empty() && name.find_first_of("([") == std::string::npos)
    name += " (" + unit + ")";
  const std::optional<char> usual = decimalMarkAmong(numbers, listing.decimalComma);
  for (std::size_t index = 0; Listing::Entry & entry : listing.entries) {
    const TypedNumber& number = numbers[index++];
    const char mark = number.decimalMark();
    if (mark == '?' && !usual) refuse(entry, "where the mark may part decimals or thousands. Write 1234 or 1.234.");
    entry.value = number.valueWith(mark == '?' ? usual.value_or('.') : mark).value_or(NAN);
    if (!(std::abs(entry.value) <= kLargestValue)) refuse(entry, "which is too large.");
    entry.label = name;
  }

  const auto [least, most] = std::ranges::minmax(mapped(listing.entries, &Listing::Entry::value));
  const auto isAlone = [&](double mark) {
    return std::ranges::all_of(listing.entries, [&](const Listing::Entry& entry) {
      return entry.value == mark || std::abs(entry.value) < std::abs(mark) / 3;
    });
  };
  for (const double value : {least, most}) {
    if (isOneOf(fmt::to_string(std::abs(value)), "999 9999 99999") && isAlone(value))
      listing.warnings.push_back(
          fmt::format("{} is taken as a value. If it means none, leave its cells empty.", value));
  }
}

fs::path manifestOfValues(const fs::path& data) {
  if (std::error_code absent; !fs::is_directory(data, absent)) return data;
  const FolderContents contents = readFolder(data);
  const auto names = mapped(contents.folders, [](const fs::path& folder) { return folder.filename().string(); });
  return contents.tables.size() == 1 && !areMostlyNumbers(names) ? contents.tables.front() : data;
}

bool listsMeasurements(const fs::path& data) try {
  std::error_code absent;
  // Beside class folders, a table is no manifest.
  if (fs::is_directory(data, absent) && readFolder(data).folders.size() > 1) return false;
  const fs::path manifest = manifestOfValues(data);
  if (!fs::is_regular_file(manifest, absent) || hasMediaName(manifest)) return false;
  const ManifestTable table = readManifestTable(manifest, {}, {});
  return NumberedLabels(table.column(table.label)).areMeasurements();
} catch (const Error&) {
  return false;  // Listing it will say why.
}

void warnOfNumbersAsClasses(Listing& listing) {
  const NumberedLabels labels(mapped(listing.entries, &Listing::Entry::label));
  const std::size_t count = labels.counts.size();
  const bool many = listing.heading && count > kUsualNumberedClasses;
  const bool numbered = many && count < 100 && labels.areWhole() && labels.counts.rbegin()->first <= double(count);
  if ((many && !numbered) || labels.areMeasurements()) {
    listing.warnings.push_back(fmt::format(
        "The labels are {} different numbers, each taken for a class. To predict a number, use the task regress.",
        count));
  }
}

}  // namespace lbpw
