#include "core/dataset/labels/mask_classes.hpp"

#include <map>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/names.hpp"

namespace lbpw {
namespace {

/// The grey that a value of fewer than 8 bits shows, and any other value itself.
int shownValue(const PixelClass& one) {
  return one.value < 256 && one.colour == (one.colour & 255) * 0x010101 ? int(one.colour & 255) : one.value;
}

/// By value, or else by colour. A table of colours alone names masks of values in the order of its rows.
void applyNames(const std::vector<ClassName>& names, ClassLegend& legend) {
  const auto hasColour = [&](const PixelClass& one) {
    return std::ranges::count(names, one.colour, &ClassName::colour);
  };
  const bool valued = legend.coding != MaskCoding::Colours;
  const bool inOrder = valued && std::ranges::none_of(names, [](const ClassName& row) { return bool(row.value); }) &&
                       !std::ranges::all_of(legend.classes, hasColour) &&
                       std::ranges::max(legend.classes, {}, &PixelClass::value).value < std::ssize(names);
  for (PixelClass& one : legend.classes) {
    auto row = valued ? std::ranges::find(names, one.value, &ClassName::value) : names.end();
    if (row == names.end()) row = std::ranges::find(names, one.colour, &ClassName::colour);
    if (inOrder) row = names.begin() + one.value;
    if (row != names.end()) one.name = row->name;
  }
}

}  // namespace

MaskSummary summaryOf(const FileLabels& mask, LabelKind kind) {
  MaskSummary summary{mask.legend, mask.palette, kind};
  const std::vector<PixelClass>& classes = mask.legend.classes;
  const auto zero = std::ranges::find_if(classes, [&](const PixelClass& one) {
    return mask.legend.coding == MaskCoding::Colours ? one.colour == 0 : one.value == 0;
  });
  if (kind == LabelKind::Scribbles || zero == classes.end() || classes.size() < 2) return summary;
  const cv::Mat painted = (mask.labels != int(zero - classes.begin())) & (mask.labels != kUnlabelled);
  const int area = cv::countNonZero(painted);
  if (4 * std::size_t(area) > painted.total()) return summary;
  cv::Mat depth;
  cv::distanceTransform(painted, depth, cv::DIST_L1, 3, CV_8U);
  const double radius = cv::norm(depth, cv::NORM_INF);
  summary.looksPainted = radius <= 4 + std::min(painted.rows, painted.cols) / 32.0 && area > 8 * radius * radius;
  return summary;
}

void addSection(MaskSummary& summary, const MaskSummary& section) {
  std::vector<PixelClass>& classes = summary.legend.classes;
  if (section.legend.size() > 1)
    summary.looksPainted = section.looksPainted && (summary.looksPainted || classes.size() < 2);
  for (const PixelClass& one : section.legend.classes) {
    // MaskClasses refuses too many.
    if (classes.size() <= kMostPixelClasses && std::ranges::count(classes, one) == 0) classes.push_back(one);
  }
  if (section.legend.coding == MaskCoding::Values) return;
  summary.legend.coding = section.legend.coding;
  summary.palette = section.palette;
}

MaskClasses::MaskClasses(const std::vector<MaskSummary>& masks, const std::vector<std::filesystem::path>& nameFiles,
                         std::vector<std::string>& warnings) {
  const std::vector<std::vector<ClassName>> tables = mapped(nameFiles, readClassNames);
  for (const std::vector<ClassName>& table : tables) {
    for (const ClassName& row : table) plainValues_.insert(row.value.value_or(0));
  }
  mergeForegrounds(masks, warnings);
  gather(masks);
  if (legend_.classes.empty()) return;
  for (const std::vector<ClassName>& table : tables) applyNames(table, legend_);
  trainingClassCount_ -= int(std::ranges::count(legend_.classes.begin(), legend_.classes.begin() + trainingClassCount_,
                                                kIgnoredClass, &PixelClass::name));
  std::erase_if(legend_.classes, [](const PixelClass& one) { return one.name == kIgnoredClass; });
  std::vector<std::string> unnamed;
  for (int label = 0; label < legend_.size(); ++label) {
    PixelClass& one = legend_.classes[label];
    if (one.name.empty()) unnamed.push_back(one.name = keyInMask(one, legend_.coding));
    if (legend_.coding == MaskCoding::Values) one.colour = distinctColour(label);
  }
  if (!unnamed.empty() && !nameFiles.empty())
    warnings.push_back(fmt::format("{} has no name for {} in the masks.", nameFiles[0].string(), someNames(unnamed)));

  // Cracks look like strokes of one class, and whoever names the 0 means it.
  const auto isMarked = [](const MaskSummary& mask) { return mask.training && mask.legend.size() > 1; };
  const auto painted = std::ranges::count_if(masks, &MaskSummary::looksPainted);
  if (legend_.size() < 3 || unnamed.empty() || 4 * painted <= 3 * std::ranges::count_if(masks, isMarked)) return;
  warnings.push_back(fmt::format(
      "The masks, such as that in {}, look like strokes, and what is not painted is learned as a class. If it is "
      "unlabelled, give them as scribbles: call their folder 'scribbles', or in Python pass scribbles=True.",
      std::ranges::find_if(masks, &MaskSummary::looksPainted)->name.string()));
}

/// One program saves a mask of two classes as 0 and 1, and another as 0 and white.
void MaskClasses::mergeForegrounds(const std::vector<MaskSummary>& masks, std::vector<std::string>& warnings) {
  std::map<int, std::filesystem::path> examples;
  for (const MaskSummary& mask : masks) {
    const auto marks = std::ranges::count_if(mask.legend.classes, &PixelClass::value);
    if (mask.kind == LabelKind::Scribbles || mask.legend.coding != MaskCoding::Values || marks > 1) return;
    for (const PixelClass& one : mask.legend.classes) {
      if (one.value != 0 && one.value != 1 && one.value != 255 && one.value != 65535) return;
      if (one.value != 0) examples.emplace(one.value, mask.name);
    }
  }
  const auto isNamed = [&](const auto& example) { return plainValues_.contains(example.first); };
  if (examples.size() < 2 || std::ranges::count_if(examples, isNamed) > 1) return;
  const auto named = std::ranges::find_if(examples, isNamed);
  foreground_ = named == examples.end() ? examples.rbegin()->first : named->first;
  warnings.push_back(fmt::format(
      "The mask {} has 0 and {}, and {} has 0 and {}. They are read as the same two classes; if they are three, name "
      "each in classes.csv.",
      examples.begin()->second.string(), examples.begin()->first, examples.rbegin()->second.string(),
      examples.rbegin()->first));
}

void MaskClasses::gather(const std::vector<MaskSummary>& masks) {
  std::set<MaskCoding> codings;
  cv::Mat palette;
  bool onePalette = true;
  for (const MaskSummary& mask : masks) {
    // A file of black alone says nothing of how the others are coded.
    const auto speaks = [](const PixelClass& one) { return one.colour != 0 || one.value != 0; };
    if (std::ranges::any_of(mask.legend.classes, speaks)) codings.insert(mask.legend.coding);
    for (const PixelClass& one : mask.legend.classes) {
      if (shownValue(one) == one.value) plainValues_.insert(one.value);
    }
    if (mask.legend.coding != MaskCoding::Palette) continue;
    const cv::Range shared(0, std::min(palette.rows, mask.palette.rows));
    onePalette &= shared.empty() || cv::norm(palette.rowRange(shared), mask.palette.rowRange(shared)) == 0;
    if (mask.palette.rows > palette.rows) palette = mask.palette;
  }
  // Palettes that differ were rearranged by a program, and only their colours agree.
  const bool colours = codings.contains(MaskCoding::Colours);
  byColour_ = colours || codings == std::set{MaskCoding::Palette};
  byValue_ = !byColour_ || (!colours && onePalette);
  std::vector<PixelClass>& classes = legend_.classes;
  for (const bool training : {true, false}) {
    for (const MaskSummary& mask : masks) {
      for (const PixelClass& one : mask.legend.classes) {
        if (mask.training != training || labelOf(one) != kUnlabelled) continue;
        classes.push_back({{}, valueOf(one), one.colour});
        if (legend_.size() <= kMostPixelClasses) continue;
        throw Error(
            "The masks have more than {} values or colours between them, which is the most classes that a segmenter "
            "takes. If each object has a value of its own, give all of a class the same.",
            kMostPixelClasses);
      }
    }
    std::ranges::stable_sort(classes.begin() + trainingClassCount_, classes.end(), {},
                             [&](const PixelClass& one) { return colours ? int(one.colour) : one.value; });
    if (training) trainingClassCount_ = legend_.size();
  }
  const auto hasOwnIndex = [&](const PixelClass& one) {
    return std::ranges::count(classes, one.value, &PixelClass::value) == 1;
  };
  if (byColour_)
    legend_.coding = !colours && std::ranges::all_of(classes, hasOwnIndex) ? MaskCoding::Palette : MaskCoding::Colours;
}

int MaskClasses::valueOf(const PixelClass& one) const {
  if (foreground_ != 0 && one.value != 0) return foreground_;
  // An optimiser packs a mask of 0 and 255 into one bit.
  const bool packed = !byColour_ && plainValues_.contains(shownValue(one)) && !plainValues_.contains(one.value);
  return packed ? shownValue(one) : one.value;
}

int MaskClasses::labelOf(const PixelClass& one) const {
  const auto found = std::ranges::find_if(legend_.classes, [&, value = valueOf(one)](const PixelClass& other) {
    return (!byValue_ || other.value == value) && (!byColour_ || other.colour == one.colour);
  });
  return found == legend_.classes.end() ? kUnlabelled : int(found - legend_.classes.begin());
}

std::vector<int> MaskClasses::in(const MaskSummary& mask) const {
  std::set<int> labels;
  for (const PixelClass& one : mask.legend.classes) labels.insert(labelOf(one));
  labels.erase(kUnlabelled);
  return {labels.begin(), labels.end()};
}

cv::Mat MaskClasses::labelsOf(const FileLabels& mask) const {
  cv::Mat1b table(1, 256, kUnlabelled);
  for (int label = 0; label < mask.legend.size(); ++label)
    table(label) = std::uint8_t(labelOf(mask.legend.classes[label]));
  cv::Mat labels;
  cv::LUT(mask.labels, table, labels);
  return labels;
}

}  // namespace lbpw
