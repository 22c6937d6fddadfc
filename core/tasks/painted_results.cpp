#include "core/tasks/painted_results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/dataset/labels/label_export.hpp"

namespace lbpw {

SelectorTrial trySelector(const PixelCorpus& data, const Painting& painting, const CodeSettings& codes,
                          const Job& job) {
  const Segmenter model =
      Segmenter::train(paintedPictures(TaskKind::Segment, data, painting), {codes}, job.part(0, 0.8));
  SelectorTrial trial{codes};
  const std::vector<TextureCodes::Chosen>& structures = model.codes().structures();
  for (const TextureCodes::Chosen& chosen : structures)
    trial.information += chosen.information / double(structures.size());
  trial.heldOutIou = std::ranges::find(model.validation(), model.plan(), &PlanScore::plan)->meanIou;

  const std::vector<int> images = unpaintedTests(data, painting);
  LabelledPictures tests = data.forTesting(images, model.input());
  tests.legend = painting.legend;
  tests.labels = [&](int index) { return storedLabels(data, painting, images[index]); };
  SegmentResult result{
      .codes = codes, .plans = {model.plan()}, .images = testSegmenter(model, tests, job.part(0.8, 1))};
  if (!result.images.empty()) trial.tested = summarised(std::move(result), 1);
  return trial;
}

std::vector<std::filesystem::path> scribbleFiles(const PixelCorpus& data, const Painting& painting,
                                                 const std::filesystem::path& folder) {
  const std::vector<std::string> names = paintedPictures(TaskKind::Segment, data, painting).names;
  std::vector<std::filesystem::path> files = mapFiles({names.begin(), names.end()}, folder / "scribbles", false);
  files.push_back(folder / kClassNamesFile);
  return files;
}

void writeScribbles(const PixelCorpus& data, const Painting& painting, const std::filesystem::path& folder,
                    const Job& job) {
  ClassLegend legend{painting.legend.classes, MaskCoding::Palette};
  for (int label = 0; label < legend.size(); ++label) legend.classes[label].value = label + 1;
  std::error_code failure;
  create_directories(folder / "scribbles", failure);
  if (failure) throw Error(fmt::format("Cannot write into {}: {}.", folder.native(), failure.message()));
  const LabelledPictures pictures = paintedPictures(TaskKind::Segment, data, painting);
  const std::vector<std::filesystem::path> files = scribbleFiles(data, painting, folder);
  for (int index = 0; index < pictures.size(); ++index) {
    job.report(double(index) / pictures.size());
    writeLabelImage(files[index], pictures.labels(index), legend, pictures.names[index], MadeBy::User);
  }
  writeClassNames(files.back(), legend);
}

}  // namespace lbpw
