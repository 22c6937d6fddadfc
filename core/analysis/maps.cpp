#include "core/analysis/maps.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/learners/projection.hpp"
#include "core/learners/training_rows.hpp"
#include "core/pattern/planes.hpp"
#include "core/tasks/classify/model_state.hpp"

namespace lbpw {
namespace {

constexpr int kLongestBackdrop = 1600;
constexpr std::size_t kMostWindows = 250'000;

auto namingTheFile(const std::filesystem::path& file, const auto& call) {
  return prefixingErrors(file.empty() ? "" : file.string() + ": ", call);
}

cv::Mat backdropOf(const Media& media) {
  const Picture middle = framesOf(media, media.shape().frames / 2, 1);
  const cv::Mat& frame = middle.frames.front();
  const double scale = std::min(1.0, double(kLongestBackdrop) / std::max(frame.cols, frame.rows));
  cv::Mat grey;
  cv::resize(frame, grey, {std::max(1, int(frame.cols * scale)), std::max(1, int(frame.rows * scale))}, 0, 0,
             cv::INTER_AREA);
  toLevels(middle, grey).convertTo(grey, CV_8U);
  return grey;
}

/// Window starts `stride` apart, the last flush with the end.
std::vector<int> windowStarts(int length, int window, int stride) {
  std::vector<int> starts;
  for (int start = 0; start + window < length; start += stride) starts.push_back(start);
  starts.push_back(length - window);
  return starts;
}

/// A sample cut into `cells` × `cells`.
struct EvidenceGrid {
  Shape shape;
  int cells = 0;

  /// Of the cells in `block`, which may overhang.
  cv::Rect areaOf(const cv::Rect& block) const {
    const auto edge = [&](int cell, int length) {
      return int(std::int64_t{std::clamp(cell, 0, cells)} * length / cells);
    };
    return {cv::Point(edge(block.x, shape.width), edge(block.y, shape.height)),
            cv::Point(edge(block.br().x, shape.width), edge(block.br().y, shape.height))};
  }
};

/// Whether the features of a sample that keep no place are, near enough, the mean of those of its cells.
bool isMeanOfCells(const std::vector<FeatureBlock>& blocks, const Shape& least, const EvidenceGrid& grid) {
  const auto coversAll = [](const FeatureBlock& block) { return block.area.area() > 0.9F; };
  return std::ranges::all_of(blocks, coversAll) && grid.shape.width / grid.cells >= 4 * least.width &&
         grid.shape.height / grid.cells >= 4 * least.height;
}

/// Patches as small as a large sample's regions tell by their features alone where the evidence lies.
bool hasSmallPatches(const std::vector<FeatureBlock>& blocks) {
  return std::ranges::any_of(blocks, [](const FeatureBlock& block) { return block.area.area() <= 1.01F / 9; });
}

/// How much of `patch`, which is in shares of the sample's sides, lies in `area`.
float shareWithin(const cv::Rect2f& patch, const Shape& shape, const cv::Rect& area) {
  const cv::Size2d size(shape.width, shape.height);
  const cv::Rect2f hidden =
      cv::Rect2d(area.x / size.width, area.y / size.height, area.width / size.width, area.height / size.height);
  return (patch & hidden).area() / patch.area();
}

/// The mean of the projected training samples; empty, which means zeros, past a million dimensions.
std::vector<float> averageOf(const TrainingRows& rows) {
  constexpr std::size_t kMostAveraged = 1 << 20;
  if (rows.references.dimension() > kMostAveraged) return {};
  std::vector<float> mean(rows.references.dimension());
  for (int sample = 0; sample < rows.samples; ++sample) {
    const FeatureVector features = rows.references.features(sample);
    for (std::size_t entry = 0; entry < features.values.size(); ++entry)
      mean[features.index(entry)] += features.values[entry] / float(rows.samples);
  }
  return mean;
}

/// Makes an area of a sample average, in its projected features.
struct AreaEraser {
  const Pipeline& pipeline;
  Shape shape;
  std::vector<FeatureBlock> blocks = pipeline.descriptor->blocks();
  std::vector<float> average = averageOf(*pipeline.classifier.rows);

  /// Moves each block towards the average by the share of its patch that lies in `area`.
  FeatureVector fade(FeatureVector projected, const cv::Rect& area) const {
    FeatureVector faded{average};
    std::size_t entry = 0;
    std::size_t start = 0;
    for (const auto& [block, size] : pipeline.projection->outputBlocks()) {
      const float share = shareWithin(blocks[block].area, shape, area);
      const std::size_t end = start + size;
      for (; start < std::min(end, average.size()); ++start) faded.values[start] *= share;
      for (; entry < projected.values.size() && projected.index(entry) < end; ++entry) {
        projected.values[entry] *= 1 - share;
        if (!average.empty()) faded.values[projected.index(entry)] += projected.values[entry];
      }
      start = end;
    }
    return average.empty() ? projected : faded;
  }

  /// Puts the average in place of `region`, the features of `area`, which is this share of `whole`.
  FeatureVector exchange(const FeatureVector& whole, const FeatureVector& region, const cv::Rect& area,
                         float share) const {
    std::vector<float> mixed = denseValues(whole, average.size());
    const std::vector<float> own = denseValues(region, average.size());
    std::size_t at = 0;
    for (const auto& [block, size] : pipeline.projection->outputBlocks()) {
      const auto cells =
          mapped(blocks[block].cells, [&](const cv::Rect2f& cell) { return shareWithin(cell, shape, area); });
      for (std::size_t feature = 0; feature < size; ++feature, ++at) {
        mixed[at] +=
            cells.empty() ? share * (average[at] - own[at]) : cells[feature % cells.size()] * (average[at] - mixed[at]);
        if (pipeline.classifier.settings.usesChiSquare()) mixed[at] = std::max(mixed[at], 0.0F);
      }
    }
    return {std::move(mixed)};
  }
};

Media withoutArea(const Media& media, const cv::Rect& area) {
  cv::Mat shown(media.shape().height, media.shape().width, CV_8UC1, cv::Scalar(255));
  shown(area) = 0;
  return media.masked(shown);
}

/// As the model's training samples were prepared, but scaled by their factor and not to their size.
Preprocessing windowPreprocessing(const Model::State& model, cv::Size window) {
  Preprocessing preprocessing = model.input.preprocessing;
  if (!preprocessing.shortestSide && !preprocessing.size) return preprocessing;
  const auto scaled = [](int side, double after, int before) { return std::max(1, cvRound(side * after / before)); };
  preprocessing.shortestSide.reset();
  preprocessing.size = {scaled(window.width, model.medianShape.width, model.medianFileSize.width),
                        scaled(window.height, model.medianShape.height, model.medianFileSize.height)};
  return preprocessing;
}

/// Hues a golden angle apart, so that a viewer shows the classes, and black for no class.
cv::Mat labelPalette() {
  cv::Mat_<cv::Vec3b> palette(256, 1);
  for (int label = 0; label < 256; ++label)
    palette(label) = cv::Vec3b(label * 69 % 180, 170, label == 255 ? 0 : 240 - label / 8 % 3 * 60);
  cv::cvtColor(palette, palette, cv::COLOR_HSV2BGR);
  return palette;
}

}  // namespace

EvidenceMap evidenceMap(const Model& model, const SampleSource& sample, std::optional<int> label, const Job& job) {
  const Model::State& state = model.state();
  const Pipeline& pipeline = state.pipeline;
  const Media media = namingTheFile(sample.path, [&] { return state.input.open(sample, job.quiet()); });
  const Shape shape = media.shape();
  ImagingMeter meter(media);
  const FeatureVector whole = pipeline.project(meter.media(), job);
  const Decision decision = pipeline.classifier.decide({&whole, 1}, job.quiet()).front();
  const AreaEraser eraser{pipeline, shape};

  // Each region is a block of 2×2 cells, and each cell lies in four of them. That describes the sample once for each,
  // so a large one has few cells and lets its patches stand for them, or else has each described by itself.
  const bool large = double(shape.width) * shape.height * shape.frames > 1e6;
  const bool byCell =
      large && !eraser.average.empty() && isMeanOfCells(eraser.blocks, state.input.needs.leastShape, {shape, 8});
  const bool byPatch = large && hasSmallPatches(eraser.blocks);
  const EvidenceGrid grid{shape, std::min({byCell ? 8 : large ? 6 : 12, shape.width / 2, shape.height / 2})};
  const int side = byCell ? 1 : 2;
  const int across = grid.cells + side - 1;
  const auto blockAt = [&](std::size_t index) {
    return cv::Rect(int(index) % across + 1 - side, int(index) / across + 1 - side, side, side) &
           cv::Rect(0, 0, grid.cells, grid.cells);
  };
  const auto without = [&](std::size_t index) {
    const cv::Rect area = grid.areaOf(blockAt(index));
    if (!byCell) return eraser.fade(byPatch ? whole : pipeline.project(withoutArea(media, area), job), area);
    const cv::Mat& mask = media.still().mask;
    const double share =
        mask.empty() ? 1.0 / (across * across) : double(cv::countNonZero(mask(area))) / cv::countNonZero(mask);
    return eraser.exchange(whole, pipeline.project(media.cropped(area), job), area, float(share));
  };

  EvidenceMap map{backdropOf(media),
                  cv::Mat::zeros(grid.cells, grid.cells, CV_32FC1),
                  label.value_or(decision.label),
                  {},
                  state.predictionFrom(decision, meter.imaging())};
  map.className = model.trainingData().classes.at(map.label);
  map.prediction.path = sample.path;
  const auto weigh = [&](std::size_t index, const Decision& lacking) {
    const cv::Rect block = blockAt(index);
    map.evidence(block) += (decision.margins[map.label] - lacking.margins[map.label]) / (side * side * block.area());
  };
  inBatches(std::size_t(across) * across, without, deciding(pipeline.classifier, weigh),
            job.part(0, 1, "Weighing regions"));
  return map;
}

ClassMap classMap(const Model& model, const SampleSource& image, const ClassMapSettings& settings, const Job& job) {
  if (model.kind() != MediaKind::Image)
    throw Error("A class map needs a model of images, and this one classifies clips.");
  if (settings.window.value_or(1) < 1 || settings.stride.value_or(1) < 1)
    throw Error("The window and the stride must be at least 1.");
  const Model::State& state = model.state();
  InputSpec unscaled = state.input;
  unscaled.preprocessing = unscaled.preprocessing.readingOnly();
  unscaled.needs.leastShape = {};
  const Media media = namingTheFile(image.path, [&] { return unscaled.open(image, job.quiet()); });
  const Picture& picture = media.still();

  ClassMap map{
      .grey = backdropOf(media), .imageSize = picture.frames.front().size(), .classes = model.trainingData().classes};
  if (media.scaleIsUncertain) map.warnings.push_back(uncertainScaleWarning({image.path.string()}));
  const cv::Size asked = settings.window ? cv::Size(*settings.window, *settings.window) : state.medianFileSize;
  map.window = {std::min(asked.width, map.imageSize.width), std::min(asked.height, map.imageSize.height)};
  map.left = windowStarts(map.imageSize.width, map.window.width, settings.stride.value_or((map.window.width + 1) / 2));
  map.top =
      windowStarts(map.imageSize.height, map.window.height, settings.stride.value_or((map.window.height + 1) / 2));
  const std::size_t count = map.left.size() * map.top.size();
  if (count > kMostWindows) {
    throw Error("{} would have {} windows, and the limit is {}. Use a longer stride.", image.path.string(), count,
                kMostWindows);
  }
  const Preprocessing preprocessing = windowPreprocessing(state, map.window);
  const cv::Size prepared = preprocessing.size.value_or(map.window);
  namingTheFile("A window of " + image.path.string(), [&] {
    validate(preprocessing);
    state.input.requireSuitable({prepared.width, prepared.height});
  });

  map.labels = cv::Mat(int(map.top.size()), int(map.left.size()), CV_32SC1, cv::Scalar(ClassMap::kNoClass));
  map.confidence = cv::Mat::zeros(map.labels.size(), CV_32FC1);
  if (!state.imaging.empty()) map.unfamiliar = cv::Mat::zeros(map.labels.size(), CV_8UC1);
  std::vector<Imaging> measured(count);
  const auto describe = [&](std::size_t index) -> std::optional<FeatureVector> {
    const cv::Rect area({map.left[index % map.left.size()], map.top[index / map.left.size()]}, map.window);
    if (!picture.mask.empty() && 8 * cv::countNonZero(picture.mask(area)) < area.area()) return std::nullopt;
    const Media window(preprocess(cropOf(picture, area), preprocessing));
    measured[index] = imagingOf(window);
    return state.pipeline.project(window, job);
  };
  const auto take = [&](std::size_t index, Decision decision) {
    const Prediction prediction = state.predictionFrom(std::move(decision), measured[index]);
    map.labels.ptr<int>()[index] = prediction.label;
    map.confidence.ptr<float>()[index] = float(prediction.confidence);
    if (!map.unfamiliar.empty()) map.unfamiliar.ptr()[index] = prediction.familiar == false ? 1 : 0;
  };
  inBatches(count, describe, deciding(state.pipeline.classifier, take), job.part(0, 1, "Classifying windows"));
  return map;
}

std::vector<int> windowEdges(const std::vector<int>& starts, int window, int length) {
  std::vector<int> edges(starts.size() + 1, length);
  edges.front() = 0;
  for (std::size_t index = 1; index < starts.size(); ++index)
    edges[index] = (starts[index - 1] + starts[index] + window) / 2;
  return edges;
}

void saveLabelImage(const ClassMap& map, const std::filesystem::path& file, const std::filesystem::path& source) {
  const bool bytes = map.classes.size() < 256;
  const std::vector<int> xs = windowEdges(map.left, map.window.width, map.imageSize.width);
  const std::vector<int> ys = windowEdges(map.top, map.window.height, map.imageSize.height);
  cv::Mat image(map.imageSize, bytes ? CV_8UC1 : CV_16UC1);
  for (int row = 0; row < map.labels.rows; ++row) {
    for (int column = 0; column < map.labels.cols; ++column) {
      const int label = map.labels.at<int>(row, column);
      image({ys[row], ys[row + 1]}, {xs[column], xs[column + 1]}) = label != ClassMap::kNoClass ? label
                                                                    : bytes                     ? 255
                                                                                                : 65535;
    }
  }
  writeImage(file, image, {bytes ? labelPalette() : cv::Mat(), isGeoreferenced(source) ? source : "", true});
}

}  // namespace lbpw
