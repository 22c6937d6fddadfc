#include "core/analysis/overlay.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

namespace lbpw {
namespace {

constexpr double kOverviewPixels = 4e6;

cv::Mat nearestView(const cv::Mat& values, cv::Rect area, cv::Size size) {
  cv::Mat view;
  cv::resize(values(area), view, size, 0, 0, cv::INTER_NEAREST);
  return view;
}

/// Halving is quick, and leaves interpolation nothing to alias.
cv::Mat shrunkView(cv::Mat pixels, cv::Size size) {
  while (pixels.cols >= 2 * size.width && pixels.rows >= 2 * size.height) {
    cv::resize(pixels(cv::Rect({}, pixels.size() / 2 * 2)), pixels, pixels.size() / 2, 0, 0, cv::INTER_AREA);
  }
  cv::Mat view;
  cv::resize(pixels, view, size, 0, 0, cv::INTER_LINEAR);
  return view;
}

void blendLabels(cv::Mat& view, const cv::Mat& labels, const ClassLegend& legend, double opacity,
                 const cv::Mat& where) {
  cv::Mat blend;
  cv::addWeighted(view, 1 - opacity, colouredLabels(labels, legend), opacity, 0, blend);
  blend.copyTo(view, where);
}

cv::Scalar bgrOf(std::uint32_t colour) { return cv::Scalar(colour & 255, colour >> 8 & 255, colour >> 16 & 255); }

/// The values at up to 65,536 places that count, drawn at random so that no pattern in the picture can bias them.
cv::Mat1f sortedSampleOf(const cv::Mat& pixels, const cv::Mat& mask) {
  constexpr int kMostPlaces = 1 << 16;
  const int total = int(pixels.total());
  cv::Mat sample(std::min(total, kMostPlaces), pixels.channels(), pixels.depth());
  cv::RNG random;
  int count = 0;
  for (int draw = 0; draw < total && count < sample.rows; ++draw) {
    const auto [y, x] = std::div(total > kMostPlaces ? random.uniform(0, total) : draw, pixels.cols);
    if (mask.empty() || mask.at<uchar>(y, x) != 0)
      std::copy_n(pixels.ptr(y, x), pixels.elemSize(), sample.ptr(count++));
  }
  if (count == 0) return cv::Mat1f::zeros(pixels.channels(), 1);
  cv::Mat1f sorted;
  cv::Mat(sample.rowRange(0, count).t()).convertTo(sorted, CV_32F);
  cv::sort(sorted, sorted, cv::SORT_EVERY_ROW);
  return sorted;
}

}  // namespace

std::string displayText(const Display& display) {
  nlohmann::json json{{"channels", nlohmann::json::array()}};
  if (display.clipped) json["clipped"] = *display.clipped;
  for (const auto& [shown, colour, range] : display.channels) {
    json["channels"].push_back({{"shown", shown}, {"colour", colour}});
    if (range) json["channels"].back().update({{"black", range->black}, {"white", range->white}});
  }
  return json.dump();
}

Display parseDisplay(const std::string& text) try {
  const auto json = nlohmann::json::parse(text);
  Display display;
  if (json.contains("clipped")) display.clipped = std::clamp(json["clipped"].get<double>(), 0.0, 0.5);
  for (const nlohmann::json& channel : json.at("channels")) {
    display.channels.push_back({channel.at("shown"), channel.at("colour")});
    if (channel.contains("black")) display.channels.back().range = {channel.at("black"), channel.at("white")};
  }
  return display;
} catch (const nlohmann::json::exception&) {
  return {};
}

ViewedPicture::ViewedPicture(Picture picture) : ViewedPicture(std::move(picture), {}) {}

ViewedPicture::ViewedPicture(Picture picture, const ViewedPicture& like)
    : picture_(std::move(picture)), overview_(shown()), sortedSample_(like.sortedSample_), display_(like.display_) {
  while (double(overview_.total()) > kOverviewPixels && std::min(overview_.rows, overview_.cols) > 1) {
    overview_ = shrunkView(overview_, overview_.size() / 2);
  }
  if (sortedSample_.rows != shown().channels()) sortedSample_ = sortedSampleOf(shown(), picture_.mask);
}

Display ViewedPicture::display() const {
  constexpr std::array<std::uint32_t, 6> kColours{0xff0000, 0x00ff00, 0x0000ff, 0xff00ff, 0x00ffff, 0xffff00};
  Display full = display_;
  if (!full.clipped) full.clipped = overview_.depth() == CV_8U ? 0 : Display::kAutomatic;
  const std::size_t count = sortedSample_.rows;
  if (full.channels.size() == count) return full;
  full.channels.assign(count, {});
  for (std::size_t channel = 0; count > 1 && channel < count; ++channel) {
    // Green and magenta stay apart under colour blindness.
    full.channels[channel] = {channel < 3, kColours[count == 2 ? 1 + 2 * channel : channel % kColours.size()]};
  }
  return full;
}

PixelRange ViewedPicture::range(int channel) const {
  const Display full = display();
  if (const std::optional<PixelRange>& stated = full.channels.at(channel).range) return *stated;
  const double clipped = full.clipped.value_or(0);
  if (clipped == 0 && overview_.depth() == CV_8U) return {0, 255 * picture_.unit};
  const std::span sorted(sortedSample_[bandOf(channel)], sortedSample_.cols);
  const auto skipped = std::size_t(std::min(clipped, 0.49) * double(sorted.size()));
  PixelRange found{sorted[skipped], sorted[sorted.size() - 1 - skipped]};
  if (found.black == found.white) {  // A few things on a flat ground.
    const auto brighter = std::ranges::upper_bound(sorted, sorted.front());
    found = {sorted.front(), brighter == sorted.end() ? sorted.front() + 1 : brighter[(sorted.end() - brighter) / 2]};
  }
  return {found.black * picture_.unit, found.white * picture_.unit};
}

cv::Mat ViewedPicture::view(cv::Rect area, cv::Size size) const {
  const double scale = double(overview_.cols) / shown().cols;
  const cv::Rect inOverview =
      cv::Rect(cv::Point(cv::Point2d(area.tl()) * scale), cv::Point(cv::Point2d(area.br()) * scale)) &
      cv::Rect({}, overview_.size());
  const bool enough = inOverview.width >= size.width && !inOverview.empty();
  const cv::Mat bands = shrunkView(enough ? overview_(inOverview) : shown()(area), size);
  std::array<cv::Mat, 3> sums;
  for (cv::Mat& sum : sums) sum = cv::Mat::zeros(size, CV_8U);
  const std::vector<ChannelDisplay> channels = display().channels;
  cv::Mat band, levels, view;
  for (int channel = 0; channel < std::ssize(channels); ++channel) {
    if (!channels[channel].shown) continue;
    const auto [black, white] = range(channel);
    const double gain = white == black ? 0 : 255 / (white - black);
    cv::extractChannel(bands, band, bandOf(channel));
    band.convertTo(levels, CV_8U, gain * picture_.unit, -gain * black);
    const cv::Scalar colour = bgrOf(channels[channel].colour);
    for (int part = 0; part < 3; ++part) {
      if (colour[part] > 0) cv::addWeighted(sums[part], 1, levels, colour[part] / 255, 0, sums[part]);
    }
  }
  cv::merge(sums.data(), sums.size(), view);
  if (!picture_.mask.empty()) view.setTo(cv::Scalar::all(40), ~nearestView(picture_.mask, area, size));
  return view;
}

void tintLabels(cv::Mat& view, cv::Rect area, const cv::Mat& labels, const ClassLegend& legend, double opacity) {
  if (labels.empty()) return;
  const cv::Mat shown = nearestView(labels, area, view.size());
  blendLabels(view, shown, legend, opacity, shown < legend.size());
}

void outlineLabels(cv::Mat& view, cv::Rect area, const cv::Mat& labels, const ClassLegend& legend, double opacity) {
  if (labels.empty()) return;
  const cv::Mat shown = nearestView(labels, area, view.size());
  cv::Mat steps;
  cv::morphologyEx(shown, steps, cv::MORPH_GRADIENT, {});
  blendLabels(view, shown, legend, opacity, (steps > 0) & (shown < legend.size()));
}

void tintObjects(cv::Mat& view, cv::Rect area, const cv::Mat1i& numbers, std::uint32_t colour) {
  if (numbers.empty()) return;
  const cv::Mat shown = nearestView(numbers, area, view.size());
  cv::Mat(0.7 * view + 0.3 * bgrOf(colour)).copyTo(view, shown > 0);
  cv::Mat padded;
  cv::copyMakeBorder(shown, padded, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  for (const cv::Point side : {cv::Point(0, 1), cv::Point(2, 1), cv::Point(1, 0), cv::Point(1, 2)})
    view.setTo(0.6 * bgrOf(colour), shown > padded({side, view.size()}));
}

void tintStrokes(cv::Mat& view, cv::Rect area, const cv::Mat& stored, std::span<const Stroke> strokes,
                 const ClassLegend& legend, double opacity) {
  if (stored.empty() && strokes.empty()) return;
  cv::Mat shown =
      stored.empty() ? cv::Mat(view.size(), CV_8U, cv::Scalar(kUnlabelled)) : nearestView(stored, area, view.size());
  const cv::Point2d scale(double(view.cols) / area.width, double(view.rows) / area.height);
  for (Stroke stroke : strokes) {
    stroke.width *= scale.x;
    for (cv::Point2d& point : stroke.points) point = {(point.x - area.x) * scale.x, (point.y - area.y) * scale.y};
    drawStroke(stroke, shown);
  }
  blendLabels(view, shown, legend, opacity, shown < legend.size());
  // A light rim sets a stroke off from the overlay of its own class.
  cv::Mat steps;
  cv::morphologyEx(shown, steps, cv::MORPH_GRADIENT, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  view.setTo(cv::Scalar::all(245), (steps > 0) & (shown == kUnlabelled));
}

void tintHeat(cv::Mat& view, cv::Rect area, const cv::Mat& values, double clear, double full, double opacity) {
  if (values.empty()) return;
  cv::Mat heat;
  nearestView(values, area, view.size()).convertTo(heat, CV_8U, 255 / (full - clear), -clear * 255 / (full - clear));
  const int most = cvRound(256 * opacity);
  for (int y = 0; y < view.rows; ++y) {
    auto* pixels = view.ptr<cv::Vec3b>(y);
    const std::uint8_t* levels = heat.ptr(y);
    for (int x = 0; x < view.cols; ++x) {
      const int alpha = std::min(2 * levels[x], 256) * most / 256;
      const cv::Vec3i colour(30, std::max(40, 2 * levels[x] - 270), 255);
      for (int band = 0; band < 3; ++band) pixels[x][band] += (colour[band] - pixels[x][band]) * alpha / 256;
    }
  }
}

}  // namespace lbpw
