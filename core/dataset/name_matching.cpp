#include "core/dataset/name_matching.hpp"

#include <cmath>
#include <utility>

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"

namespace lbpw {
namespace {

/// The longest first.
std::vector<std::string> endingsOf(const std::string& text) {
  std::string path = spellingOf(text);
  std::ranges::replace(path, '\\', '/');
  std::vector<std::string> endings{std::filesystem::path(path).lexically_normal().generic_string()};
  constexpr std::size_t kLongestPath = 4096;
  while (path.size() <= kLongestPath && endings.back().find('/') != std::string::npos) {
    endings.push_back(endings.back().substr(endings.back().find('/') + 1));
  }
  return endings;
}

}  // namespace

std::string spellingOf(const std::string& cell) {
  const bool guarded = cell.starts_with('\'') && cell.find_first_of("=@+-") == 1;
  return withAccents(cell.substr(guarded ? 1 : 0), Accents::Composed);
}

std::optional<double> numberInCell(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  const std::optional<double> number = numberIn<double>(cell);
  return number && std::isfinite(float(*number)) ? number : std::nullopt;
}

std::optional<int> classNamed(const std::vector<std::string>& classes, const std::string& cell) {
  const std::string name = spellingOf(cell);
  if (const auto same = std::ranges::find(classes, name); same != classes.end()) return int(same - classes.begin());
  const std::optional<double> number = numberInCell(name);
  const std::vector<int> alike = indicesWhere(classes.size(), [&](int label) {
    const std::string known = spellingOf(classes[label]);
    return lowerCased(known) == lowerCased(name) || (number && number == numberInCell(known));
  });
  return alike.size() == 1 ? std::optional(alike.front()) : std::nullopt;
}

Dataset withClassesFirst(const std::vector<std::string>& known, Dataset dataset) {
  const std::vector<int> labels = mapped(std::exchange(dataset.classes, known), [&](const std::string& name) {
    const std::optional<int> label = classNamed(known, name);
    if (!label) dataset.classes.push_back(name);
    return label.value_or(int(dataset.classes.size()) - 1);
  });
  for (Sample& sample : dataset.samples) sample.label = labels[sample.label];
  return dataset;
}

SamplesByPath::SamplesByPath(const Dataset& dataset) : dataset_(dataset) {
  for (int sample = 0; sample < int(dataset.samples.size()); ++sample) {
    for (std::string& ending : endingsOf(dataset.samples[sample].path.string()))
      byEnding_[std::move(ending)].push_back(sample);
  }
}

const std::vector<int>& SamplesByPath::find(const std::string& cell) const {
  for (const std::string& ending : endingsOf(cell)) {
    const auto found = byEnding_.find(ending);
    if (found == byEnding_.end()) continue;
    const std::filesystem::path& path = dataset_.samples[found->second.front()].path;
    for (const int sample : found->second) {
      if (dataset_.samples[sample].path == path) continue;
      throw Error("\"{}\" may be {} or {}.", cell, path.string(), dataset_.samples[sample].path.string());
    }
    return found->second;
  }
  throw Error("\"{}\" is not a sample of this dataset.", cell);
}

}  // namespace lbpw
