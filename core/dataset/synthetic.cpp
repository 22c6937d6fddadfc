#include "core/dataset/synthetic.hpp"

#include <array>
#include <fstream>
#include <set>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/system.hpp"
#include "core/codecs/folder_walk.hpp"
#include "core/codecs/frame_reader.hpp"
#include "core/codecs/image_writer.hpp"

namespace lbpw {
namespace {

/// A band of spatial frequencies.
struct WaveBand {
  double period = 1;   ///< Pixels from crest to crest.
  double degrees = 0;  ///< The direction across the crests.
  double spread = 0;   ///< Of the direction, in degrees; 90 and more is nearly none.
  double strength = 0;
};

struct TextureRecipe {
  const char* name;
  std::array<WaveBand, 2> bands;
  cv::Point2d drift;  ///< Pixels a frame, in clips.
};

// Classes come in pairs that look alike. Grain drowns most of what adjacent pixels say about waves this long, so there
// is more to learn two pixels away, and in some directions than in others.
const std::array<TextureRecipe, 8> kRecipes = {{
    {"fine-weave", {{{10, 0, 10, 1}, {10, 90, 10, 1}}}, {1.5, 0}},
    {"coarse-weave", {{{13, 0, 10, 1}, {13, 90, 10, 1}}}, {1.2, 0}},
    {"twill", {{{11, 45, 10, 1}, {24, 135, 15, 0.6}}}, {0, 1.5}},
    {"steep-twill", {{{11, 30, 10, 1}, {24, 120, 15, 0.6}}}, {0.5, 1.5}},
    {"sand", {{{10, 0, 180, 1}, {28, 0, 180, 0.6}}}, {0, 0}},
    {"gravel", {{{14, 0, 180, 1}, {28, 0, 180, 0.6}}}, {0, 0.5}},
    {"wood-grain", {{{10, 90, 8, 0.8}, {32, 90, 8, 1}}}, {-1.5, 0}},
    {"ripples", {{{14, 90, 18, 1}, {32, 90, 18, 0.8}}}, {-1.5, 0.5}},
}};

std::string syntheticClassName(int label) {
  const std::size_t round = label / kRecipes.size();
  return fmt::format("synthetic-{}{}", kRecipes[label % kRecipes.size()].name,
                     round > 0 ? fmt::format("-{}", round + 1) : "");
}

/// The class's recipe as one sample has it: turned and scaled a little. Classes beyond the table are turned further.
TextureRecipe variedRecipe(int label, Random& random) {
  TextureRecipe recipe = kRecipes[label % kRecipes.size()];
  const int round = label / int(kRecipes.size());
  const double turn = 37 * round + 4 * random.normal();
  const double zoom = std::exp(-0.12 * (round % 5) + 0.04 * random.normal());
  for (WaveBand& band : recipe.bands) {
    band.degrees += turn;
    band.period *= zoom;
  }
  const double radians = turn * std::numbers::pi / 180;
  const double down = random.normal();
  const cv::Point2d drift = recipe.drift + 0.15 * cv::Point2d(random.normal(), down);
  recipe.drift = cv::Matx22d(std::cos(radians), -std::sin(radians), std::sin(radians), std::cos(radians)) * drift;
  return recipe;
}

/// The amplitude of the band at a frequency in cycles a pixel, scaled so that every band has about the same power.
double bandAmplitude(const WaveBand& band, double frequency, double degrees) {
  constexpr double kBandwidth = 0.18;
  const double radial = (frequency * band.period - 1) / kBandwidth;
  const double angular = std::remainder(degrees - band.degrees, 180) / band.spread;
  const double distance = radial * radial + angular * angular;
  return distance > 16
             ? 0
             : band.strength * band.period / std::sqrt(std::min(band.spread, 100.0)) * std::exp(-distance / 2);
}

/// Two independent random fields of unit variance with the recipe's spectrum, which tile the plane.
std::array<cv::Mat, 2> randomFields(const TextureRecipe& recipe, cv::Size size, Random& random) {
  cv::Mat_<cv::Vec2f> spectrum(size);
  cv::RNG(random.next()).fill(spectrum, cv::RNG::NORMAL, 0, 1);
  for (int y = 0; y < size.height; ++y) {
    const double down = std::remainder(double(y) / size.height, 1);
    for (int x = 0; x < size.width; ++x) {
      const double across = std::remainder(double(x) / size.width, 1);
      const double frequency = std::sqrt(across * across + down * down);
      const double degrees = std::atan2(down, across) * 180 / std::numbers::pi;
      double amplitude = 0.012 / (frequency + 0.01);  // Uneven shading.
      for (const WaveBand& band : recipe.bands) amplitude += bandAmplitude(band, frequency, degrees);
      spectrum(y, x) *= float(amplitude);
    }
  }
  cv::dft(spectrum, spectrum, cv::DFT_INVERSE);
  spectrum *= std::sqrt(2.0 * size.area()) / cv::norm(spectrum);
  std::array<cv::Mat, 2> fields;
  cv::split(spectrum, fields.data());
  return fields;
}

void checkSyntheticSpec(const SyntheticSpec& spec) {
  if (spec.classes < 1 || spec.perClass < 1 || spec.shape.frames < 1 ||
      std::min(spec.shape.width, spec.shape.height) < 3) {
    throw Error("A synthetic dataset needs at least one class, one sample a class, one frame and 3×3 pixels.");
  }
  checkFrameSize(spec.shape.width, spec.shape.height);
  checkFrameCount(spec.shape.frames);
}

fs::path syntheticFileName(const SyntheticSpec& spec, int label, int index) {
  const std::string name = syntheticClassName(label);
  return fs::path(name) / fmt::format("{}-{:03}.{}", name, index + 1, spec.shape.frames > 1 ? "tif" : "png");
}

void refuseForeignFiles(const SyntheticSpec& spec, const fs::path& folder) {
  std::set<fs::path> own;
  for (int label = 0; label < spec.classes; ++label) {
    own.insert(folder / syntheticClassName(label));
    for (int index = 0; index < spec.perClass; ++index) own.insert(folder / syntheticFileName(spec, label, index));
  }
  for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
    if (isLitter(at->path().filename().string())) {
      at.disable_recursion_pending();
    } else if (!own.contains(at->path()) || at->is_symlink()) {
      throw Error("{} already holds {}. Choose an empty or a new folder.", folder.string(), at->path().string());
    }
  }
}

}  // namespace

SyntheticSpec builtInSample(MediaKind kind) {
  return kind == MediaKind::Image ? SyntheticSpec{}
                                  : SyntheticSpec{.classes = 8, .perClass = 16, .shape = {48, 48, 20}};
}

Picture syntheticPicture(const SyntheticSpec& spec, int label, int index) {
  checkSyntheticSpec(spec);
  Random random(deriveSeed(deriveSeed(spec.seed, "class", label), "sample", index));
  const TextureRecipe recipe = variedRecipe(label, random);
  const cv::Size size(spec.shape.width, spec.shape.height);
  std::array<cv::Mat, 2> fields = randomFields(recipe, size, random);
  if (spec.shape.frames > 1) {
    for (cv::Mat& field : fields) field = cv::repeat(field, 2, 2);
  }
  const double brightness = 128 + 8 * random.normal();
  const double contrast = 30 + 10 * random.uniform();
  const double noiseLimit = contrast * (0.9 + 0.5 * random.uniform());
  const double churn = 0.15 + 0.2 * random.uniform();  // Radians a frame by which one field turns into the other.

  cv::RNG grain(random.next());
  cv::Mat levels, noise(size, CV_32F);
  Picture picture;
  for (int time = 0; time < spec.shape.frames; ++time) {
    const auto wrapped = [&](double speed, int period) { return (cvRound(-speed * time) % period + period) % period; };
    const cv::Rect view({wrapped(recipe.drift.x, size.width), wrapped(recipe.drift.y, size.height)}, size);
    cv::addWeighted(fields[0](view), contrast * std::cos(churn * time), fields[1](view),
                    contrast * std::sin(churn * time), brightness, levels);
    grain.fill(noise, cv::RNG::UNIFORM, -noiseLimit, noiseLimit);
    levels += noise;
    levels.convertTo(picture.frames.emplace_back(), CV_8U);
  }
  return picture;
}

void writeSyntheticDataset(const SyntheticSpec& spec, const fs::path& folder, const Job& job) try {
  checkSyntheticSpec(spec);
  fs::create_directories(folder);
  refuseForeignFiles(spec, folder);
  for (int label = 0; label < spec.classes; ++label) fs::create_directory(folder / syntheticClassName(label));
  parallelFor(std::size_t(spec.classes) * spec.perClass, job.part(0, 1, "Generating samples"), [&](std::size_t sample) {
    const int label = int(sample / spec.perClass);
    const int index = int(sample % spec.perClass);
    const fs::path file = folder / syntheticFileName(spec, label, index);
    // Renamed when whole, as another window may be reading the same sample. It is not worth a wait for the disk.
    const fs::path draft = file.parent_path() / fmt::format(".{}-{}", processNumber(), file.filename().string());
    std::ofstream stream(draft, std::ios::binary);
    stream << encodeImage(file, syntheticPicture(spec, label, index).frames);
    stream.close();
    if (!stream) {
      fs::remove(draft);
      throw Error("Cannot write {}. The disk may be full or read-only.", file.string());
    }
    fs::rename(draft, file);
  });
} catch (const fs::filesystem_error& failure) {
  throw Error("Cannot write {}: {}.", failure.path1().string(), failure.code().message());
}

}  // namespace lbpw
