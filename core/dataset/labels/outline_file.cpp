#include "core/dataset/labels/outline_file.hpp"

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/text_table.hpp"
#include "core/image/mask.hpp"
#include "core/image/picture.hpp"

namespace lbpw {
namespace {

std::string classNameIn(const nlohmann::json& name) {
  const std::string text = name.is_number() ? name.dump() : name.get<std::string>();
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string::npos) throw Error("A shape's class has no name.");
  const std::string trimmed = text.substr(first, text.find_last_not_of(' ') - first + 1);
  return trimmed == "_background_" ? kBackgroundClass : withAccents(trimmed, Accents::Composed);
}

cv::Size statedSize(const nlohmann::json& entry, const char* width, const char* height) {
  const auto side = [&](const char* key) {
    return entry.contains(key) && entry[key].is_number() ? entry[key].get<int>() : 0;
  };
  checkFrameSize(std::max(side(width), 1), std::max(side(height), 1));
  return {side(width), side(height)};
}

std::string fromBase64(const std::string& text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  int held = 0;
  for (const char letter : text) {
    if (kDigits.find(letter) == std::string_view::npos) continue;
    bits = bits << 6 | kDigits.find(letter);
    held = (held + 6) % 8;
    if (held != 6) bytes += char(bits >> held);
  }
  return bytes;
}

/// A stroke for each run of marked pixels in a PNG, whose first pixel lies at `corner`.
std::vector<Stroke> strokesOfPng(const std::string& png, cv::Point2d corner) {
  const cv::Mat1b marked = maskOfNonZero(decodePng(png).pixels);
  std::vector<Stroke> strokes;
  for (int y = 0; y < marked.rows; ++y) {
    for (int x = 0; x < marked.cols; ++x) {
      const cv::Point2d place = corner + cv::Point2d(x, y);
      if (marked(y, x) != 0 && (x == 0 || marked(y, x - 1) == 0)) strokes.push_back({0, 1, {place, place}});
      if (marked(y, x) != 0) strokes.back().points.back() = place;
    }
  }
  return strokes;
}

std::vector<Stroke> labelMeShapes(const nlohmann::json& shape) {
  constexpr double kLineWidth = 10;  // As LabelMe draws lines and points into its masks.
  constexpr int kCircleCorners = 96;
  const std::string type =
      shape.contains("shape_type") && shape["shape_type"].is_string() ? shape["shape_type"] : "polygon";
  std::vector<cv::Point2d> points;
  for (const nlohmann::json& point : shape.at("points"))
    points.emplace_back(point.at(0).get<double>(), point.at(1).get<double>());
  if (type == "mask" && !points.empty()) return strokesOfPng(fromBase64(shape.at("mask")), points.front());
  if (type == "polygon" || (type.ends_with("rectangle") && points.size() == 4)) return {{0, 0, points}};
  if (type == "line" || type == "linestrip" || type == "point") return {{0, kLineWidth, points}};
  if ((type != "rectangle" && type != "circle") || points.size() != 2) {
    throw Error("It has a shape of the type '{}' with {}. Export such shapes as polygons or as a mask.", type,
                countOf(points.size(), "point"));
  }
  const cv::Point2d first = points[0];
  const cv::Point2d second = points[1];
  if (type == "rectangle") return {{0, 0, {first, {second.x, first.y}, second, {first.x, second.y}}}};
  points.resize(kCircleCorners);
  for (int corner = 0; corner < kCircleCorners; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / kCircleCorners;
    points[corner] = first + cv::norm(second - first) * cv::Point2d(std::cos(angle), std::sin(angle));
  }
  return {{0, 0, points}};
}

ImageOutlines labelMeOutlines(const nlohmann::json& document, const std::filesystem::path& file) {
  // The file lies beside its image under the same name; `imagePath` goes stale when both are renamed.
  ImageOutlines outlines{file.filename().string(), statedSize(document, "imageWidth", "imageHeight"), {}};
  for (const nlohmann::json& shape : document.at("shapes")) {
    const std::string name = classNameIn(shape.at("label"));
    for (Stroke& stroke : labelMeShapes(shape)) outlines.shapes.emplace_back(name, std::move(stroke));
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
std::vector<Stroke> strokesOfRuns(const nlohmann::json& encoded, cv::Size image) {
  const cv::Size size(encoded.at("size").at(1).get<int>(), encoded.at("size").at(0).get<int>());
  if (!image.empty() && size != image) throw Error("An object's run lengths are for another size than its image has.");
  const std::int64_t height = size.height;
  const std::int64_t area = height * size.width;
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

std::vector<Stroke> cocoShapes(const nlohmann::json& annotation, cv::Size image) {
  if (!annotation.contains("segmentation") || annotation["segmentation"].empty()) {
    throw Error("An object has only a box, and no outline. Export it for segmentation.");
  }
  const nlohmann::json& segmentation = annotation["segmentation"];
  if (segmentation.is_object()) return strokesOfRuns(segmentation, image);
  std::vector<Stroke> polygons;
  for (const nlohmann::json& corners :
       segmentation.at(0).is_number() ? nlohmann::json::array({segmentation}) : segmentation) {
    Stroke& polygon = polygons.emplace_back();
    for (std::size_t at = 0; at < corners.size(); at += 2) {
      polygon.points.emplace_back(corners.at(at).get<double>(), corners.at(at + 1).get<double>());
    }
  }
  return polygons;
}

double areaOf(const std::vector<Stroke>& shapes) {
  double area = 0;
  for (const auto& [label, width, points, frame] : shapes) {
    if (width > 0) area += points.back().y - points.front().y + 1;
    if (width == 0 && !points.empty()) area += cv::contourArea(std::vector<cv::Point2f>(points.begin(), points.end()));
  }
  return area;
}

/// Fills the pixels whose centres lie inside. As in COCO's own tools, the edges are traced in fifths of a pixel.
void fillCentres(const std::vector<cv::Point2d>& corners, int label, cv::Mat& labels) {
  const auto fifths = [](double place) {
    return int(std::trunc(5 * std::clamp<double>(place, -kLongestSide, kLongestSide) + 0.5));
  };
  std::map<int, std::vector<int>> crossings;
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    const cv::Point2d& next = corners[(corner + 1) % corners.size()];
    cv::Point from(fifths(corners[corner].x), fifths(corners[corner].y));
    cv::Point to(fifths(next.x), fifths(next.y));
    const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    if (steps == std::abs(to.x - from.x) ? to.x < from.x : to.y < from.y) std::swap(from, to);
    cv::Point last = from;
    for (int step = 1; step <= steps; ++step) {
      const cv::Point2d exact = cv::Point2d(from) + cv::Point2d(to - from) / steps * step;
      const cv::Point here(cvFloor(exact.x + 0.5), cvFloor(exact.y + 0.5));
      if (const int left = std::min(last.x, here.x); last.x != here.x && left % 5 == 2 && left / 5 < labels.cols)
        crossings[left / 5].push_back(std::clamp((std::min(last.y, here.y) + 2) / 5, 0, labels.rows));
      last = here;
    }
  }
  for (auto& [x, rows] : crossings) {
    std::ranges::sort(rows);
    for (std::size_t at = 1; at < rows.size(); at += 2) labels.col(x).rowRange(rows[at - 1], rows[at]).setTo(label);
  }
}

std::vector<ImageOutlines> cocoOutlines(const nlohmann::json& document) {
  std::map<nlohmann::json, std::string> classes;
  for (const nlohmann::json& category : document.at("categories"))
    classes[category.at("id")] = classNameIn(category.at("name"));
  std::map<nlohmann::json, std::size_t> places;
  std::vector<ImageOutlines> found;
  for (const nlohmann::json& image : document.at("images")) {
    places[image.at("id")] = found.size();
    found.push_back({image.at("file_name"), statedSize(image, "width", "height"), {}, true});
  }
  // COCO's objects have no order, so the smaller lie on top: a nucleus shows in its cell.
  std::multimap<std::tuple<std::size_t, double, std::string>, std::vector<Stroke>> objects;
  for (const nlohmann::json& annotation : document.at("annotations")) {
    const auto place = places.find(annotation.at("image_id"));
    const auto name = classes.find(annotation.at("category_id"));
    if (place == places.end() || name == classes.end()) throw Error("An object's image or category is not listed.");
    std::vector<Stroke> shapes = cocoShapes(annotation, found[place->second].size);
    const double area = areaOf(shapes);
    objects.emplace(std::tuple(place->second, -area, name->second), std::move(shapes));
  }
  for (auto& [key, shapes] : objects) {
    for (Stroke& stroke : shapes) found[std::get<0>(key)].shapes.emplace_back(std::get<2>(key), std::move(stroke));
  }
  return found;
}

}  // namespace

std::vector<ImageOutlines> readOutlineFile(const std::filesystem::path& file) {
  const std::string text = readTextFile(file);
  const auto refusal = [&](std::string_view cause) {
    return Error("Cannot use the annotations {}: {}", file.string(), cause);
  };
  try {
    const nlohmann::json document = nlohmann::json::parse(text);
    if (document.contains("shapes")) return {labelMeOutlines(document, file)};
    // COCO's captions and lists of images have no categories.
    return document.contains("annotations") && document.contains("categories") ? cocoOutlines(document)
                                                                               : std::vector<ImageOutlines>();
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
  names.erase(kIgnoredClass);
  return names;
}

cv::Mat labelsOfOutlines(const ImageOutlines& outlines, LabelKind kind, const std::vector<std::string>& classes,
                         cv::Size size) {
  const auto labelOf = [&](const std::string& name) {
    return name == kIgnoredClass ? kUnlabelled : int(std::ranges::find(classes, name) - classes.begin());
  };
  cv::Mat labels(outlines.size.empty() ? size : outlines.size, CV_8U,
                 cv::Scalar(kind == LabelKind::Masks ? labelOf(kBackgroundClass) : kUnlabelled));
  for (const auto& [name, shape] : outlines.shapes) {
    outlines.betweenPixels&& shape.width == 0 ? fillCentres(shape.points, labelOf(name), labels)
                                              : drawStroke({labelOf(name), shape.width, shape.points}, labels);
  }
  return labels;
}

}  // namespace lbpw
