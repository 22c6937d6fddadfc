#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lbpw {

/// One setting of a method. The command line, its help and the window's form all come from this.
struct Parameter {
  enum class Type { Integer, Real, Choice, Switch, Text, File };
  std::string name;   ///< As typed, in lower case.
  std::string label;  ///< As shown.
  Type type = Type::Integer;
  std::string fallback;  ///< The default; "yes" or "no" for a switch.
  std::string help;
  double least = 0;  ///< Bounds of a number.
  double most = 0;
  std::vector<std::string> choices;  ///< All values of a choice; suggestions for a text.
  std::string clipFallback;          ///< The default for video, where it differs.
  bool optional = false;             ///< While it is empty, it is not among the arguments.

  static Parameter integer(std::string name, std::string label, int fallback, int least, int most, std::string help);
  static Parameter real(std::string name, std::string label, double fallback, double least, double most,
                        std::string help);
  /// The first choice is the default.
  static Parameter choice(std::string name, std::string label, std::vector<std::string> choices, std::string help);
  static Parameter toggle(std::string name, std::string label, bool fallback, std::string help);
  /// The first suggestion is the default.
  static Parameter text(std::string name, std::string label, std::vector<std::string> suggestions, std::string help);

  /// `value` in its one spelling; throws if the parameter cannot take it.
  std::string checked(std::string_view value) const;
};

using ParameterValues = std::map<std::string, std::string>;

/// "bits=6, layout=2x2".
std::string textOfValues(const ParameterValues& values);

/// Starts the name of a value that a method gives to its classifier, as in "mcmi:classifier.cost=8".
inline constexpr std::string_view kClassifierPrefix = "classifier.";

/// A method as the user names it: "mcmi" or "mcmi:bits=12:layout=pyramid".
struct MethodSpec {
  std::string name;
  ParameterValues values;
  bool operator==(const MethodSpec&) const = default;

  static MethodSpec parse(std::string_view text);
  std::string text() const;
};

/// The parameters that name a file, in any method. Their values are kept exactly as typed.
inline bool namesFile(std::string_view parameter) { return parameter == "file" || parameter == "network"; }

/// A checked value for every parameter of one method.
class Arguments {
 public:
  Arguments() = default;
  explicit Arguments(ParameterValues values) : values_(std::move(values)) {}

  const ParameterValues& values() const { return values_; }
  const std::string& text(const std::string& name) const { return values_.at(name); }
  /// Of an optional parameter.
  std::string textOrEmpty(const std::string& name) const { return values_.contains(name) ? text(name) : ""; }
  int integer(const std::string& name) const { return int(real(name)); }
  double real(const std::string& name) const;
  bool isOn(const std::string& name) const { return text(name) == "yes"; }

 private:
  ParameterValues values_;
};

/// The numbers that the argument named as `each` joins by +, each checked by that parameter.
std::vector<double> listedNumbers(const Arguments& arguments, const Parameter& each);

}  // namespace lbpw
