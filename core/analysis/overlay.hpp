#pragma once

#include <optional>

#include "core/dataset/labels/strokes.hpp"
#include "core/image/picture.hpp"

// Parts of large pictures for the screen, with labels and scores over them. The time depends on the size shown, and
// not on the picture's. A view is CV_8UC3 (BGR); `area` is the part of the picture that it shows.
namespace lbpw {

struct ChannelDisplay {
  bool shown = true;
  std::uint32_t colour = 0xffffff;  ///< 0xRRGGBB
  std::optional<PixelRange> range;  ///< In the file's values, in place of the percentiles.
};

/// How a picture looks on the screen. No model sees it.
struct Display {
  static constexpr double kAutomatic = 0.005;

  /// The share of each channel's pixels that turns black, and that turns white; with 0, 8-bit pixels stay as they are.
  /// By default it is 0 for those, and `kAutomatic` for deeper ones.
  std::optional<double> clipped;
  /// In the file's order. It holds for pictures with so many channels; others show their first three.
  std::vector<ChannelDisplay> channels;
};

/// For a project to keep. Text that is damaged gives the default.
std::string displayText(const Display& display);
Display parseDisplay(const std::string& text);

class ViewedPicture {
 public:
  ViewedPicture() = default;
  explicit ViewedPicture(Picture picture);
  /// With the display and the contrast of `like`, which has the same bands: a volume's sections all look alike.
  ViewedPicture(Picture picture, const ViewedPicture& like);

  bool empty() const { return overview_.empty(); }
  const Picture& picture() const { return picture_; }
  cv::Size size() const { return empty() ? cv::Size() : picture_.frames.front().size(); }

  void setDisplay(const Display& display) { display_ = display; }
  /// With the defaults for this picture filled in, but for the ranges.
  Display display() const;
  /// The values that show as black and as the channel's colour.
  PixelRange range(int channel) const;

  /// `size` is at most the area's. The channels' colours add up, and pixels outside the mask are dark.
  cv::Mat view(cv::Rect area, cv::Size size) const;

 private:
  cv::Mat shown() const { return picture_.bands.empty() ? picture_.frames.front() : picture_.bands; }
  int bandOf(int channel) const { return overview_.channels() == 3 ? 2 - channel : channel; }

  Picture picture_;
  cv::Mat overview_;
  cv::Mat1f sortedSample_;  ///< A row for each band.
  Display display_;
};

/// `labels` have the picture's size, and may be empty.
void tintLabels(cv::Mat& view, cv::Rect area, const cv::Mat& labels, const ClassLegend& legend, double opacity);
/// Draws the rim of every region in its class's colour.
void outlineLabels(cv::Mat& view, cv::Rect area, const cv::Mat& labels, const ClassLegend& legend, double opacity);
/// Tints the objects that `numbers` tells apart, and draws their rims.
void tintObjects(cv::Mat& view, cv::Rect area, const cv::Mat1i& numbers, std::uint32_t colour);
/// Draws strokes over the labels of a file.
void tintStrokes(cv::Mat& view, cv::Rect area, const cv::Mat& stored, std::span<const Stroke> strokes,
                 const ClassLegend& legend, double opacity);
/// Values from `clear` to `full` go from transparent through red to yellow.
void tintHeat(cv::Mat& view, cv::Rect area, const cv::Mat& values, double clear, double full, double opacity);

}  // namespace lbpw
