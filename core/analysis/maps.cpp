#include "core/analysis/maps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/io/decode.hpp"
#include "core/model/model_state.hpp"

namespace lbpw {
namespace {

constexpr int kLongestBackdrop = 1600;
constexpr std::size_t kMostWindows = 250'000;

template <class Call>
auto namingTheFile(const std::filesystem::path& file, const Call& call) {
  try {
    return call();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

cv::Mat backdropOf(const Media& media) {
  cv::Mat grey;
  media.forEachRun(0, [&](const Picture& run, int firstFrame) {
    const int middle = media.shape().frames / 2 - firstFrame;
    if (middle < 0 || middle >= int(run.frames.size())) return;
    const cv::Mat& frame = run.frames[middle];
    const double scale = std::min(1.0, double(kLongestBackdrop) / std::max(frame.cols, frame.rows));
    cv::resize(frame, grey, {std::max(1, int(frame.cols * scale)), std::max(1, int(frame.rows * scale))}, 0, 0,
               cv::INTER_AREA);
    toLevels(run, grey).convertTo(grey, CV_8U);
  });
  return grey;
}

/// Window starts `stride` apart, the last flush with the end.
std::vector<int> windowStarts(int length, int window, int stride) {
  std::vector<int> starts;
  for (int start = 0; start + window < length; start += stride) starts.push_back(start);
  starts.push_back(length - window);
  return starts;
}

}  // namespace

EvidenceMap evidenceMap(const Model& model, const std::filesystem::path& file, std::optional<int> label,
                        const Job& job) {
  if (!model.hasEvidenceMaps()) {
    throw Error(
        fmt::format("Evidence maps need a model with structures on the pixel grid, such as auto or mcmi, not {}.",
                    model.experiment().methods.front().name));
  }
  const Media media = namingTheFile(file, [&] { return model.open(file, job.quiet()); });
  const Shape shape = media.shape();
  // Each region is a block of 2×2 cells, and each cell lies in four of them. Large samples get fewer.
  const double pixels = double(shape.width) * shape.height * shape.frames;
  const int cells = std::min({pixels > 1e6 ? 6 : 12, shape.width / 2, shape.height / 2});
  const int blocks = cells + 1;
  const auto edge = [&](int cell, int length) {
    return int(std::int64_t{std::clamp(cell, 0, cells)} * length / cells);
  };
  const Pipeline& pipeline = model.state().pipeline;
  const std::vector<float> average = pipeline.classifier.average();
  std::vector<cv::Rect2d> areas;
  for (const FeatureBlock& block : pipeline.descriptor->blocks()) {
    const cv::Rect2f& share = block.area;
    areas.emplace_back(share.x * shape.width, share.y * shape.height, share.width * shape.width,
                       share.height * shape.height);
  }
  const auto withRegionAveraged = [&](std::size_t index) {
    const int column = int(index) % blocks;
    const int row = int(index) / blocks;
    const cv::Rect hidden{cv::Point(edge(column - 1, shape.width), edge(row - 1, shape.height)),
                          cv::Point(edge(column + 1, shape.width), edge(row + 1, shape.height))};
    std::vector<float> shares(areas.size());
    std::ranges::transform(areas, shares.begin(),
                           [&](const cv::Rect2d& area) { return (area & cv::Rect2d(hidden)).area() / area.area(); });
    cv::Mat shown(shape.height, shape.width, CV_8UC1, cv::Scalar(255));
    shown(hidden) = 0;
    return pipeline.classifier.fade(pipeline.project(media.masked(shown), job), shares, average);
  };
  // The block past the last row hides nothing.
  const std::vector<Decision> decisions =
      decideAll(pipeline.classifier, blocks * blocks + 1, withRegionAveraged, job.part(0, 1, "Weighing regions"));
  const Prediction whole = model
                               .predict(
                                   1, [&](std::size_t) { return Media(media); }, job.quiet())
                               .front();

  EvidenceMap map{backdropOf(media), cv::Mat::zeros(cells, cells, CV_32FC1), label.value_or(whole.label), {}, whole};
  map.className = model.trainingData().classes.at(map.label);
  map.prediction.path = file;
  for (int index = 0; index < blocks * blocks; ++index) {
    const cv::Rect block = cv::Rect(index % blocks - 1, index / blocks - 1, 2, 2) & cv::Rect(0, 0, cells, cells);
    map.evidence(block) +=
        (decisions.back().margins[map.label] - decisions[index].margins[map.label]) / (4 * block.area());
  }
  return map;
}

ClassMap classMap(const Model& model, const std::filesystem::path& file, const ClassMapSettings& settings,
                  const Job& job) {
  if (model.kind() != MediaKind::Image)
    throw Error("A class map needs a model of images, and this one classifies clips.");
  if (settings.window.value_or(1) < 1 || settings.stride.value_or(1) < 1)
    throw Error("The window and the stride must be at least 1.");
  const Model::State& state = model.state();
  const Media media = namingTheFile(file, [&] {
    Media opened = openMedia(file, {}, state.needs.colour, state.pipeline.white, job.quiet());
    if (opened.shape().frames > 1) requireSuitable(model, opened.shape());
    return opened;
  });
  const Picture& picture = media.still();

  ClassMap map{
      .grey = backdropOf(media), .imageSize = picture.frames.front().size(), .classes = model.trainingData().classes};
  const cv::Size asked = settings.window ? cv::Size(*settings.window, *settings.window) : state.typicalFileSize;
  map.window = {std::min(asked.width, map.imageSize.width), std::min(asked.height, map.imageSize.height)};
  map.left = windowStarts(map.imageSize.width, map.window.width, settings.stride.value_or((map.window.width + 1) / 2));
  map.top =
      windowStarts(map.imageSize.height, map.window.height, settings.stride.value_or((map.window.height + 1) / 2));
  const std::size_t count = map.left.size() * map.top.size();
  if (count > kMostWindows) {
    throw Error(fmt::format("{} would have {} windows, and the limit is {}. Use a longer stride.", file.string(), count,
                            kMostWindows));
  }

  const auto windowAt = [&](std::size_t index) {
    const cv::Rect area({map.left[index % map.left.size()], map.top[index / map.left.size()]}, map.window);
    const Picture crop{{picture.frames.front()(area).clone()},
                       picture.bands.empty() ? cv::Mat() : picture.bands(area).clone(),
                       picture.black,
                       picture.step};
    return Media(preprocess(crop, state.experiment.preprocessing));
  };
  namingTheFile(fmt::format("A window of {}", file.string()), [&] { requireSuitable(model, windowAt(0).shape()); });
  map.labels.create(int(map.top.size()), int(map.left.size()), CV_32SC1);
  map.confidence.create(map.labels.size(), CV_32FC1);
  // In batches, since a prediction holds far more than its label.
  constexpr std::size_t kWindowsAtOnce = 3584;
  for (std::size_t first = 0; first < count; first += kWindowsAtOnce) {
    const std::size_t batch = std::min(kWindowsAtOnce, count - first);
    const std::vector<Prediction> predictions = model.predict(
        batch, [&](std::size_t index) { return windowAt(first + index); },
        job.part(double(first) / double(count), double(first + batch) / double(count), "Classifying windows"));
    for (std::size_t index = 0; index < batch; ++index) {
      map.labels.ptr<int>()[first + index] = predictions[index].label;
      map.confidence.ptr<float>()[first + index] = float(predictions[index].confidence);
    }
  }
  return map;
}

}  // namespace lbpw
