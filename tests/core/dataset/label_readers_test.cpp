// What a writer of each format stores is what is read.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <tiffio.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>
#include <random>

#include "core/codecs/image_writer.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/dataset/labels/mask_file.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

using nlohmann::json;

/// One image whose labels are drawn at random.
struct DrawnLabels {
  explicit DrawnLabels(std::uint64_t seed) : random(seed) {
    folder.image("images/a.png", noiseImage(1, CV_8UC1, size));
  }

  cv::Rect box() {
    const cv::Point corner(random.uniform(0, size.width - 2), random.uniform(1, size.height - 2));
    return {corner,
            cv::Size(random.uniform(2, size.width - corner.x + 1), random.uniform(2, size.height - corner.y + 1))};
  }
  /// Boxes of the classes from 0 to `count` − 1, each of which occurs.
  cv::Mat classes(int count) {
    cv::Mat labels = cv::Mat::zeros(size, CV_8U);
    for (int label = 0; label < count; ++label) {
      labels(box()).setTo(label);
      labels.at<uchar>(0, label) = uchar(label);
    }
    return labels;
  }
  Dataset listed() const { return listDataset({.path = folder.path(), .mapsAsLabels = true}, TaskKind::Segment); }
  cv::Mat read() const { return listed().samples.at(0).pixelLabels->read(size); }
  void writeCoco(const json& objects) const {
    const json image{{"id", 7}, {"file_name", "a.png"}, {"width", size.width}, {"height", size.height}};
    const json categories{{{"id", 5}, {"name", "cell"}}, {{"id", 3}, {"name", "nucleus"}}};
    folder.write("coco.json",
                 json{{"images", json::array({image})}, {"categories", categories}, {"annotations", objects}}.dump());
  }

  cv::RNG random;
  cv::Size size{random.uniform(9, 50), random.uniform(9, 50)};
  SampleFolder folder;
};

RC_GTEST_PROP(LabelReaders, MasksAndTheirNamesComeBackInEveryCodingWithTheirNoData, (std::uint64_t seed)) {
  DrawnLabels drawn(seed);
  ClassLegend legend{.coding = MaskCoding(drawn.random.uniform(0, 3))};
  const int step = legend.coding == MaskCoding::Values && drawn.random(2) == 0 ? 9000 : 40;
  legend.classes.resize(drawn.random.uniform(2, 6));
  for (int label = 0; label < legend.size(); ++label) {
    legend.classes[label] = {fmt::format("class, \"{}\"", label), label * step + int(drawn.random(2)),
                             std::uint32_t(label * 0x300000 + 1 + drawn.random(255))};
  }
  cv::Mat labels = drawn.classes(legend.size());
  if (drawn.random(2) == 0) labels(drawn.box()).setTo(kUnlabelled);
  writeLabelImage(drawn.folder.file(drawn.random(2) == 0 ? "masks/a.png" : "masks/a.tif"), labels, legend);
  writeClassNames(drawn.folder.file(kClassNamesFile), legend);
  RC_ASSERT(drawn.listed().classes == legend.names());
  RC_ASSERT(samePixels(drawn.read(), labels));
}

RC_GTEST_PROP(LabelReaders, PackedTiffsGiveTheirStoredValuesWhicheverIsWhite, (std::uint64_t seed)) {
  DrawnLabels drawn(seed);
  const int bits = 1 << drawn.random(4);
  const int count = bits == 1 ? 2 : 3;
  const cv::Mat1b labels = drawn.classes(count);
  TIFF* out = TIFFOpen(drawn.folder.file("masks/a.tif").c_str(), "w");
  for (const auto& [tag, value] : std::map<int, int>{{TIFFTAG_IMAGEWIDTH, labels.cols},
                                                     {TIFFTAG_IMAGELENGTH, labels.rows},
                                                     {TIFFTAG_BITSPERSAMPLE, bits},
                                                     {TIFFTAG_PHOTOMETRIC, int(drawn.random(2))}}) {
    TIFFSetField(out, tag, value);
  }
  for (int y = 0; y < labels.rows; ++y) {
    std::vector<uchar> row(labels.cols);
    for (int x = 0; x < labels.cols; ++x) row[x * bits / 8] |= labels(y, x) << (8 - bits - x * bits % 8);
    TIFFWriteScanline(out, row.data(), y);
  }
  TIFFClose(out);
  RC_ASSERT(drawn.listed().classes.back() == std::to_string(count - 1));
  RC_ASSERT(samePixels(drawn.read(), labels));
}

RC_GTEST_PROP(LabelReaders, TheColumnsOfClassNamesMayComeInAnyOrder, (std::uint64_t seed)) {
  DrawnLabels drawn(seed);
  std::vector<std::array<std::string, 3>> columns{
      {"Class Name", "oak", "7"}, {"id", "4", "9"}, {"R", "1", "4"}, {"G", "2", "5"}, {"B", "3", "6"},
      {"note", "x", ""}};
  std::ranges::shuffle(columns, std::mt19937_64(seed));
  const char separator = ",;\t"[drawn.random(3)];
  std::string text;
  for (int row = 0; row < 3; ++row) {
    for (const auto& column : columns) text += column[row] + separator;
    text.back() = '\n';
  }
  const std::vector<ClassName> names = readClassNames(drawn.folder.write(kClassNamesFile, text));
  RC_ASSERT(names.size() == 2U);
  RC_ASSERT((names[0].name == "oak" && names[0].value == 4 && names[0].colour == 0x010203U));
  RC_ASSERT((names[1].name == "7" && names[1].value == 9 && names[1].colour == 0x040506U));
}

TEST(ClassNames, ASpreadsheetsErrorIsNoValue) {
  const ScratchFolder folder;
  const auto file = folder.write(kClassNamesFile, "value,colour,name\n1,#ff0000,oak\n#REF!,#00ff00,ash\n");
  EXPECT_THAT([&] { readClassNames(file); }, refusesWith("#REF! is neither a value nor a colour"));
}

/// Down the columns, as numbers or as COCO's text.
json runLengthsOf(const cv::Mat& marked, bool asText) {
  std::vector<int> runs{0};
  for (const uchar pixel : cv::Mat1b(marked.t())) {
    if ((pixel != 0) == (runs.size() % 2 == 1)) runs.push_back(0);
    ++runs.back();
  }
  std::string text;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    int rest = runs[at] - (at > 2 ? runs[at - 2] : 0);
    for (bool more = true; more;) {
      const int low = rest & 31;
      rest >>= 5;
      more = rest != (low < 16 ? 0 : -1);
      text += char('0' + low + (more ? 32 : 0));
    }
  }
  return {{"size", {marked.rows, marked.cols}}, {"counts", asText ? json(text) : json(runs)}};
}

RC_GTEST_PROP(LabelReaders, CocoRunLengthsComeBackWithTheSmallerObjectOnTopInEitherOrder, (std::uint64_t seed)) {
  DrawnLabels drawn(seed);
  const cv::Mat cell = noiseImage(int(seed % 1000), CV_8UC1, drawn.size) > 80;
  cv::Mat nucleus = cv::Mat::zeros(drawn.size, CV_8U);
  const cv::Rect inner = drawn.box();
  cell(inner).copyTo(nucleus(inner));
  RC_PRE(cv::countNonZero(nucleus) > 0 && cv::countNonZero(nucleus) < cv::countNonZero(cell));
  json objects = json::array();
  for (const auto& [category, marked] : {std::pair(5, cell), {3, nucleus}}) {
    objects.push_back({{"image_id", 7},
                       {"category_id", category},
                       {"iscrowd", drawn.random(2)},
                       {"segmentation", runLengthsOf(marked, drawn.random(2) == 0)}});
  }
  if (drawn.random(2) == 0) std::swap(objects[0], objects[1]);
  drawn.writeCoco(objects);
  RC_ASSERT(samePixels(drawn.read(), cell / 255 + nucleus / 255));
}

RC_GTEST_PROP(LabelReaders, ACocoPolygonHasThePixelsWhoseCentresItHolds, (std::uint64_t seed)) {
  DrawnLabels drawn(seed);
  std::vector<cv::Point2f> corners(drawn.random.uniform(3, 8));
  json numbers = json::array();
  for (cv::Point2f& corner : corners) {
    corner = {drawn.random.uniform(0.F, 55.F), drawn.random.uniform(0.F, 55.F)};
    numbers.insert(numbers.end(), {corner.x, corner.y});
  }
  drawn.writeCoco(json::array({{{"image_id", 7}, {"category_id", 5}, {"segmentation", json::array({numbers})}}}));
  const cv::Mat1b labels = drawn.read();
  for (auto pixel = labels.begin(); pixel != labels.end(); ++pixel) {
    const double inside = cv::pointPolygonTest(corners, cv::Point2f(pixel.pos()) + cv::Point2f(0.5, 0.5), true);
    // Corners and edges are rounded to fifths of a pixel.
    if (std::abs(inside) > 0.3) RC_ASSERT(int(*pixel) == int(inside > 0));
  }
}

std::string base64Of(const std::string& bytes) {
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const int pair = uchar(bytes[bit / 8]) << 8 | uchar(bytes[bit / 8 + 1]);
    text += "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[pair >> (10 - bit % 8) & 63];
  }
  return text + std::string((4 - text.size() % 4) % 4, '=');
}

RC_GTEST_PROP(LabelReaders, LabelMeShapesHoldTheirOutlinesAndLaterOnesLieOnTop, (std::uint64_t seed)) {
  DrawnLabels drawn(seed);
  cv::Mat expected = cv::Mat::zeros(drawn.size, CV_8U);
  json shapes = json::array();
  for (int label = 1; label <= 3; ++label) {
    const cv::Rect box = drawn.box();
    const cv::Point last = box.br() - cv::Point(1, 1);
    const std::string type = std::array{"rectangle", "polygon", "mask"}[drawn.random(3)];
    json shape{
        {"label", fmt::format("c{}", label)}, {"shape_type", type}, {"points", {{box.x, box.y}, {last.x, last.y}}}};
    if (type == "polygon") shape["points"] = {{box.x, box.y}, {last.x, box.y}, {last.x, last.y}, {box.x, last.y}};
    cv::Mat marked(box.size(), CV_8U, cv::Scalar(255));
    if (type == "mask") {
      marked = noiseImage(label, CV_8UC1, box.size()) > 100;
      marked.at<uchar>(0) = 255;
      shape["mask"] = base64Of(encodeImage("mask.png", {marked}));
    }
    expected(box).setTo(label, marked);
    shapes.push_back(shape);
  }
  drawn.folder.write("images/a.json", json{{"shapes", shapes}}.dump());
  RC_ASSERT(samePixels(drawn.read(), expected));
}

RC_GTEST_PROP(LabelReaders, TheMaskOfADefectIsTheSameInEveryValueAndDepth, (std::uint64_t seed)) {
  DrawnLabels drawn(seed);
  const cv::Mat marked = drawn.classes(2);
  const std::array masks{marked, cv::Mat(marked * drawn.random.uniform(2, 256)), converted(marked, CV_16U, 65535),
                         converted(marked, CV_32F)};
  for (const cv::Mat& mask : masks)
    RC_ASSERT(samePixels(readBinaryMask(drawn.folder.tiff("m.tif", {mask})), marked * 255));
}

}  // namespace
}  // namespace lbpw::testing
