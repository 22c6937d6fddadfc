#include "app/lbpw/flags/flags.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>

namespace lbpw::cli {

int countIn(const std::string& text) {
  const int count = valueIn<int>(text);
  if (count < 1) throw UsageError(fmt::format("must be at least 1, not {}.", count));
  return count;
}

double positiveIn(const std::string& text) {
  const auto number = valueIn<double>(text);
  if (number <= 0) throw UsageError(fmt::format("must be above 0, not {}.", number));
  return number;
}

double rateIn(const std::string& text) {
  const bool percent = text.ends_with('%');
  const double rate = valueIn<double>(text.substr(0, text.size() - int(percent))) / (percent ? 100 : 1);
  if (rate <= 0 || rate > 0.5) throw UsageError("takes a share such as 0.05 or 5%, above 0 and up to 50%.");
  return rate;
}

Flag::Flag(FlagGroup& group, const FlagText& text, const Reader<void>& take, bool repeats)
    : name_(splitAt(text.name, ',').back()) {
  const auto takeAll = [this, take](const CLI::results_t& values) {
    try {
      std::ranges::for_each(values, take);
    } catch (const UsageError& error) {
      throw UsageError(name_ + ' ' + error.what());
    }
    return given_ = true;
  };
  CLI::Option* option = take ? group.app_.add_option(text.name, takeAll, text.help)->type_name(text.value)
                             : group.app_.add_flag(text.name, given_, text.help)->disable_flag_override();
  if (take) option->check([](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
  if (repeats) option->take_all();
  if (repeats && option->get_positional()) option->expected(1, -1)->allow_extra_args();
  option->required(text.required)->group(group.title_);
  group.flags_.push_back(this);
}

FlagList FlagGroup::flagsBut(const FlagList& exceptions) const {
  FlagList rest = flags_;
  std::erase_if(rest, [&](const Flag* flag) { return std::ranges::count(exceptions, flag) > 0; });
  return rest;
}

void refuseAny(const std::vector<FlagList>& flags, const std::string& why) {
  for (const FlagList& some : flags) {
    const auto given = std::ranges::find_if(some, &Flag::given);
    if (given != some.end()) throw UsageError((*given)->name() + ' ' + why);
  }
}

void refuseTogether(const Flag& flag, const std::vector<FlagList>& others) try {
  if (flag.given()) refuseAny(others, "contradict each other: give one of them.");
} catch (const UsageError& error) {
  throw UsageError(flag.name() + " and " + error.what());
}

void applyEither(const Flag& on, const Flag& off, bool& setting) {
  refuseTogether(on, {{&off}});
  setting = on.given() || (setting && !off.given());
}

}  // namespace lbpw::cli
