#include "core/features/network/frozen_network.hpp"

#include <xxhash.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/features/dense/tiles.hpp"
#include "core/features/network/image_network.hpp"

namespace lbpw {
namespace {

constexpr int kLeastNetworkSide = 32;
constexpr int kMostNetworkSide = 2048;

struct NetworkNormalisation {
  std::string name;
  std::vector<double> means;  ///< One for all channels, or one for each.
  std::vector<double> deviations;
  bool blueFirst = false;
};

const std::vector<NetworkNormalisation>& namedNormalisations() {
  static const std::vector<NetworkNormalisation> all{
      {"imagenet", {0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}},
      {"clip", {0.48145466, 0.4578275, 0.40821073}, {0.26862954, 0.26130258, 0.27577711}},
      {"unit", {0}, {1}},
      {"signed", {0.5}, {0.5}},
      {"bytes", {0}, {1 / 255.0}},
      {"caffe", {103.939 / 255, 116.779 / 255, 123.68 / 255}, {1 / 255.0}, true}};
  return all;
}

/// Of a list in any brackets and with any separators. What is no number is NaN.
std::vector<double> numbersInList(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return std::string_view("[](),;/").find(letter) != std::string::npos; }, ' ');
  return mapped(filtered(splitAt(text, ' '), [](const std::string& word) { return !word.empty(); }),
                [](const std::string& word) { return numberIn<double>(word).value_or(NAN); });
}

/// None unless all are numbers, and the deviations positive. Large ones are on the scale from 0 to 255.
std::optional<NetworkNormalisation> normalisationBy(std::vector<double> means, std::vector<double> deviations) {
  if (means.empty() || deviations.empty() || !std::isfinite(totalOf(means) + totalOf(deviations)) ||
      std::ranges::min(deviations) <= 0)
    return std::nullopt;
  const double white = std::max(std::ranges::max(means), std::ranges::max(deviations)) > 2 ? 255 : 1;
  const auto scaled = [&](double value) { return value / white; };
  return NetworkNormalisation{{}, mapped(means, scaled), mapped(deviations, scaled)};
}

NetworkNormalisation parseNormalisation(const std::string& text) {
  if (text.find('/') == std::string::npos) return findByName(namedNormalisations(), text, "normalisation");
  const std::vector<double> numbers = numbersInList(text);
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  const auto parsed = normalisationBy({numbers.begin(), middle}, {middle, numbers.end()});
  if (parsed && numbers.size() % 2 == 0) return *parsed;
  throw Error("normalise takes a name, or means and then as many deviations, as in 0.5/0.25. It is \"{}\".", text);
}

NetworkNormalisation normalisationInFile(const ImageNetwork& network) {
  const auto stated = [&](const std::string& key) {
    const auto entry = network.file().metadata.find(key);
    return entry == network.file().metadata.end() ? std::string() : entry->second;
  };
  const std::map<std::string, std::string> ranges{
      {"nominalrange_0_255", "bytes"}, {"normalized_0_1", "unit"}, {"normalized_1_1", "signed"}};
  const auto range = ranges.find(lowerCased(stated("image.nominalpixelrange")));
  NetworkNormalisation found = parseNormalisation(network.input().type == OnnxType::Byte ? "bytes"
                                                  : range == ranges.end()                ? "imagenet"
                                                                                         : range->second);
  for (const std::string prefix : {"image_", ""}) {
    if (stated(prefix + "mean").empty()) continue;
    const auto own = normalisationBy(numbersInList(stated(prefix + "mean")), numbersInList(stated(prefix + "std")));
    if (!own) throw Error("The mean and std in {} are no normalisation. Set normalise.", network.path().string());
    found = *own;
  }
  found.blueFirst = lowerCased(stated("image.bitmappixelformat")) == "bgr8";
  return found;
}

/// The mean and the deviation of the rows, each of which counts with its weight.
std::pair<cv::Mat, cv::Mat> weightedMoments(const cv::Mat& rows, const cv::Mat& weights) {
  const cv::Mat shares = weights / cv::sum(weights)[0];
  const cv::Mat mean = shares * rows;
  const cv::Mat centred = rows - cv::repeat(mean, rows.rows, 1);
  cv::Mat deviation;
  cv::sqrt(shares * centred.mul(centred), deviation);
  return {mean, deviation};
}

}  // namespace

FrozenNetwork::FrozenNetwork(const std::filesystem::path& file, const std::string& normalise, const std::string& side)
    : network_(ImageNetwork::open(file)), normalise_(normalise), side_(side) {
  check(Arguments({{"normalise", normalise}, {"side", side}}));
  if (!side.empty() && network_->step() == 0 && numberIn<int>(side) != network_->size().width) {
    const bool hasMaps = std::ranges::any_of(network_->layers(), [](const auto& one) { return !one.grid.empty(); });
    if (hasMaps || !network_->declaresFreeSize()) {
      throw Error("The network {} takes only {}×{} pixels, so leave side out.", file.string(), network_->size().width,
                  network_->size().height);
    }
  }
  const NetworkNormalisation used = normalise.empty() ? normalisationInFile(*network_) : parseNormalisation(normalise);
  const auto forEachChannel = [count = std::size_t(network_->channels())](const std::vector<double>& values) {
    return values.size() == count ? values : std::vector(count, totalOf(values) / double(values.size()));
  };
  means_ = forEachChannel(used.means);
  deviations_ = forEachChannel(used.deviations);
  blueFirst_ = used.blueFirst;
}

std::vector<Parameter> FrozenNetwork::parameters(std::string fileName, std::string help) {
  std::vector<std::string> names = mapped(namedNormalisations(), &NetworkNormalisation::name);
  names.insert(names.begin(), "");
  std::vector<Parameter> all{
      Parameter::text(std::move(fileName), "Network", {""}, std::move(help)),
      Parameter::text("normalise", "Normalisation", std::move(names),
                      "Of the network's input: a name, or means and deviations, as in 0.5/0.25. If left out, what its "
                      "file says, or else imagenet."),
      Parameter::text("side", "Input side", {"", "224", "448"},
                      "A network that takes any size gets images of this many pixels squared. If left out, 224.")};
  all.front().type = Parameter::Type::File;
  for (Parameter& parameter : all) parameter.optional = true;
  return all;
}

FrozenNetwork::FrozenNetwork(const Arguments& arguments, const std::string& fileName)
    : FrozenNetwork(arguments.text(fileName), arguments.textOrEmpty("normalise"), arguments.textOrEmpty("side")) {}

void FrozenNetwork::check(const Arguments& arguments) {
  const std::string normalise = arguments.textOrEmpty("normalise");
  const std::string side = arguments.textOrEmpty("side");
  if (!normalise.empty()) parseNormalisation(normalise);
  if (!side.empty()) Parameter::integer("side", "", 0, kLeastNetworkSide, kMostNetworkSide, "").checked(side);
}

const std::filesystem::path& FrozenNetwork::path() const { return network_->path(); }

nlohmann::json FrozenNetwork::save() const {
  return {{"file", path().string()}, {"hash", network_->file().hash}, {"normalise", normalise_}, {"side", side_}};
}

FrozenNetwork FrozenNetwork::restore(const nlohmann::json& saved) {
  const std::filesystem::path file = saved.at("file").get<std::string>();
  const std::string hash = saved.at("hash");
  if (std::error_code unreachable; !exists(file, unreachable))
    throw MissingNetwork("The model needs the network {}, which is not there.", file.string());
  requireOnnxRuntime();
  std::string found;
  try {
    found = ImageNetwork::open(file)->file().hash;
  } catch (const Error& cause) {
    throw MissingNetwork(cause.what());
  }
  if (found != hash) {
    throw MissingNetwork("{} is another network than the model was trained with: its hash is {}, not {}.",
                         file.string(), found, hash);
  }
  return FrozenNetwork(file, saved.at("normalise"), saved.at("side"));
}

cv::Size FrozenNetwork::fitted(cv::Size2d wanted) const {
  const int step = network_->step();
  if (step == 0) return network_->size();
  const int least = std::max(2, kLeastNetworkSide / step);
  return cv::Size(std::max(least, cvRound(wanted.width / step)), std::max(least, cvRound(wanted.height / step))) * step;
}

cv::Mat FrozenNetwork::prepared(const Picture& picture, cv::Rect area, cv::Size size) const {
  const int count = network_->channels();
  std::vector<cv::Mat> planes{picture.frames.front()(area)};
  if (count > 1 && bandCountOf(picture) == count) cv::split(picture.bands(area), planes);
  if (planes.size() == 3 && !blueFirst_) std::ranges::reverse(planes);
  for (cv::Mat& plane : planes) {
    plane = toLevels(picture, plane);
    if (!picture.mask.empty()) plane.setTo(cv::mean(plane, picture.mask(area)), ~picture.mask(area));
    // Each axis by itself, since one may shrink while the other grows.
    const cv::Size shrunk(std::min(size.width, plane.cols), std::min(size.height, plane.rows));
    if (shrunk != plane.size()) cv::resize(plane, plane, shrunk, 0, 0, cv::INTER_AREA);
    if (size != plane.size()) cv::resize(plane, plane, size, 0, 0, cv::INTER_CUBIC);
  }
  std::vector<cv::Mat> normalised(count);
  for (int channel = 0; channel < count; ++channel) {
    planes[channel % planes.size()].convertTo(normalised[channel], CV_32F, 1 / (255 * deviations_[channel]),
                                              -means_[channel] / deviations_[channel]);
  }
  cv::Mat image;
  cv::merge(normalised, image);
  return image;
}

std::vector<PooledBlock> FrozenNetwork::pooledBlocks() const {
  using enum PooledBlock::Pooling;
  std::vector<PooledBlock> blocks;
  for (int index = 0; index < std::ssize(network_->layers()); ++index) {
    const NetworkLayer& layer = network_->layers()[index];
    if (layer.leading > 0) blocks.push_back({index, Whole, layer.channels});
    if (layer.places > 0)
      blocks.insert(blocks.end(), {{index, Mean, layer.channels}, {index, Deviation, layer.channels}});
  }
  return blocks;
}

std::vector<float> FrozenNetwork::pooled(const Picture& picture) const {
  constexpr double kMostAspect = 16;
  const cv::Rect area = picture.mask.empty() ? cv::Rect({}, sizeOf(picture)) : cv::boundingRect(picture.mask);
  if (area.empty()) throw Error("None of its pixels counts.");
  const int side = numberIn<int>(side_).value_or(network_->size().width);
  const double stretch = std::sqrt(std::clamp(area.size().aspectRatio(), 1 / kMostAspect, kMostAspect));
  const cv::Size size = network_->step() == 0 && side != network_->size().width
                            ? cv::Size(side, side)
                            : fitted({side * stretch, side / stretch});
  const cv::Mat image = prepared(picture, area, size);
  const auto pool = [&](const std::vector<LayerActivations>& layers) {
    std::vector<cv::Mat> blocks;
    for (const auto& [whole, places, grid] : layers) {
      if (!whole.empty()) blocks.push_back(whole);
      if (places.empty()) continue;
      cv::Mat weights = cv::Mat::ones(1, places.rows, CV_32F);
      if (!picture.mask.empty() && !grid.empty())
        weights = resampled(cv::Mat1f(picture.mask(area)), grid).reshape(1, 1) + 1e-3;
      const auto [mean, deviation] = weightedMoments(places, weights);
      blocks.insert(blocks.end(), {mean, deviation});
    }
    cv::Mat joined;
    cv::hconcat(blocks, joined);
    return joined;
  };
  if (picture.mask.empty()) return network_->remembered("pooled", image, pool);
  const cv::Mat mask = picture.mask(area).clone();
  return network_->remembered(fmt::format("pooled in {}", XXH3_64bits(mask.data, mask.total())), image, pool);
}

/// The last two with cells of about 8 to 16 pixels: finer layers see little, and coarser ones place it badly.
std::vector<int> FrozenNetwork::denseLayers() const {
  const std::vector<NetworkLayer>& layers = network_->layers();
  const auto misfit = [&](int index) {
    return std::max(0.6, std::abs(std::log2(network_->size().width / 11.3 / layers[index].grid.width)));
  };
  const std::vector<int> maps = indicesWhere(layers.size(), [&](int index) { return !layers[index].grid.empty(); });
  if (maps.empty()) {
    throw Error("The network {} describes only whole images. For pixels it must also put out a map or its tokens.",
                path().string());
  }
  const double least = std::ranges::min(mapped(maps, misfit));
  const std::vector<int> best = filtered(maps, [&](int index) { return misfit(index) == least; });
  return {best.end() - std::min<std::ptrdiff_t>(2, std::ssize(best)), best.end()};
}

cv::Range FrozenNetwork::denseColumns(DenseUse use) const {
  const std::vector<NetworkLayer> layers = valuesAt(network_->layers(), denseLayers());
  const int all = int(totalOf(mapped(layers, &NetworkLayer::channels)));
  if (layers.size() == 1 || layers[0].grid != layers[1].grid) return {0, all};
  return use == DenseUse::Surfaces ? cv::Range(0, layers[0].channels) : cv::Range(layers[0].channels, all);
}

int FrozenNetwork::denseCount(DenseUse use) const { return denseColumns(use).size(); }

std::vector<NetworkWindow> FrozenNetwork::windowsOf(cv::Size picture) const {
  constexpr int kFreeWindow = 336;
  constexpr int kFinestCell = 8;
  const cv::Size usual = network_->size();
  const bool anySize = network_->step() > 0;
  const cv::Size most = anySize ? cv::Size(kFreeWindow, kFreeWindow) : usual;
  const int margin = std::min(most.width, most.height) / 12;
  cv::Size finest;
  for (const NetworkLayer& layer : valuesAt(network_->layers(), denseLayers()))
    finest = layer.grid.area() > finest.area() ? layer.grid : finest;
  if (finest.width * kFinestCell > usual.width)
    finest = (usual + cv::Size(kFinestCell - 1, kFinestCell - 1)) / kFinestCell;

  const cv::Rect whole({}, picture);
  const bool fitsWhole = picture.width <= most.width && picture.height <= most.height;
  return mapped(
      fitsWhole ? std::vector{whole} : cutInto(whole, std::min(most.width, most.height) - 2 * margin),
      [&](cv::Rect core) {
        const cv::Size wanted = anySize ? core.size() + cv::Size(2 * margin, 2 * margin) : usual;
        cv::Rect outer(core.tl() - cv::Point((wanted - core.size()) / 2), wanted);
        if (!anySize) {
          outer.x = std::max(0, std::min(outer.x, picture.width - outer.width));
          outer.y = std::max(0, std::min(outer.y, picture.height - outer.height));
        }
        outer &= whole;
        const cv::Size input = fitted(outer.size());
        return NetworkWindow{
            core, outer, {finest.width * input.width / usual.width, finest.height * input.height / usual.height}};
      });
}

cv::Mat FrozenNetwork::dense(const Picture& picture, const NetworkWindow& window, DenseUse use) const {
  const auto join = [&](const std::vector<LayerActivations>& layers) {
    std::vector<cv::Mat> blocks;
    for (const LayerActivations& layer : valuesAt(layers, denseLayers())) {
      if (layer.grid.empty()) throw Error("Its maps change their shape from one image to another.");
      const cv::Mat planes = layer.places.t();
      cv::Mat placed;
      for (int channel = 0; channel < planes.rows; ++channel)
        placed.push_back(resampled(planes.row(channel).reshape(1, layer.grid.height), window.grid).reshape(1, 1));
      blocks.emplace_back(placed.t());
    }
    // Half floats halve the cache, and every result is made from them, whether it was cached or not.
    constexpr double kLargestHalf = 65000;
    cv::Mat joined;
    cv::hconcat(blocks, joined);
    cv::Mat(cv::max(cv::Mat(cv::min(joined, kLargestHalf)), -kLargestHalf)).convertTo(joined, CV_16F);
    return joined;
  };
  Picture unmasked = picture;  // What lies outside a mask was filled from inside it.
  unmasked.mask.release();
  cv::Mat rows;
  network_->remembered("dense", prepared(unmasked, window.outer, fitted(window.outer.size())), join)
      .colRange(denseColumns(use))
      .convertTo(rows, CV_32F);
  return rows;
}

FeatureMaps FrozenNetwork::denseMaps(const Picture& picture, cv::Rect area, DenseUse use, int count,
                                     const std::function<cv::Mat(const cv::Mat&)>& rate, const Job& job) const {
  FeatureMaps planes = mapped(indicesBelow(count), [&](int) { return cv::Mat(area.size(), CV_32F); });
  const std::vector<NetworkWindow> windows =
      filtered(windowsOf(sizeOf(picture)), [&](const NetworkWindow& window) { return !(window.core & area).empty(); });
  parallelFor(windows.size(), job, [&](std::size_t index) {
    const auto& [core, outer, grid] = windows[index];
    const cv::Mat rated = rate(dense(picture, windows[index], use));
    for (int plane = 0; plane < count; ++plane) {
      const cv::Mat whole = resampled(rated.col(plane).clone().reshape(1, grid.height), outer.size());
      whole((core & area) - outer.tl()).copyTo(planes[plane]((core & area) - area.tl()));
    }
  });
  return planes;
}

}  // namespace lbpw
