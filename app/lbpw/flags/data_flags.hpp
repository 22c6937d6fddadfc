#pragma once

#include "app/lbpw/commands/subcommand.hpp"
#include "core/dataset/corpus.hpp"

namespace lbpw::cli {

/// DATA, and how to read its labels.
FlagGroup dataFlags();
DataSource sourceFrom(const ParsedArguments& given);

/// Where black and white lie in deep pixels. It is part of `loadingFlags`, and overrides what a model has stored.
Flag pixelRangeFlag();
std::optional<PixelRange> pixelRangeFrom(const ParsedArguments& given);

Flag bandsFlag();
std::vector<int> bandsFrom(const ParsedArguments& given);

/// Bands, the pixel range, resizing, Tan–Triggs and the memory for pixels.
FlagGroup loadingFlags();
/// The flags override `preprocessing`.
Preprocessing preprocessingFrom(const ParsedArguments& given, Preprocessing preprocessing = {});
std::size_t pixelBudgetFrom(const ParsedArguments& given);

/// What is known of a dataset before the long work starts.
struct Survey {
  DataSource source;
  Dataset dataset;
  MediaKind kind = MediaKind::Image;  ///< Of the first samples that decode.
  std::filesystem::path example;      ///< One of them.
};

/// Throws if no sample can be read.
Survey survey(const DataSource& source, const Job& job);
/// Throws for a path that would replace one of the files of `data`, which must outlive it.
std::function<void(const std::filesystem::path&)> overwriteGuard(const Survey& data);

/// "images" or "clips".
std::string pluralOf(MediaKind kind);
/// For instance "2100 images in 21 classes".
std::string sizeText(const Dataset& dataset, MediaKind kind);

/// Tells of both on stderr, and adds them to the JSON.
void reportProblems(const std::vector<SkippedFile>& skipped, const std::vector<std::string>& warnings, Answer& answer);

}  // namespace lbpw::cli
