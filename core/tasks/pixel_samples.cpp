#include "core/tasks/pixel_samples.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <opencv2/imgproc.hpp>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/image_writer.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/dataset/labels/strokes.hpp"
#include "core/dataset/solids.hpp"
#include "core/dataset/synthetic.hpp"
#include "core/image/feature_maps.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

/// What writes each file, by its path in the sample.
using SampleFiles = std::map<fs::path, std::function<void(const fs::path&)>>;

cv::Mat sampleTexture(int recipe, int index, int side, std::uint64_t seed) {
  return syntheticPicture({.shape = {side, side}, .seed = seed}, recipe, index).frames.front();
}

constexpr int kMosaicSide = 512;
constexpr std::array kMosaicRecipes{0, 2, 4, 6};

std::vector<cv::Point2d> regionCentres(int index, std::uint64_t seed) {
  Random random(deriveSeed(seed, "regions", index));
  std::vector<cv::Point2d> centres{{0.25, 0.25}, {0.75, 0.25}, {0.25, 0.75}, {0.75, 0.75}};
  random.shuffle(centres);
  for (cv::Point2d& centre : centres) {
    centre.x = (centre.x + 0.2 * (random.uniform() - 0.5)) * kMosaicSide;
    centre.y = (centre.y + 0.2 * (random.uniform() - 0.5)) * kMosaicSide;
  }
  return centres;
}

cv::Mat mosaicRegions(int index, std::uint64_t seed) {
  const std::vector<cv::Point2d> centres = regionCentres(index, seed);
  cv::Mat_<std::uint8_t> labels(kMosaicSide, kMosaicSide);
  for (int y = 0; y < labels.rows; ++y) {
    for (int x = 0; x < labels.cols; ++x) {
      const cv::Point2d bent(x + 28 * std::sin(y / 47.0 + index), y + 28 * std::sin(x / 59.0 + 2 * index));
      const auto distance = [&](cv::Point2d centre) { return (centre - bent).dot(centre - bent); };
      labels(y, x) = std::uint8_t(std::ranges::min_element(centres, {}, distance) - centres.begin());
    }
  }
  return labels;
}

SampleFiles mosaicFiles(std::uint64_t seed) {
  const ClassLegend legend = legendOfNames({"weave", "twill", "sand", "wood"});
  SampleFiles files{{kClassNamesFile, [=](const fs::path& file) { writeClassNames(file, legend); }}};
  for (int index = 0; index < 5; ++index) {
    const fs::path side = index < 2 ? "train" : "test";
    const std::string name = fmt::format("mosaic-{}.png", index + 1);
    files[side / "images" / name] = [=](const fs::path& file) {
      const cv::Mat regions = mosaicRegions(index, seed);
      cv::Mat image(regions.size(), CV_8U);
      for (int label = 0; label < legend.size(); ++label) {
        sampleTexture(kMosaicRecipes[label], index, kMosaicSide, seed).copyTo(image, regions == label);
      }
      writeImage(file, image);
    };
    if (side == "train") continue;
    files[side / "masks" / name] = [=](const fs::path& file) {
      writeLabelImage(file, mosaicRegions(index, seed), legend, {}, MadeBy::User);
    };
  }
  files["train/scribbles/mosaic-1.png"] = [=](const fs::path& file) {
    std::vector<Stroke> strokes;
    for (const cv::Point2d centre : regionCentres(0, seed)) {
      strokes.push_back({int(strokes.size()),
                         9,
                         {centre + cv::Point2d(-50, 14), centre - cv::Point2d(0, 8), centre + cv::Point2d(50, 0)}});
    }
    writeLabelImage(file, labelsOfStrokes(strokes, {0, 0, kMosaicSide, kMosaicSide}), legend, {}, MadeBy::User);
  };
  return files;
}

/// Ellipses of log-normal sizes that keep apart.
std::vector<cv::RotatedRect> particlesOf(int index, std::uint64_t seed) {
  Random random(deriveSeed(seed, "particles", index));
  std::vector<cv::RotatedRect> particles{{{256, 256}, {44, 34}, 30}};
  for (int attempt = 0; attempt < 250; ++attempt) {
    const double length = 30 * std::exp(0.25 * random.normal());
    const cv::Point2d place{kMosaicSide * random.uniform(), kMosaicSide * random.uniform()};
    const cv::Size2d axes(length, length * (0.65 + 0.35 * random.uniform()));
    const auto isClear = [&](const cv::RotatedRect& other) {
      return cv::norm(place - cv::Point2d(other.center)) > (length + other.size.width) / 2 + 8;
    };
    if (std::ranges::all_of(particles, isClear)) particles.emplace_back(place, axes, float(180 * random.uniform()));
  }
  return particles;
}

SampleFiles particleFiles(std::uint64_t seed) {
  const ClassLegend legend = legendOfNames({"matrix", "particle"});
  SampleFiles files{{kClassNamesFile, [=](const fs::path& file) { writeClassNames(file, legend); }}};
  for (int index = 0; index < 4; ++index) {
    cv::Mat labels = cv::Mat::zeros(kMosaicSide, kMosaicSide, CV_8U);
    for (const cv::RotatedRect& particle : particlesOf(index, seed)) cv::ellipse(labels, particle, 1, cv::FILLED);
    const fs::path side = index == 0 ? "train" : "test";
    const std::string name = fmt::format("particles-{}.png", index + 1);
    files[side / "images" / name] = [=](const fs::path& file) {
      writeImage(file, cv::Mat(0.4 * sampleTexture(4, index, kMosaicSide, seed) + 30 + blurred(labels * 90, 1)));
    };
    // The strokes are three bars across the image, each pixel of which has its true class.
    cv::Mat given = index == 0 ? cv::Mat(labels.size(), CV_8U, cv::Scalar(kUnlabelled)) : labels;
    for (int top = 124; index == 0 && top < 400; top += 128) {
      const cv::Rect bar(40, top, kMosaicSide - 80, 9);
      labels(bar).copyTo(given(bar));
    }
    files[side / (index == 0 ? "scribbles" : "masks") / name] = [=](const fs::path& file) {
      writeLabelImage(file, given, legend, {}, MadeBy::User);
    };
  }
  return files;
}

constexpr int kFabricSide = 192;
constexpr std::array<std::string_view, 4> kFabricKinds{"good", "hole", "stain", "thread"};

cv::Mat fabricFlaw(std::string_view kind, int index, std::uint64_t seed) {
  Random random(deriveSeed(seed, "flaw", index));
  cv::Point place(30, 30);
  place.x += int(random.below(kFabricSide - 60));
  place.y += int(random.below(kFabricSide - 60));
  const int size = 3 + int(random.below(5));
  cv::Mat mask = cv::Mat::zeros(kFabricSide, kFabricSide, CV_8U);
  if (kind == "hole") cv::circle(mask, place, size, 255, cv::FILLED);
  if (kind == "stain") cv::ellipse(mask, place, {4 * size, 3 * size}, 37.0 * index, 0, 360, 255, cv::FILLED);
  if (kind == "thread") cv::line(mask, place - cv::Point(6 * size, 1), place + cv::Point(6 * size, 1), 255, 3);
  return mask;
}

cv::Mat fabricImage(std::string_view kind, int index, std::uint64_t seed) {
  cv::Mat_<float> levels;
  blurred(sampleTexture(0, index, kFabricSide, seed), 0.7).convertTo(levels, CV_32F, 0.35, 80);
  for (int y = 0; y < levels.rows; ++y) {
    for (int x = 0; x < levels.cols; ++x) levels(y, x) += float(22 * std::sin(1.1 * x + index) * std::sin(0.9 * y));
  }
  cv::Mat opacity;
  fabricFlaw(kind, index, seed).convertTo(opacity, CV_32F, 1.0 / 255);
  const cv::Mat flawed = kind == "stain" ? cv::Mat(levels * 0.85) : cv::Mat(levels * 0.3 + (kind == "hole" ? 45 : 140));
  cv::Mat image;
  cv::Mat(levels + blurred(opacity, kind == "stain" ? 3 : 0.7).mul(flawed - levels)).convertTo(image, CV_8U);
  return image;
}

SampleFiles fabricFiles(std::uint64_t seed) {
  constexpr int kTraining = 40;
  constexpr int kGood = kTraining + 20;
  SampleFiles files;
  for (int index = 0; index < kGood + 18; ++index) {
    const std::string_view kind = kFabricKinds[index < kGood ? 0 : 1 + index % 3];
    files[fmt::format("{}/{}/{:03}.png", index < kTraining ? "train" : "test", kind, index + 1)] =
        [=](const fs::path& file) { writeImage(file, fabricImage(kind, index, seed)); };
    if (index < kGood) continue;
    files[fmt::format("ground_truth/{}/{:03}_mask.png", kind, index + 1)] = [=](const fs::path& file) {
      writeImage(file, fabricFlaw(kind, index, seed));
    };
  }
  return files;
}

void writeSections(const fs::path& file, const std::vector<cv::Mat>& sections) {
  const Geometry geometry{sections[0].cols, sections[0].rows, int(sections.size()), 1, kSolidSpacing};
  writeVolume(file, geometry, [&](const SectionSink& sink) { std::ranges::for_each(sections, sink); });
}

SampleFiles separateSolidFiles(std::uint64_t seed) {
  SampleFiles files;
  for (const auto& [solid, name] : {std::pair(Solid::Rods, "rods"), std::pair(Solid::Grains, "grains")}) {
    for (int index = 1; index <= 15; ++index) {
      files[fmt::format("synthetic-{0}/{0}-{1:02}.tif", name, index)] = [=, solid = solid](const fs::path& file) {
        writeSections(file, syntheticSolid(solid, {40, 40, 12}, deriveSeed(seed, "volume", index)));
      };
    }
  }
  return files;
}

/// On three sections, a broken ring of paint that keeps away from where the solids meet.
std::vector<cv::Mat> strokesOnSolids(const std::vector<cv::Mat>& labels) {
  const cv::Size size = labels[0].size();
  cv::Mat ring = cv::Mat::zeros(size, CV_8U);
  cv::circle(ring, cv::Point(size / 2), size.width / 3, 255, 7);
  return mapped(indicesBelow(labels.size()), [&](std::size_t z) {
    cv::Mat strokes = cv::Mat::zeros(size, CV_8U);
    if (z == 0 || z % (labels.size() / 4) != 0) return strokes;
    cv::Mat edge;
    cv::morphologyEx(labels[z], edge, cv::MORPH_GRADIENT, cv::Mat::ones(13, 13, CV_8U));
    cv::add(labels[z], 1, strokes, ring & (edge == 0));
    return strokes;
  });
}

SampleFiles joinedSolidFiles(std::uint64_t seed) {
  SampleFiles files;
  for (const std::string part : {"train", "test"}) {
    const LabelledSolids solids = syntheticSolids({160, 160, 40}, deriveSeed(seed, part));
    const auto asMask = [](const cv::Mat& labels) { return cv::Mat(labels + 1); };
    const std::vector<cv::Mat> labels =
        part == "train" ? strokesOnSolids(solids.labels) : mapped(solids.labels, asMask);
    files[part + "/images/solids.tif"] = [frames = solids.frames](const fs::path& file) {
      writeSections(file, frames);
    };
    files[part + (part == "train" ? "/scribbles" : "/masks") + "/solids.tif"] = [labels](const fs::path& file) {
      writeSections(file, labels);
    };
  }
  files["classes.csv"] = [](const fs::path& file) { writeAtomically(file, "value,name\n1,rods\n2,grains\n"); };
  return files;
}

/// Grains that lie on one another, of log-normal sizes about `diameter`.
cv::Mat grainImage(double diameter, Random random) {
  constexpr int kSide = 96;
  constexpr int kFine = 2;  // Drawn at this many times the size.
  cv::Mat image(kFine * kSide, kFine * kSide, CV_8U, cv::Scalar(60));
  for (int grain = 0; grain < 5 * kSide * kSide / (diameter * diameter); ++grain) {
    const cv::Point2d place{kFine * kSide * random.uniform(), kFine * kSide * random.uniform()};
    const double length = kFine * diameter * std::exp(0.25 * random.normal());
    const cv::RotatedRect outline{place, cv::Size2d(1.15 * length, 0.87 * length), float(180 * random.uniform())};
    cv::ellipse(image, outline, 90 + 120 * random.uniform(), cv::FILLED);
    cv::ellipse(image, outline, 60, 1);
  }
  cv::resize(image, image, {kSide, kSide}, 0, 0, cv::INTER_AREA);
  cv::Mat noise(image.size(), CV_16S);
  cv::RNG(random.next()).fill(noise, cv::RNG::NORMAL, 0, 6);
  cv::add(image, noise, image, cv::noArray(), CV_8U);
  return image;
}

SampleFiles grainFiles(std::uint64_t seed) {
  SampleFiles files;
  std::string table = "path,grain size (px)\n";
  for (int index = 0; index < 120; ++index) {
    Random random(deriveSeed(seed, "grains", index));
    const double diameter = 5 * std::pow(5, random.uniform());
    const std::string name = fmt::format("images/{:03}.png", index + 1);
    table += fmt::format("{},{:.2f}\n", name, diameter);
    files[name] = [=](const fs::path& file) { writeImage(file, grainImage(diameter, random)); };
  }
  files["sizes.csv"] = [=](const fs::path& file) { writeAtomically(file, table); };
  return files;
}

void writeSampleFiles(const SampleFiles& files, const fs::path& folder, const Job& job) try {
  fs::create_directories(folder);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const bool own = entry.is_directory() || files.contains(entry.path().lexically_relative(folder));
    if ((own && !entry.is_symlink()) || isLitter(entry.path().filename().string())) continue;
    throw Error(
        fmt::format("{} already holds {}. Choose an empty or a new folder.", folder.string(), entry.path().string()));
  }
  for (const auto& [name, write] : files) fs::create_directories((folder / name).parent_path());
  parallelFor(files.size(), job, [&](std::size_t index) {
    const auto& [name, write] = *std::next(files.begin(), std::ptrdiff_t(index));
    write(folder / name);
  });
} catch (const fs::filesystem_error& failure) {
  throw Error(fmt::format("Cannot write {}: {}.", failure.path1().string(), failure.code().message()));
}

}  // namespace

void writePixelSample(TaskKind task, const fs::path& folder, std::uint64_t seed, const Job& job) {
  writeSampleFiles(task == TaskKind::Segment   ? mosaicFiles(seed)
                   : task == TaskKind::Regress ? grainFiles(seed)
                                               : fabricFiles(seed),
                   folder, job);
}

void writeSolidsSample(TaskKind task, const fs::path& folder, std::uint64_t seed, const Job& job) {
  if (task != TaskKind::Classify && task != TaskKind::Segment)
    throw Error("The sample of volumes is one to classify or to segment.");
  writeSampleFiles(task == TaskKind::Segment ? joinedSolidFiles(seed) : separateSolidFiles(seed), folder, job);
}

void writeParticleSample(const fs::path& folder, std::uint64_t seed, const Job& job) {
  writeSampleFiles(particleFiles(seed), folder, job);
}

}  // namespace lbpw
