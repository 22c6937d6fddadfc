#pragma once

#include <map>
#include <optional>

#include "core/dataset/corpus.hpp"
#include "core/dataset/labels/pixel_labels.hpp"
#include "core/dataset/labels/strokes.hpp"
#include "core/features/dense/code_settings.hpp"

namespace lbpw {

/// All that a user has opened, drawn and chosen while segmenting or inspecting. Models and maps follow from it.
struct Painting {
  std::vector<std::filesystem::path> opened;  ///< One dataset's folder, or loose images.
  std::vector<std::filesystem::path> added;   ///< Further images, which have no labels but their strokes.
  std::filesystem::path model;                ///< A stored model that is used in place of learning; or empty.
  ClassLegend legend;
  std::map<std::filesystem::path, std::vector<Stroke>> strokes;
  CodeSettings codes;
  double falseAlarmRate = 0.05;
  std::optional<double> threshold;  ///< Set by hand, in place of the rate.
  std::filesystem::path region;     ///< The mask of what is inspected, or empty.
  bool operator==(const Painting&) const = default;

  const std::vector<Stroke>& strokesOn(const std::filesystem::path& image) const;
  /// With a name, a value and a colour of its own.
  void addClass();
  /// Its strokes erase from now on, and later classes move up.
  void removeClass(int label);

  /// The files go into `files`, and the JSON names them by their places there.
  nlohmann::json save(std::vector<std::filesystem::path>& files) const;
  static Painting restore(const nlohmann::json& saved, const std::vector<std::filesystem::path>& files);
};

/// Lists what a painting has opened and added. Added images are tests without a class.
Dataset listPainting(TaskKind task, const Painting& painting, const Job& job = {});

/// Adds the classes of a dataset's label files that `legend` lacks, and returns the place of each in it.
std::vector<int> adoptClasses(const ClassLegend& ofFiles, ClassLegend& legend);

/// The labels that an image's file gives it, in the painting's classes. Empty if it has none.
cv::Mat storedLabels(const Corpus& data, const Painting& painting, int image);

/// `data` with the strokes over the labels of its files. What teaches something is on the training side, and the rest
/// on the test side. Of a test image only the strokes are used, and it is then no test any more.
Corpus paintedCorpus(const Corpus& data, const Painting& painting);

}  // namespace lbpw
