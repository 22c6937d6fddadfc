#pragma once

#include <optional>

#include "core/dataset/dataset.hpp"

// Finds a dataset's classes and samples by the names that another program gives them.
namespace lbpw {

/// One spelling for a cell of a table: accents composed, and without the apostrophe that keeps it from being a formula.
std::string spellingOf(const std::string& cell);

/// A finite number, with a decimal point or comma.
std::optional<double> numberInCell(std::string cell);

/// The class of this name; else the only one that differs just in letter case, or as "1" does from "1.0".
std::optional<int> classNamed(const std::vector<std::string>& classes, const std::string& cell);

/// `dataset` with the `known` classes first, so that a model's labels keep their meaning, and then its other ones.
Dataset withClassesFirst(const std::vector<std::string>& known, Dataset dataset);

/// Finds samples by the longest ending of a path that they share, so that the dataset may have lain elsewhere.
class SamplesByPath {
 public:
  explicit SamplesByPath(const Dataset& dataset);

  /// Several where one file is several samples. Throws if there is none, or if it may be either of two files.
  const std::vector<int>& find(const std::string& cell) const;

 private:
  const Dataset& dataset_;
  std::map<std::string, std::vector<int>> byEnding_;
};

}  // namespace lbpw
