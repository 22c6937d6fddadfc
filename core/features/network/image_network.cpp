#include "core/features/network/image_network.hpp"

#include <fmt/ranges.h>

#include <deque>
#include <span>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/system.hpp"
#include "core/features/network/activation_cache.hpp"

namespace lbpw {
namespace {

constexpr int kLongestNetworkSide = 4096;
constexpr int kMostNetworkBands = 16;
constexpr int kMostNetworkBatch = 64;
constexpr int kMostNetworkChannels = 1 << 16;
constexpr int kMostLeadingTokens = 12;

std::string stampOfNetwork(const std::vector<std::filesystem::path>& parts) {
  std::string stamp;
  for (const std::filesystem::path& part : parts) {
    std::error_code gone;
    stamp += fmt::format("{} {} {};", fileIdentity(part).second, file_size(part, gone),
                         last_write_time(part, gone).time_since_epoch().count());
  }
  return stamp;
}

std::string aboutNetwork(const std::filesystem::path& file) {
  return fmt::format("Cannot use the network {}: ", file.string());
}

/// The lengths of an output for one image.
std::vector<int> lengthsWithoutBatch(const OnnxTensor& tensor, std::int64_t batch) {
  const bool batched = tensor.shape.size() > 1 && tensor.shape.front() == batch;
  return {tensor.shape.begin() + (batched ? 1 : 0), tensor.shape.end()};
}

/// It has no channels if the output is of no use.
NetworkLayer layerOfLengths(const std::vector<int>& lengths, cv::Size image, bool inputHasChannelsLast) {
  if (lengths.empty() || lengths.size() > 3 || std::ranges::min(lengths) == 0) return {};
  if (std::ranges::count(lengths, 1) + 1 >= std::ssize(lengths)) return {std::ranges::max(lengths), 1};
  if (lengths.size() == 2) {
    // The finest grid of square patches that leaves a few tokens over.
    for (int patch = 2; patch <= std::min(image.width, image.height) / 2; ++patch) {
      const cv::Size grid = image / patch;
      const int leading = lengths[0] - grid.area();
      const bool even = image.width % patch == 0 && image.height % patch == 0;
      if (leading >= 0 && leading <= (even ? kMostLeadingTokens : 1)) return {lengths[1], leading, grid.area(), grid};
    }
    return {lengths[1], 0, lengths[0]};
  }
  const auto misfit = [&](int first) {
    return std::abs(std::log(double(lengths[first + 1]) / lengths[first] / image.aspectRatio()));
  };
  const bool last = misfit(0) == misfit(1) ? inputHasChannelsLast : misfit(0) < misfit(1);
  const cv::Size grid(lengths[last ? 1 : 2], lengths[last ? 0 : 1]);
  return {lengths[last ? 2 : 0], 0, grid.area(), grid, int(last)};
}

}  // namespace

std::shared_ptr<const ImageNetwork> ImageNetwork::open(const std::filesystem::path& file) {
  constexpr std::size_t kKeptOpen = 3;
  static std::mutex mutex;
  // Never destroyed, since the runtime may be gone first when the program ends.
  static auto& recent = *new std::deque<std::shared_ptr<const ImageNetwork>>;
  const std::lock_guard lock(mutex);
  std::erase_if(recent, [](const auto& network) { return network->stamp_ != stampOfNetwork(network->file_.parts); });
  for (const auto& network : recent) {
    if (network->path() == absolute(file)) return network;
  }
  requireOnnxRuntime();
  recent.push_front(
      prefixingErrors(aboutNetwork(file), [&] { return std::make_shared<ImageNetwork>(absolute(file)); }));
  recent.resize(std::min(recent.size(), kKeptOpen));
  return recent.front();
}

ImageNetwork::ImageNetwork(const std::filesystem::path& file)
    : file_(readOnnxFile(file)), stamp_(stampOfNetwork(file_.parts)) {
  findChannelAxis();
  std::erase_if(file_.outputs, [](const OnnxPort& port) { return port.type == OnnxType::Other; });
  if (file_.outputs.empty()) throw Error("None of its outputs is a vector, a map or tokens of real numbers.");
  const cv::Mat1i found = ActivationCache::ofUser().remembered(file_.hash + " shapes", {}, [&] { return probe(); });
  size_ = {found(0, 0), found(0, 1)};
  step_ = found(0, 2);
  std::vector<OnnxPort> used;
  for (int row = 1; row < found.rows; ++row) {
    if (found(row, 0) == 0) continue;
    used.push_back(file_.outputs.at(row - 1));
    layers_.push_back({found(row, 0), found(row, 1), found(row, 2), {found(row, 3), found(row, 4)}, found(row, 5)});
  }
  file_.outputs = std::move(used);
}

void ImageNetwork::findChannelAxis() {
  if (file_.inputs.size() != 1) {
    throw Error("It is no image network: those take one input, and it takes {} ({}).", file_.inputs.size(),
                fmt::join(mapped(file_.inputs, &OnnxPort::name), ", "));
  }
  std::vector<std::int64_t>& shape = file_.inputs.front().shape;
  const std::string declared = fmt::format(
      "{}", fmt::join(mapped(shape, [](auto length) { return length > 0 ? std::to_string(length) : "any"; }), "×"));
  if (shape.empty()) shape.resize(4);
  const int rank = int(shape.size());
  const auto holdsBands = [&](int axis) { return shape[axis] > 0 && shape[axis] <= kMostNetworkBands; };
  bool fits = input().type != OnnxType::Other && (rank == 4 || (rank == 3 && (shape[0] == 3 || shape[2] == 3)));
  if (fits) {
    const bool last = holdsBands(rank - 1) && (!holdsBands(rank - 3) || shape[rank - 1] < shape[rank - 3]);
    channelAxis_ = last ? rank - 1 : rank - 3;
    if (shape[channelAxis_] <= 0) shape[channelAxis_] = 3;
    if (rank == 4) shape[0] = std::max<std::int64_t>(shape[0], 1);
    fits = holdsBands(channelAxis_) && std::ranges::max(shape) <= kLongestNetworkSide &&
           (rank == 3 || shape[0] <= kMostNetworkBatch);
  }
  if (!fits) {
    throw Error("It is no image network: its input \"{}\" has the shape {}{}.", input().name, declared,
                input().type == OnnxType::Other ? " and takes neither real numbers nor bytes" : "");
  }
}

cv::Size ImageNetwork::declaredSize() const {
  const std::vector<std::int64_t>& shape = input().shape;
  const std::size_t rows = shape.size() - (channelAxis_ + 1 == std::ssize(shape) ? 3 : 2);
  return {int(std::max<std::int64_t>(shape[rows + 1], 0)), int(std::max<std::int64_t>(shape[rows], 0))};
}

std::vector<OnnxTensor> ImageNetwork::run(const cv::Mat& image) const {
  std::unique_lock lock(loading_);
  if (!session_ && stamp_ != stampOfNetwork(file_.parts)) throw Error("It has changed since it was opened.");
  const OnnxSession& session = session_ ? *session_ : session_.emplace(path());
  lock.unlock();
  const bool last = channelAxis_ + 1 == std::ssize(input().shape);
  OnnxTensor given{{channels(), image.rows, image.cols}, image.reshape(1, int(image.total()))};
  if (last) given.shape = {image.rows, image.cols, channels()};
  if (!last) given.values = cv::Mat(given.values.t());
  if (input().shape.size() == 4) {
    given.shape.insert(given.shape.begin(), input().shape.front());
    given.values = cv::repeat(given.values, int(given.shape.front()), 1);
  }
  return session.run(input(), given, file_.outputs);
}

std::vector<NetworkLayer> ImageNetwork::layersAt(cv::Size size) const {
  const std::vector<std::int64_t>& shape = input().shape;
  return mapped(run(cv::Mat::zeros(size, CV_32FC(channels()))), [&](const OnnxTensor& tensor) {
    return layerOfLengths(lengthsWithoutBatch(tensor, shape.size() == 4 ? shape.front() : 1), size,
                          channelAxis_ + 1 == std::ssize(shape));
  });
}

/// The size and the step, and then a row for each output.
cv::Mat ImageNetwork::probe() const {
  const cv::Size declared = declaredSize();
  cv::Size size;
  std::vector<NetworkLayer> layers;
  std::exception_ptr firstFailure;
  // A network may call its size free, and yet work only at the one that it was traced at.
  for (const int side : {224, 256, 384, 448, 512, 518, 299}) {
    size = {declared.width > 0 ? declared.width : side, declared.height > 0 ? declared.height : side};
    try {
      layers = layersAt(size);
      break;
    } catch (const Error&) {
      if (!session_ || !declared.empty()) throw;
      if (!firstFailure) firstFailure = std::current_exception();
    }
  }
  if (layers.empty()) std::rethrow_exception(firstFailure);
  const double channelCount = totalOf(mapped(layers, &NetworkLayer::channels));
  if (channelCount == 0) throw Error("None of its outputs is a vector, a map or tokens of real numbers.");
  if (channelCount > kMostNetworkChannels) throw Error("Its outputs have more than {} channels.", kMostNetworkChannels);

  int step = 0;
  for (const NetworkLayer& layer : layers) {
    if (declaresFreeSize() && !layer.grid.empty()) step = std::max(step, cvRound(1.0 * size.width / layer.grid.width));
  }
  try {
    constexpr int kLeastTriedSide = 64;
    const cv::Size other = cv::Size(3, 2) * (step == 0 ? 0 : step * (kLeastTriedSide / step + 1));
    const auto follows = [&](const NetworkLayer& first, const NetworkLayer& second) {
      const cv::Size expected(first.grid.width * other.width / size.width,
                              first.grid.height * other.height / size.height);
      return first.channels == second.channels && first.leading == second.leading &&
             (first.grid.empty() || second.grid == expected);
    };
    if (step > 0 && !std::ranges::equal(layers, layersAt(other), follows)) step = 0;
  } catch (const Error&) {
    step = 0;
  }
  cv::Mat1i found = (cv::Mat1i(1, 6) << size.width, size.height, step, 0, 0, 0);
  for (const auto& [count, leading, places, grid, last] : layers)
    found.push_back(cv::Mat1i((cv::Mat1i(1, 6) << count, leading, places, grid.width, grid.height, last)));
  return found;
}

cv::Mat ImageNetwork::remembered(const std::string& purpose, const cv::Mat& image,
                                 const std::function<cv::Mat(const std::vector<LayerActivations>&)>& condense) const {
  const auto activationsIn = [&](const OnnxTensor& tensor, const NetworkLayer& layer) {
    const std::vector<int> lengths = lengthsWithoutBatch(tensor, input().shape.size() == 4 ? input().shape.front() : 1);
    const int count = std::accumulate(lengths.begin(), lengths.end(), 1, std::multiplies());
    const int rows = count / layer.channels;
    if (count % layer.channels != 0 || rows < layer.leading || (rows > layer.leading) != (layer.places > 0))
      throw Error("Its outputs change their shape from one image to another.");
    const cv::Mat first = tensor.values.colRange(0, count);
    if (!cv::checkRange(first)) throw Error("It gives numbers that are not finite.");
    const cv::Mat all = layer.channelsLast != 0 ? first.reshape(1, rows) : first.reshape(1, layer.channels).t();
    const cv::Size grid(layer.grid.width * image.cols / size_.width, layer.grid.height * image.rows / size_.height);
    return LayerActivations{all.rowRange(0, std::min(layer.leading, 1)), all.rowRange(layer.leading, rows),
                            grid.area() == rows - layer.leading ? grid : cv::Size()};
  };
  const auto make = [&] {
    const std::vector<OnnxTensor> tensors = run(image);
    return condense(
        mapped(indicesBelow(layers_.size()), [&](int index) { return activationsIn(tensors[index], layers_[index]); }));
  };
  return prefixingErrors(aboutNetwork(path()), [&] {
    return ActivationCache::ofUser().remembered(fmt::format("{} {} {}", file_.hash, purpose, image.cols), image, make);
  });
}

}  // namespace lbpw
