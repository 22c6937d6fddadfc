#include "app/lbpw/flags/protocol_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/tasks/settings_json.hpp"

namespace lbpw::cli {
namespace {

Protocol::Kind protocolKindFrom(const ParsedArguments& given, Protocol::Kind kind) {
  using enum Protocol::Kind;
  const std::vector<std::string> drawFlags = {"--repeats", "--train-per-class", "--train-share", "--test-per-class"};
  given.refuseTogether("--folds", drawFlags);
  given.refuseTogether("--train-per-class", {"--train-share"});

  const auto drawFlag = std::ranges::find_if(drawFlags, [&](const std::string& flag) { return given.has(flag); });
  const bool draws = drawFlag != drawFlags.end();
  if (given.has("--protocol")) kind = parseProtocolKind(given.text("--protocol"));
  if (!draws && !given.has("--folds")) return kind;

  const Protocol::Kind implied = draws ? Repeats : Folds;
  const std::string flag = draws ? *drawFlag : "--folds";
  if (given.has("--protocol")) {
    if (kind == implied || (kind == Automatic && implied == Folds)) return kind;
    throw UsageError(fmt::format("--protocol {} and {} contradict each other: give one of them.", nameOf(kind), flag));
  }
  if (given.has("--test")) {
    throw UsageError(
        fmt::format("--test and {} contradict each other: give one of them, or add --protocol {} to pool "
                    "both sets and divide them anew.",
                    flag, nameOf(implied)));
  }
  return implied;
}

}  // namespace

FlagGroup protocolFlags() {
  std::vector<std::string> sweeps;
  std::ranges::transform(allSweeps(), std::back_inserter(sweeps), &SweepInfo::name);
  return {"Protocol (without any of these: the dataset's own split, else the preset's, else five folds)",
          {{"--folds", "K", "Stratified folds"},
           {"--train-per-class", "N", "Draw N training samples of each class at random"},
           {"--train-share", "S", "Draw this share of each class instead (0.5)"},
           {"--test-per-class", "N|all", "Test on at most N of the rest of each class (all)"},
           {"--repeats", "R", "How many such draws (5)"},
           {"--test", "DATA", "Train on all of the first dataset and test on this one"},
           {"--protocol", "NAME", "leave-group-out, halves, given, folds, repeats or auto"},
           {"--rank", "K", "Also report how often the true class is among the best K"},
           {"--sweep", "NAME[=V,V,...]", fmt::format("Measure again while one varies: {}", fmt::join(sweeps, ", ")),
            true}}};
}

Protocol protocolFrom(const ParsedArguments& given, Protocol protocol) {
  protocol.kind = protocolKindFrom(given, protocol.kind);
  protocol.folds = given.count("--folds", 2).value_or(protocol.folds);
  protocol.repeats = given.count("--repeats").value_or(protocol.repeats);
  protocol.rank = given.count("--rank").value_or(protocol.rank);
  if (given.has("--train-per-class")) protocol.trainPerClass = given.count("--train-per-class");
  if (const auto share = given.positive("--train-share")) {
    if (*share >= 1) throw UsageError("--train-share is a fraction below 1, such as 0.8.");
    protocol.trainShare = *share;
    protocol.trainPerClass.reset();
  }
  if (given.has("--test-per-class")) {
    protocol.testPerClass = given.text("--test-per-class") == "all" ? std::nullopt : given.count("--test-per-class");
  }
  return protocol;
}

std::vector<Sweep> sweepsFrom(const ParsedArguments& given) {
  std::vector<Sweep> sweeps;
  for (const std::string& text : given.all("--sweep")) {
    const std::size_t equals = text.find('=');
    Sweep& sweep = sweeps.emplace_back(Sweep{parseSweepKind(text.substr(0, equals))});
    if (equals == std::string::npos) {
      sweep.values = infoOf(sweep.kind).usualValues;
      continue;
    }
    for (const std::string& value : splitAt(text.substr(equals + 1), ',')) {
      sweep.values.push_back(numberFrom<double>(value, "--sweep"));
    }
  }
  return sweeps;
}

}  // namespace lbpw::cli
