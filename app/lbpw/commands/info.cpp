#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <span>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/base/lists.hpp"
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

void addVolumeFacts(const Corpus& corpus, Answer& answer) {
  std::set<std::string> spacings;
  for (int sample = 0; sample < corpus.size(); ++sample) {
    const Geometry& geometry = corpus.geometry(sample);
    const auto& [x, y, z, unit] = geometry.spacing;
    spacings.insert(geometry.spacing == Spacing{} ? "an unknown size (--spacing gives it)" : geometry.spacing.text());
    answer.json["volumes"].push_back({{"path", corpus.dataset().samples[sample].path.string()},
                                      {"size", {geometry.width, geometry.height, geometry.sections}},
                                      {"times", geometry.times},
                                      {"spacing", {x, y, z}},
                                      {"unit", unit},
                                      {"axes", geometry.axisNames()}});
  }
  answer.text += fmt::format("Voxels of {}{}, along {}.\n", *spacings.begin(),
                             spacings.size() > 1 ? " and " + countOf(spacings.size() - 1, "other size") : "",
                             fmt::join(corpus.geometry(0).axisNames(), ", "));
}

void addClassFacts(const Dataset& dataset, Answer& answer) {
  std::vector<std::set<std::string>> groups(dataset.classes.size());
  std::vector<std::map<Role, int>> roles(dataset.classes.size());
  std::vector<int> sizes(dataset.classes.size());
  for (const Sample& sample : dataset.samples) {
    // An image to segment counts for each class that it shows.
    const bool byPixels = sample.label < 0 && sample.pixelLabels;
    for (const int label :
         byPixels ? sample.pixelLabels->classes : std::vector(sample.label < 0 ? 0 : 1, sample.label)) {
      if (!sample.group.empty()) groups[label].insert(sample.group);
      ++roles[label][sample.role];
      ++sizes[label];
    }
  }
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

void addValueFacts(const Dataset& dataset, Answer& answer) {
  std::vector<double> values = mapped(dataset.samples, &Sample::value);
  std::ranges::sort(values);
  const double median = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
  const double mean = totalOf(values) / double(values.size());
  std::set<std::string> groups;
  for (const Sample& sample : dataset.samples) groups.insert(sample.group);
  groups.erase("");
  const auto side = [&](Role role) { return std::ranges::count(dataset.samples, role, &Sample::role); };
  answer.json["classes"] = Json::array();
  Json& target = answer.json["target"] = {{"name", dataset.classes.front()},
                                          {"least", values.front()},
                                          {"median", median},
                                          {"mean", mean},
                                          {"greatest", values.back()},
                                          {"distinct", std::set(values.begin(), values.end()).size()}};
  if (dataset.hasGroups()) target["groups"] = groups.size();
  if (dataset.bringsSplit()) target.update({{"train", side(Role::Train)}, {"test", side(Role::Test)}});
  const auto cell = [&](const char* key) { return target.contains(key) ? target[key].dump() : ""; };
  const auto number = [](double value) { return fmt::format("{:.7g}", value); };
  TextTable table({"Target", "Least", "Median", "Mean", "Greatest", "Distinct", "Groups", "Train", "Test"});
  table.add({dataset.classes.front(), number(values.front()), number(median), number(mean), number(values.back()),
             cell("distinct"), cell("groups"), cell("train"), cell("test")});
  answer.text += "\n" + table.text();
}

void addDuplicates(const Corpus& corpus, Answer& answer) {
  constexpr std::size_t kMostSetsShown = 20;
  constexpr std::size_t kMostMembersShown = 4;
  const std::vector<std::vector<int>> clusters = duplicateClusters(corpus);
  Json& sets = answer.json["copies"] = Json::array();
  if (clusters.empty()) return;
  answer.text += "\nDuplicates of each other, which stay on one side of the splits that are drawn:\n";
  for (const std::vector<int>& members : clusters) {
    const auto paths = mapped(members, [&](int member) { return corpus.dataset().samples[member].path.string(); });
    sets.push_back(paths);
    if (sets.size() > kMostSetsShown) continue;
    const std::size_t shown = std::min(paths.size(), kMostMembersShown);
    answer.text += fmt::format("  {}{}\n", fmt::join(std::span(paths).first(shown), ", "),
                               shown < paths.size() ? fmt::format(" and {} more", paths.size() - shown) : "");
  }
  if (sets.size() > kMostSetsShown)
    answer.text += fmt::format("  and {} more sets; --json lists them all.\n", sets.size() - kMostSetsShown);
}

struct Info : Command {
  using Command::Command;

  TaskDataFlags data{app};
  Option<std::vector<int>> bands{data, kBandsFlag, bandsIn};

  Answer execute(Run& run) const override {
    const Corpus corpus = Corpus::load(
        data.source(), {.preprocessing = {.bands = bands.get()}, .pixelBudget = 0, .task = data.taskKind()}, run.job);
    const Dataset& dataset = corpus.dataset();
    Answer answer{{{"kind", sampleNoun(dataset, corpus.kind()) + 's'},
                   {"samples", corpus.size()},
                   {"task", nameOf(dataset.task)}},
                  sizeText(dataset, corpus.kind()) + ".\n"};
    if (labelsPixels(dataset.task)) {
      const auto labelled =
          std::ranges::count_if(dataset.samples, [](const Sample& one) { return bool(one.pixelLabels); });
      answer.json["with_pixel_labels"] = labelled;
      answer.text += fmt::format("A dataset to {}, with pixel labels for {}.\n", nameOf(dataset.task),
                                 countOf(labelled, sampleNoun(dataset, corpus.kind())));
    }
    addPixelFacts(corpus, answer);
    if (corpus.holdsVolumes()) addVolumeFacts(corpus, answer);
    (dataset.task == TaskKind::Regress ? addValueFacts : addClassFacts)(dataset, answer);
    addDuplicates(corpus, answer);
    reportProblems(dataset.skipped, dataset.warnings, answer);
    TextTable table({"Skipped", "Reason"});
    for (const SkippedFile& file : dataset.skipped) table.add({file.path.string(), file.reason});
    if (!dataset.skipped.empty()) answer.text += "\n" + table.text();
    return answer;
  }
};

}  // namespace

Subcommand infoCommand() {
  return {"info", "Check a dataset: its classes, sizes, duplicates and unusable files", "textures", declare<Info>};
}

}  // namespace lbpw::cli
