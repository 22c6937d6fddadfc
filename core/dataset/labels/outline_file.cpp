#include "core/dataset/labels/outline_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/base/error.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/text_table.hpp"
#include "core/image/limits.hpp"

namespace lbpw {
namespace {

std::string classNameIn(const nlohmann::json& name) {
  const std::string text = name.is_number() ? name.dump() : name.get<std::string>();
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string::npos) throw Error("A shape's class has no name.");
  return withAccents(text.substr(first, text.find_last_not_of(' ') - first + 1), Accents::Composed);
}

cv::Size statedSize(const nlohmann::json& entry, const char* width, const char* height) {
  const auto side = [&](const char* key) {
    return entry.contains(key) && entry[key].is_number() ? entry[key].get<int>() : 0;
  };
  checkFrameSize(std::max(side(width), 1), std::max(side(height), 1));
  return {side(width), side(height)};
}

Stroke labelMeShape(const nlohmann::json& shape) {
  constexpr double kLineWidth = 5;
  constexpr int kCircleCorners = 96;
  const std::string type =
      shape.contains("shape_type") && shape["shape_type"].is_string() ? shape["shape_type"] : "polygon";
  std::vector<cv::Point2d> points;
  for (const nlohmann::json& point : shape.at("points"))
    points.emplace_back(point.at(0).get<double>(), point.at(1).get<double>());
  if (type == "polygon" || (type == "rectangle" && points.size() == 4)) return {0, 0, points};
  if (type == "line" || type == "linestrip" || type == "point") return {0, kLineWidth, points};
  if ((type != "rectangle" && type != "circle") || points.size() != 2) {
    throw Error(fmt::format("It has a shape of the type '{}' with {}. Export such shapes as polygons or as a mask.",
                            type, countOf(points.size(), "point")));
  }
  const cv::Point2d first = points[0];
  const cv::Point2d second = points[1];
  if (type == "rectangle") return {0, 0, {first, {second.x, first.y}, second, {first.x, second.y}}};
  points.resize(kCircleCorners);
  for (int corner = 0; corner < kCircleCorners; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / kCircleCorners;
    points[corner] = first + cv::norm(second - first) * cv::Point2d(std::cos(angle), std::sin(angle));
  }
  return {0, 0, points};
}

ImageOutlines labelMeOutlines(const nlohmann::json& document, const std::filesystem::path& file) {
  // The file lies beside its image under the same name; `imagePath` goes stale when both are renamed.
  ImageOutlines outlines{file.filename(), statedSize(document, "imageWidth", "imageHeight"), {}};
  for (const nlohmann::json& shape : document.at("shapes")) {
    outlines.shapes.emplace_back(classNameIn(shape.at("label")), labelMeShape(shape));
  }
  return outlines;
}

/// COCO's text for run lengths: five bits a letter, and from the fourth on the difference from the last but one.
std::vector<std::int64_t> cocoRuns(const nlohmann::json& counts) {
  if (!counts.is_string()) return counts;
  std::vector<std::int64_t> runs;
  std::int64_t value = 0;
  int shift = 0;
  for (const char letter : counts.get<std::string>()) {
    const int bits = letter - '0';
    value |= std::int64_t(bits & 31) << shift;
    shift += 5;
    if (shift > 35) throw Error("A run length is out of range.");
    if ((bits & 32) != 0) continue;
    if ((bits & 16) != 0) value -= std::int64_t{1} << shift;
    runs.push_back(value + (runs.size() > 2 ? runs[runs.size() - 2] : 0));
    value = shift = 0;
  }
  return runs;
}

/// Runs go down the columns, and start with one outside the object.
std::vector<Stroke> strokesOfRuns(const nlohmann::json& encoded) {
  const std::int64_t height = encoded.at("size").at(0).get<int>();
  const std::int64_t area = height * encoded.at("size").at(1).get<int>();
  std::vector<Stroke> strokes;
  std::int64_t at = 0;
  bool inside = false;
  for (const std::int64_t run : cocoRuns(encoded.at("counts"))) {
    if (height <= 0 || area > kMostPixels || run < 0 || run > area - at) throw Error("A run length is out of range.");
    const std::int64_t end = at + run;
    while (inside && at < end) {
      const std::int64_t column = at / height;
      const std::int64_t last = std::min(end, (column + 1) * height) - 1;
      strokes.push_back({0, 1, {{double(column), double(at % height)}, {double(column), double(last % height)}}});
      at = last + 1;
    }
    at = end;
    inside = !inside;
  }
  return strokes;
}

std::vector<Stroke> cocoShapes(const nlohmann::json& annotation) {
  if (!annotation.contains("segmentation") || annotation["segmentation"].empty()) {
    throw Error("An object has only a box, and no outline. Export it for segmentation.");
  }
  const nlohmann::json& segmentation = annotation["segmentation"];
  if (segmentation.is_object()) return strokesOfRuns(segmentation);
  std::vector<Stroke> polygons;
  for (const nlohmann::json& corners : segmentation) {
    Stroke& polygon = polygons.emplace_back();
    for (std::size_t at = 0; at < corners.size(); at += 2) {
      polygon.points.emplace_back(corners.at(at).get<double>(), corners.at(at + 1).get<double>());
    }
  }
  return polygons;
}

std::vector<ImageOutlines> cocoOutlines(const nlohmann::json& document) {
  std::map<nlohmann::json, std::string> classes;
  for (const nlohmann::json& category : document.at("categories"))
    classes[category.at("id")] = classNameIn(category.at("name"));
  std::map<nlohmann::json, std::size_t> places;
  std::vector<ImageOutlines> found;
  for (const nlohmann::json& image : document.at("images")) {
    places[image.at("id")] = found.size();
    found.push_back({image.at("file_name"), statedSize(image, "width", "height"), {}});
  }
  for (const nlohmann::json& annotation : document.at("annotations")) {
    const auto place = places.find(annotation.at("image_id"));
    const auto name = classes.find(annotation.at("category_id"));
    if (place == places.end() || name == classes.end()) throw Error("An object's image or category is not listed.");
    for (Stroke& stroke : cocoShapes(annotation))
      found[place->second].shapes.emplace_back(name->second, std::move(stroke));
  }
  return found;
}

}  // namespace

std::vector<ImageOutlines> readOutlineFile(const std::filesystem::path& file) {
  const std::string text = readTextFile(file);
  const auto refusal = [&](std::string_view cause) {
    return Error(fmt::format("Cannot use the annotations {}: {}", file.native(), cause));
  };
  try {
    const nlohmann::json document = nlohmann::json::parse(text);
    if (document.contains("shapes")) return {labelMeOutlines(document, file)};
    return document.contains("annotations") ? cocoOutlines(document) : std::vector<ImageOutlines>();
  } catch (const nlohmann::json::parse_error& error) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, error.byte), '\n');
    throw refusal(fmt::format("It is not valid JSON at line {}.", line));
  } catch (const nlohmann::json::exception&) {
    throw refusal("A part that LabelMe or COCO requires is missing or of the wrong type.");
  } catch (const Error& error) {
    throw refusal(error.what());
  }
}

std::set<std::string> classesIn(const ImageOutlines& outlines, LabelKind kind) {
  std::set<std::string> names;
  if (kind == LabelKind::Masks) names.insert(kBackgroundClass);
  for (const auto& [name, shape] : outlines.shapes) names.insert(name);
  return names;
}

cv::Mat labelsOfOutlines(const ImageOutlines& outlines, LabelKind kind, const std::vector<std::string>& classes,
                         cv::Size size) {
  const auto labelOf = [&](const std::string& name) { return int(std::ranges::find(classes, name) - classes.begin()); };
  cv::Mat labels(outlines.size.empty() ? size : outlines.size, CV_8U,
                 cv::Scalar(kind == LabelKind::Masks ? labelOf(kBackgroundClass) : kUnlabelled));
  for (const auto& [name, shape] : outlines.shapes) drawStroke({labelOf(name), shape.width, shape.points}, labels);
  return labels;
}

}  // namespace lbpw
