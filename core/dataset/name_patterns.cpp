// What regular expressions take from the names of files.

#include <regex>

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/listing.hpp"

namespace lbpw {
namespace {

std::regex compilePattern(const std::string& pattern, std::string_view purpose) try {
  return std::regex(pattern);
} catch (const std::regex_error& failure) {
  const bool wildcard = pattern.starts_with('*');
  throw Error("The {} pattern '{}' is not a regular expression: {}", purpose, pattern,
              wildcard ? "write .* for any text, or leave the * out." : failure.what());
}

/// The first group that matches, or the whole match of an expression without groups.
std::string firstGroupMatched(const std::string& name, const std::regex& expression) {
  std::smatch match;
  std::regex_search(name, match, expression);
  for (std::size_t group = 1; group < match.size(); ++group) {
    if (match[group].matched) return match[group];
  }
  return match.size() == 1 ? match.str() : std::string();
}

[[noreturn]] void refuseIdlePattern(const std::string& pattern, std::string_view purpose, const fs::path& example) {
  throw Error("The {} pattern '{}' matches no file name, such as '{}' in {}.", purpose, pattern,
              example.filename().string(), example.parent_path().string());
}

/// Whether a file's name, or its path from `root`, matches.
auto excludedBy(const std::string& pattern, const fs::path& root, const Job& job) {
  return [expression = compilePattern(pattern, "exclude"), root, job](const auto& file) {
    job.throwIfCancelled();
    const fs::path within = file.path.lexically_normal().lexically_relative(root.lexically_normal());
    return std::regex_search(file.path.filename().string(), expression) ||
           std::regex_search((within.empty() ? file.path : within).string(), expression);
  };
}

}  // namespace

void applyLabelPattern(Listing& listing, const std::string& pattern, const Job& job) {
  const std::regex expression = compilePattern(pattern, "label");
  if (expression.mark_count() == 0) {
    throw Error("The label pattern '{}' has no group. Put brackets round the label, as in ^([a-z]+)_.", pattern);
  }
  if (listing.entries.empty()) return;
  const fs::path example = listing.entries.front().path;
  for (Listing::Entry& entry : listing.entries) {
    job.throwIfCancelled();
    entry.label = firstGroupMatched(entry.path.filename().string(), expression);
  }
  listing.skip([](const auto& entry) { return entry.label.empty(); }, "Its name does not match the label pattern.");
  if (listing.entries.empty()) refuseIdlePattern(pattern, "label", example);
}

void applyGroupPattern(Listing& listing, const std::string& pattern, const Job& job) {
  const std::regex expression = compilePattern(pattern, "group");
  std::vector<std::string> unmatched;
  for (Listing::Entry& entry : listing.entries) {
    job.throwIfCancelled();
    const std::string name = entry.path.filename().string();
    const std::string group = firstGroupMatched(name, expression);
    if (group.empty()) unmatched.push_back(name);
    if (!group.empty()) entry.group = group;
  }
  if (unmatched.empty()) return;
  if (unmatched.size() == listing.entries.size()) refuseIdlePattern(pattern, "group", listing.entries.front().path);
  listing.warnings.push_back(fmt::format("The group pattern does not match {}, so it gives {} no group.",
                                         someNames(unmatched), unmatched.size() == 1 ? "it" : "them"));
}

void applyExclusion(Listing& listing, const std::string& pattern, const fs::path& root, const Job& job) {
  const auto matches = excludedBy(pattern, root, job);
  const bool hadSamples = !listing.entries.empty();
  listing.excluded += std::erase_if(listing.entries, matches) + std::erase_if(listing.skipped, matches);
  if (hadSamples && listing.entries.empty()) throw Error("The exclude pattern '{}' leaves out every sample.", pattern);
}

}  // namespace lbpw
