#pragma once

#include "core/dataset/dataset.hpp"
#include "core/tasks/inspect/inspector.hpp"
#include "core/tasks/segment/segmenter.hpp"

// A model's answers for many files, each read, judged and written before the next, so that memory stays bounded.
namespace lbpw {

struct PixelPrediction {
  std::filesystem::path path;
  std::filesystem::path map;        ///< The file written, or empty.
  std::vector<std::int64_t> areas;  ///< From a segmenter: the pixels of each class.
  double score = 0;                 ///< From an inspector, like `defects`.
  std::vector<Defect> defects;
};

struct PixelPredictions {
  std::vector<PixelPrediction> predictions;
  std::vector<SkippedFile> skipped;
  std::vector<std::string> warnings;
};

/// Maps go into the folder `maps`, unless that is empty. It refuses, before any work, to replace one of `files`.
PixelPredictions predictFiles(const Segmenter& model, const Dataset& files, const std::filesystem::path& maps,
                              const Job& job = {});
PixelPredictions predictFiles(const Inspector& model, const Dataset& files, const std::filesystem::path& maps,
                              const Job& job = {});

/// A row for each image, with its classes' shares of the area.
std::string predictionsCsv(const ClassLegend& legend, const std::vector<PixelPrediction>& predictions);
/// A row for each image, with its verdict, its score, and the number and the area of its defects.
std::string predictionsCsv(const Inspector& model, const std::vector<PixelPrediction>& predictions);

inline std::string verdictOf(const Inspector& model, double score) {
  return model.isDefective(score) ? "defective" : "good";
}

}  // namespace lbpw
