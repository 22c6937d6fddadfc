#include "app/lbpw/flags/pixel_flags.hpp"

#include <fmt/format.h>

namespace lbpw::cli {

Area areaIn(const std::string& text) try { return parseArea(text); } catch (const Error& cause) {
  throw UsageError(fmt::format("takes an area. {}", cause.what()));
}

PixelSize pixelSizeFrom(const std::string& text) try { return parsePixelSize(text); } catch (const Error& cause) {
  throw UsageError(fmt::format("takes a length with its unit. {}", cause.what()));
}

PixelRequest PixelFlags::request(const AnyModel& model, bool forFigures) const {
  PixelRequest asked{maps.get(), probabilities.get(), pixelSize};
  const auto* segmenter = std::get_if<Segmenter>(&model);
  if (segmenter &&
      (forFigures || minArea || std::ranges::any_of(segmenting.flagsBut({&probabilities}), &Flag::given))) {
    asked.objects = {minArea.get(), fillHoles.given(), split.given()};
    for (const std::string& name : objectClasses) asked.objectClasses.push_back(labelNamed(segmenter->legend(), name));
  }
  return asked;
}

}  // namespace lbpw::cli
