#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <span>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/duplicates.hpp"

namespace lbpw::cli {
namespace {

std::string shapeText(const Shape& shape) {
  return fmt::format("{}x{}{}", shape.width, shape.height, shape.frames > 1 ? fmt::format("x{}", shape.frames) : "");
}

void addPixelFacts(const Corpus& corpus, Answer& answer) {
  Shape least = corpus.shape(0);
  Shape most = least;
  int colour = 0;
  int masked = 0;
  int bands = 1;
  std::set<std::uint64_t> distinct;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    const auto [width, height, frames] = corpus.shape(sample);
    least = {std::min(least.width, width), std::min(least.height, height), std::min(least.frames, frames)};
    most = {std::max(most.width, width), std::max(most.height, height), std::max(most.frames, frames)};
    colour += corpus.hasColour(sample) ? 1 : 0;
    masked += corpus.hasMask(sample) ? 1 : 0;
    bands = std::max(bands, corpus.bandCount(sample));
    distinct.insert(corpus.hash(sample));
  }
  const std::size_t duplicates = corpus.size() - distinct.size();
  answer.json["smallest"] = {least.width, least.height, least.frames};
  answer.json["largest"] = {most.width, most.height, most.frames};
  answer.json["colour"] = colour;
  answer.json["duplicates"] = duplicates;
  answer.json["bands"] = bands;
  answer.json["masked"] = masked;
  answer.text +=
      fmt::format("Size {}{}; {} {}; {}{}.\n", shapeText(least), least == most ? "" : " to " + shapeText(most), colour,
                  bands == 1 || bands == 3 ? "in colour" : fmt::format("with up to {} bands", bands),
                  masked == 0 ? "" : fmt::format("{} with pixels that do not count; ", masked),
                  countOf(duplicates, "exact duplicate"));
}

void addClassFacts(const Dataset& dataset, Answer& answer) {
  std::vector<std::set<std::string>> groups(dataset.classes.size());
  std::vector<std::map<Role, int>> roles(dataset.classes.size());
  for (const Sample& sample : dataset.samples) {
    if (!sample.group.empty()) groups[sample.label].insert(sample.group);
    ++roles[sample.label][sample.role];
  }
  const std::vector<int> sizes = dataset.classSizes();
  const bool grouped = dataset.hasGroups();
  const bool split = dataset.bringsSplit();
  TextTable table({"Class", "Samples", "Groups", "Train", "Test"});
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    Json entry = {{"name", dataset.classes[label]}, {"samples", sizes[label]}};
    if (grouped) entry["groups"] = groups[label].size();
    if (split) entry.update({{"train", roles[label][Role::Train]}, {"test", roles[label][Role::Test]}});
    const auto cell = [&](const char* key) { return entry.contains(key) ? entry[key].dump() : ""; };
    table.add({dataset.classes[label], cell("samples"), cell("groups"), cell("train"), cell("test")});
    answer.json["classes"].push_back(entry);
  }
  answer.text += "\n" + table.text();
}

void addCopies(const Corpus& corpus, Answer& answer) {
  constexpr std::size_t kMostSetsShown = 20;
  constexpr std::size_t kMostMembersShown = 4;
  const std::vector<std::vector<int>> clusters = duplicateClusters(corpus);
  Json& sets = answer.json["copies"] = Json::array();
  if (clusters.empty()) return;
  answer.text += "\nCopies of each other, which stay on one side of the splits that are drawn:\n";
  for (const std::vector<int>& members : clusters) {
    std::vector<std::string> paths;
    paths.reserve(members.size());
    for (const int member : members) paths.push_back(corpus.dataset().samples[member].path.string());
    sets.push_back(paths);
    if (sets.size() > kMostSetsShown) continue;
    const std::size_t shown = std::min(paths.size(), kMostMembersShown);
    answer.text += fmt::format("  {}{}\n", fmt::join(std::span(paths).first(shown), ", "),
                               shown < paths.size() ? fmt::format(" and {} more", paths.size() - shown) : "");
  }
  if (sets.size() > kMostSetsShown)
    answer.text += fmt::format("  and {} more sets; --json lists them all.\n", sets.size() - kMostSetsShown);
}

Answer runInfo(const ParsedArguments& given, const Job& job) {
  const Corpus corpus =
      Corpus::load(sourceFrom(given), {.preprocessing = {.bands = bandsFrom(given)}, .pixelBudget = 0}, job);
  const Dataset& dataset = corpus.dataset();
  Answer answer{{{"kind", pluralOf(corpus.kind())}, {"samples", corpus.size()}},
                sizeText(dataset, corpus.kind()) + ".\n"};
  addPixelFacts(corpus, answer);
  addClassFacts(dataset, answer);
  addCopies(corpus, answer);
  reportProblems(dataset.skipped, dataset.warnings, answer);
  if (!dataset.skipped.empty()) {
    TextTable table({"Skipped", "Reason"});
    for (const SkippedFile& file : dataset.skipped) table.add({file.path, file.reason});
    answer.text += "\n" + table.text();
  }
  return answer;
}

}  // namespace

Subcommand infoCommand() {
  return {"info",
          "Check a dataset: its classes, sizes, copies and unusable files",
          "textures",
          {dataFlags(), {"Pixels", {bandsFlag()}}},
          runInfo};
}

}  // namespace lbpw::cli
