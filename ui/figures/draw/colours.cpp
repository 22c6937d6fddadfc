#include "ui/figures/draw/colours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

namespace lbpw::figures {
namespace {

using Ramp = std::array<QRgb, 5>;

QColor alongRamp(const Ramp& stops, double share) {
  const double place = (std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0)) * (stops.size() - 1);
  const int stop = std::min(int(place), int(stops.size()) - 2);
  const auto mixed = [&](int (*channel)(QRgb)) {
    return int(std::lround(std::lerp(double(channel(stops[stop])), double(channel(stops[stop + 1])), place - stop)));
  };
  return {mixed(qRed), mixed(qGreen), mixed(qBlue)};
}

struct MethodRoll {
  std::mutex mutex;
  std::vector<std::string> titles{"MCMI", "MmCMI"};

  int placeOf(const std::string& title) {
    const auto place = std::ranges::find(titles, title) - titles.begin();
    if (place == std::ssize(titles)) titles.push_back(title);
    return int(place);
  }
};

MethodRoll methodRoll;

}  // namespace

const Colours& Colours::of(Theme theme) {
  static const Colours kLight{0xffffff, 0x1a1a1a, 0x666a70, 0xd9dce0, 0xf4f6f8, 0x0066a6, 0xf0b030, false};
  static const Colours kDark{0x1e2126, 0xe8eaed, 0xa0a6ae, 0x41464e, 0x292d34, 0x1f78b8, 0xf0b030, true};
  return theme == Theme::Dark ? kDark : kLight;
}

QColor Colours::series(int index) const {
  // After the first three, these were searched for the largest least distance under the three dichromacies.
  static constexpr std::array<QRgb, kSeriesColours> kOnLight = {0x0072b2, 0xe69f00, 0x009e73, 0xcc1144,
                                                                0x9977ff, 0x333300, 0x332299, 0xddaacc,
                                                                0xbb5511, 0xaabb66, 0x550055, 0x775577};
  static constexpr std::array<QRgb, kSeriesColours> kOnDark = {0x3d9be0, 0xf5b83d, 0x1fbf92, 0xff4455,
                                                               0xaaddff, 0xddee99, 0xaa88aa, 0x5555cc,
                                                               0xaa3399, 0x66ffdd, 0x007722, 0x885566};
  return (dark ? kOnDark : kOnLight)[index % kOnLight.size()];
}

QColor Colours::heat(double share) const {
  static constexpr Ramp kOnLight = {0xf4f6f8, 0xb9d7ec, 0x66a9d4, 0x1f6fb0, 0x0a2f66};
  static constexpr Ramp kOnDark = {0x292d34, 0x23507c, 0x2f80bf, 0x76b8e6, 0xd8eefc};
  return alongRamp(dark ? kOnDark : kOnLight, share);
}

QColor Colours::signedHeat(double share) const {
  static constexpr Ramp kOnLight = {0xf4f6f8, 0xfbdcae, 0xf3ab4e, 0xd3700e, 0x8c3f04};
  static constexpr Ramp kOnDark = {0x292d34, 0x6e4a1e, 0xb5741c, 0xeda63d, 0xfde0ac};
  return share < 0 ? heat(-share) : alongRamp(dark ? kOnDark : kOnLight, share);
}

int methodStyle(const std::string& title) {
  const std::scoped_lock lock(methodRoll.mutex);
  return methodRoll.placeOf(title);
}

std::vector<std::string> methodOrder() {
  const std::scoped_lock lock(methodRoll.mutex);
  return methodRoll.titles;
}

void setMethodOrder(const std::vector<std::string>& titles) {
  const std::scoped_lock lock(methodRoll.mutex);
  methodRoll.titles.resize(2);
  for (const std::string& title : titles) methodRoll.placeOf(title);
}

QColor classColour(int label) {
  constexpr std::array<QRgb, 8> kOkabeIto = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                             0xd55e00, 0x56b4e9, 0x332288, 0x999933};
  if (label < int(kOkabeIto.size())) return kOkabeIto.at(label);
  // Steps of the golden angle keep any number of hues apart; three lightnesses part those that come close.
  constexpr std::array kLightness = {0.72F, 0.3F, 0.5F};
  return QColor::fromHslF(float(std::fmod(0.381966 * label, 1)), 0.7F, kLightness.at(label % 3)).toRgb();
}

QColor inkOn(const QColor& fill) {
  return 0.299 * fill.redF() + 0.587 * fill.greenF() + 0.114 * fill.blueF() > 0.52 ? Qt::black : Qt::white;
}

QColor withAlpha(QColor colour, double alpha) {
  colour.setAlphaF(float(std::clamp(alpha, 0.0, 1.0)));
  return colour;
}

}  // namespace lbpw::figures
