#pragma once

#include <cmath>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace CLI {
class App;
}

namespace lbpw::cli {

/// The command line itself is wrong: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Reads all of `text` as a decimal number, in any locale. Like all that reads a flag's value, it throws the end of a
/// sentence that starts with the flag's name.
template <class Value>
Value valueIn(const std::string& text) {
  if constexpr (std::is_arithmetic_v<Value>) {
    const std::optional<Value> number = numberIn<Value>(text);
    if (number && std::isfinite(double(*number))) return *number;
    throw UsageError((std::is_integral_v<Value> ? "takes a whole number, not \"" : "takes a number, not \"") + text +
                     "\".");
  } else {
    return text;
  }
}

template <class Value>
using Reader = std::function<Value(const std::string&)>;

int countIn(const std::string& text);
double positiveIn(const std::string& text);
/// "0.05" or "5%", above 0 and at most a half.
double rateIn(const std::string& text);

/// Reads `word` as no value.
template <class Value>
Reader<std::optional<Value>> orWord(Value (*read)(const std::string&), const char* word) {
  return [=](const std::string& text) { return text == word ? std::nullopt : std::optional(read(text)); };
}

struct FlagText {
  std::string name;   ///< "--bits", "-o,--output", or a word in capitals for a positional argument.
  std::string value;  ///< What the help calls its value; empty for a switch or a positional argument.
  std::string help;
  bool required = false;
};

class FlagGroup;

/// A field that the parser fills in, and so can be neither copied nor moved. By itself it is a switch.
class Flag {
 public:
  Flag(FlagGroup& group, const FlagText& text, const Reader<void>& take = {}, bool repeats = false);
  Flag(const Flag&) = delete;
  Flag& operator=(const Flag&) = delete;

  const std::string& name() const { return name_; }
  bool given() const { return given_; }

 private:
  std::string name_;
  bool given_ = false;
};

template <class Value>
class Option : public Flag, public std::optional<Value> {
 public:
  Option(FlagGroup& group, const FlagText& text, const Reader<Value>& read = valueIn<Value>)
      : Flag(group, text, [this, read](const std::string& typed) { this->emplace(read(typed)); }) {}

  /// Overrides `setting` if the flag was given.
  template <class Setting>
  void applyTo(Setting& setting) const {
    if (this->has_value()) setting = **this;
  }
  /// Of a required flag, or else the type's default.
  Value get() const { return this->value_or(Value()); }
};

using PathOption = Option<std::filesystem::path>;

template <class Value>
class Repeated : public Flag, public std::vector<Value> {
 public:
  Repeated(FlagGroup& group, const FlagText& text, const Reader<Value>& read = valueIn<Value>)
      : Flag(
            group, text, [this, read](const std::string& typed) { this->push_back(read(typed)); }, true) {}
};

using FlagList = std::vector<const Flag*>;

/// Flags under one heading of the help.
class FlagGroup {
 public:
  FlagGroup(CLI::App& app, std::string title) : app_(app), title_(std::move(title)) {}
  FlagGroup(const FlagGroup&) = delete;
  FlagGroup& operator=(const FlagGroup&) = delete;

  FlagList flagsBut(const FlagList& exceptions = {}) const;

 private:
  friend class Flag;

  CLI::App& app_;
  std::string title_;
  FlagList flags_;
};

/// A setting that would be ignored is refused. `why` follows the name of the first of `flags` that was given.
void refuseAny(const std::vector<FlagList>& flags, const std::string& why);
void refuseTogether(const Flag& flag, const std::vector<FlagList>& others);
/// Overrides `setting` if one of a pair such as `--search` and `--no-search` was given.
void applyEither(const Flag& on, const Flag& off, bool& setting);

}  // namespace lbpw::cli
