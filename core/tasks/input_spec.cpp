#include "core/tasks/input_spec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/base/lists.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/names.hpp"
#include "core/codecs/prepared_sample.hpp"
#include "core/dataset/dataset_json.hpp"
#include "core/tasks/task.hpp"

namespace lbpw {
namespace {

int bandsIn(const Picture& picture) { return picture.bands.empty() ? 1 : picture.bands.channels(); }
int bandsIn(const Media& media) { return bandsIn(media.still()); }
int bandsIn(const Volume& volume) { return bandsIn(volume.frame(0, {0, 1})); }

int storedBits(const SampleLevels& levels) {
  if (levels.storedAsBytes) return 8;
  return levels.coding >= PixelCoding::Times257 && levels.coding <= PixelCoding::Words ? 16 : 0;
}

}  // namespace

void InputSpec::requireSuitable(const Shape& shape) const {
  if (!takesAnyStack && (shape.frames > 1) != (kind == MediaKind::Clip)) {
    throw Error(shape.frames > 1
                    ? "It is a clip, and the model takes images. A classifier's timeline labels it frame by frame."
                    : "It is an image, and the model classifies clips.");
  }
  const Shape& least = needs.leastShape;
  if (shape.width < least.width || shape.height < least.height) {
    throw Error(fmt::format("It is too small: {}×{} pixels, and the model needs {}×{}.", shape.width, shape.height,
                            least.width, least.height));
  }
  if (shape.frames < least.frames)
    throw Error(fmt::format("It is too short: {} frames, and the model needs {}.", shape.frames, least.frames));
}

StackOptions InputSpec::stackOptions(StackOptions given) const {
  if (takesAnyStack) return given;
  given.volumes = grid.has_value();
  given.grid = grid ? std::optional(grid->spacing) : std::nullopt;
  return given;
}

PreparedSample InputSpec::prepare(SampleSource source, const Job& job) const {
  source.region.stack = stackOptions(source.region.stack);
  return {std::move(source), {preprocessing, needs.colour}, job};
}

Media InputSpec::open(const SampleSource& source, const Job& job) const {
  const PreparedSample sample = prepare(source, job);
  if (grid && !sample.geometry().isVolume()) {
    throw Error(sample.shape().frames > 1 ? "It is a clip, and the model takes volumes."
                                          : "It is an image, and the model takes volumes. If the images of a folder "
                                            "are the sections of one, add --volumes.");
  }
  Media media = sample.media(white, job);
  media.scaleIsUncertain |= hasOtherBits(sample.facts().levels);
  requireSuitable(media.shape());
  requireBands(bandsIn(media));
  return media;
}

Volume InputSpec::openVolume(const SampleSource& source, const Job& job) const {
  const PreparedSample sample = prepare(source, job);
  requireSuitable(sample.shape());
  Volume volume(sample, white, job);
  requireBands(bandsIn(volume));
  return volume;
}

bool InputSpec::hasOtherBits(const SampleLevels& levels) const {
  const int own = storedBits(levels);
  return bits > 0 && own > 0 && own != bits;
}

int InputSpec::bitsOf(const SampleSource& source) const {
  return storedBits(PreparedSample(source, {preprocessing}, {}).facts().levels);
}

void InputSpec::requireBands(int count) const {
  if (count == 1 && leastBands > 1)
    throw Error(fmt::format("It is grey, and the model was trained on {}.",
                            bands == 3 ? "colour images" : countOf(bands, "band")));
  if (bands > 1 && count > 1 && count != bands)
    throw Error(fmt::format("It has {} bands, and the model was trained on {}.", count, bands));
}

InputSpec inputSpecOf(const TrainingSet& training, const Needs& needs) {
  InputSpec input{training.preprocessing(), training.kind(), needs, training.white(), 1, 1};
  input.grid = training.grid();
  input.takesAnyStack = training.task() == TaskKind::Segment;
  if (input.takesAnyStack || training.task() == TaskKind::Inspect) {
    input.spacing = medianSpacing(
        mapped(indicesBelow(training.size()), [&](int sample) { return training.geometry(sample).spacing; }));
  }
  const bool keepsBands = needs.colour && (input.kind == MediaKind::Image || input.takesAnyStack);
  if (!keepsBands || input.preprocessing.tanTriggs || training.size() == 0) return input;
  std::vector<int> bands(training.size());
  for (int sample = 0; sample < training.size(); ++sample) bands[sample] = training.bandCount(sample);
  std::ranges::sort(bands);
  input.bands = bands[bands.size() / 2];
  input.leastBands = bands.front();
  return input;
}

void saveInputSpec(const InputSpec& input, nlohmann::json& saved) {
  saved["kind"] = input.kind == MediaKind::Clip ? "clip" : "image";
  saved["white"] = whiteLevelToJson(input.white);
  saved["bands"] = input.bands;
  saved["least_bands"] = input.leastBands;
  saved["bits"] = input.bits;
  putOptional(saved, "voxel_grid", input.grid);
  if (input.spacing.known()) saved["spacing"] = input.spacing;
}

InputSpec restoreInputSpec(const nlohmann::json& saved, const Experiment& experiment) {
  requireConsistent(experiment.methods.size() == 1);
  validate(experiment.preprocessing);
  const MediaKind kind = saved.value("kind", "image") == "clip" ? MediaKind::Clip : MediaKind::Image;
  InputSpec input{experiment.preprocessing,
                  kind,
                  taskOf(experiment).methods(experiment, kind).front().needs,
                  whiteLevelFromJson(saved.at("white")),
                  saved.value("bands", 1),
                  saved.value("least_bands", 0),
                  saved.value("bits", 0),
                  getOptional<VoxelGrid>(saved, "voxel_grid"),
                  experiment.taskKind() == TaskKind::Segment};
  input.spacing = saved.value("spacing", Spacing());
  return input;
}

InputReader::InputReader(const InputSpec& input, const Dataset& dataset)
    : input_(input), dataset_(dataset), troubles_(dataset.samples.size()) {}

void InputReader::readWith(const auto& open, std::size_t index, const Job& job, const auto& use) try {
  const auto opened = std::invoke(open, input_, dataset_.samples[index].source(), job.quiet());
  const bool perhapsColourless =
      input_.leastBands == 0 && input_.bands > 1 && input_.kind == MediaKind::Image && !input_.preprocessing.tanTriggs;
  troubles_[index] = {{}, opened.scaleIsUncertain, perhapsColourless && bandsIn(opened) == 1};
  use(opened);
} catch (const Error& error) {
  troubles_[index] = {error.what()};
}

void InputReader::read(std::size_t index, const Job& job, const std::function<void(const Media&)>& use) {
  readWith(&InputSpec::open, index, job, use);
}

void InputReader::readVolume(std::size_t index, const Job& job, const std::function<void(const Volume&)>& use) {
  readWith(&InputSpec::openVolume, index, job, use);
}

InputReport InputReader::report() const {
  InputReport report{dataset_.skipped, dataset_.warnings};
  std::vector<std::string> uncertain, grey;
  for (std::size_t index = 0; const Trouble& trouble : troubles_) {
    const std::filesystem::path& path = dataset_.samples[index++].path;
    if (trouble.failure) report.skipped.push_back({path, *trouble.failure});
    if (trouble.uncertainScale) uncertain.push_back(path.string());
    if (trouble.grey) grey.push_back(path.string());
  }
  if (!uncertain.empty()) report.warnings.push_back(uncertainScaleWarning(uncertain));
  if (!grey.empty()) {
    report.warnings.push_back(fmt::format(
        "The model was trained on colour, so its answers on grey images mean little: {}.", someNames(grey)));
  }
  return report;
}

}  // namespace lbpw
