#pragma once

#include <map>
#include <optional>

#include "core/dataset/labels/strokes.hpp"
#include "core/tasks/any_model.hpp"

namespace lbpw {

/// What a user has opened and drawn while segmenting or inspecting. With an experiment, models and maps follow from it.
struct Painting {
  std::vector<std::filesystem::path> opened;  ///< Loose images, where the experiment names no dataset.
  std::vector<std::filesystem::path> added;   ///< Further images, which have no labels but their strokes.
  std::filesystem::path model;                ///< A stored model that is used in place of learning; or empty.
  ClassLegend legend;
  std::map<std::filesystem::path, std::vector<Stroke>> strokes;
  std::map<std::filesystem::path, std::uint64_t> hashes;  ///< `Corpus::hash` of the images when they were painted.
  std::optional<double> threshold;                        ///< Set by hand, in place of the false alarm rate.
  std::optional<PixelSize> pixelSize;                     ///< In place of what the files say.
  ObjectSettings objects;
  bool operator==(const Painting&) const = default;

  const std::vector<Stroke>& strokesOn(const std::filesystem::path& image) const;
  /// With a name, a value and a colour of its own.
  void addClass();
  /// Its strokes erase from now on, and later classes move up.
  void removeClass(int label);
  /// Keeps each image's strokes under the path that `move` makes of its present one.
  void moveImages(const std::function<void(std::filesystem::path&)>& move);
};

/// The painting that uses `model`, which is stored in `file`. A classifier's is empty.
Painting paintingFor(const AnyModel& model, const std::filesystem::path& file);
/// A segmenter with the painting's class names, or an inspector with its threshold or the experiment's rate.
AnyModel asPainted(const AnyModel& model, const Experiment& experiment, const Painting& painting);

/// Lists `data`, or else what the painting has opened; then what it has added, as tests without a class.
Dataset listPainting(const DataSource& data, TaskKind task, const Painting& painting, const Job& job = {});
/// The dataset, or else the first of the images.
std::filesystem::path firstInput(const DataSource& data, const Painting& painting);

/// Gives the painting the classes of `data`'s label files, and at least two. Strokes follow an image that was
/// renamed. Returns the painted images that `data` lacks or that show something else now.
std::vector<std::filesystem::path> fitPainting(const Corpus& data, Painting& painting);
/// Adds the classes of a dataset's label files that `legend` lacks, and returns the place of each in it.
std::vector<int> adoptClasses(const ClassLegend& ofFiles, ClassLegend& legend);

/// The labels that a sample's file gives one of its frames, in the painting's classes. Empty if it has none.
cv::Mat storedLabels(const Corpus& data, const Painting& painting, int image, int frame = 0);

/// `data` with the strokes over the labels of its files. What teaches something is on the training side, and the rest
/// on the test side. Of a test image only the strokes are used, and it is then no test any more.
Corpus paintedCorpus(const Corpus& data, const Painting& painting);
/// The same labels, for `runExperiment` to divide. Only a dataset with labelled tests keeps its own split. Where one
/// image has all the labels, half of each class's pixels train and the others test.
Corpus comparedCorpus(const Corpus& data, const Painting& painting, const Job& job = {});

}  // namespace lbpw
