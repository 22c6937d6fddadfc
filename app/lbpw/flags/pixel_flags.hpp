#pragma once

#include "app/lbpw/flags/flags.hpp"
#include "core/tasks/any_model.hpp"

namespace lbpw::cli {

Area areaIn(const std::string& text);
PixelSize pixelSizeFrom(const std::string& text);

/// What `predict` is to write and to measure with a segmenter or an inspector.
struct PixelFlags : FlagGroup {
  explicit PixelFlags(CLI::App& app) : FlagGroup(app, "Segmenters and inspectors"), segmenting(app, "Segmenters") {}

  PathOption maps{*this, {"--maps", "DIR", "Write each file's label image, or its scores as a float TIFF, there"}};
  Option<PixelSize> pixelSize{
      *this, {"--pixel-size", "SIZE", "Such as 0.5um, or 0.5x0.6um (what each file says)"}, pixelSizeFrom};
  Option<Area> minArea{
      *this, {"--min-area,--min-volume", "SIZE", "Ignore smaller objects or defects: pixels, 0.2mm2 or 5um3"}, areaIn};

  FlagGroup segmenting;
  PathOption probabilities{segmenting,
                           {"--probabilities", "DIR", "Write a float TIFF with a band for each class there"}};
  PathOption objects{segmenting, {"--objects", "FILE.csv", "Write a row for each connected object there"}};
  Repeated<std::string> objectClasses{
      segmenting, {"--object-class", "NAME", "Measure the objects of this class; repeatable (all)"}};
  Flag fillHoles{segmenting, {"--fill-holes", "", "Count an object's holes as part of it"}};
  Flag split{segmenting, {"--split-touching", "", "Cut objects apart at their necks"}};

  /// A segmenter measures objects if any flag about them is given, or if `forFigures`.
  PixelRequest request(const AnyModel& model, bool forFigures) const;
};

}  // namespace lbpw::cli
