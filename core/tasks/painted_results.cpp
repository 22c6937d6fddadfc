#include "core/tasks/painted_results.hpp"

#include "core/dataset/labels/label_export.hpp"

namespace lbpw {

void writeScribbles(const Corpus& data, const Painting& painting, const std::filesystem::path& folder, RunFiles run,
                    const Job& job) {
  ClassLegend legend{painting.legend.classes, MaskCoding::Palette};
  for (int label = 0; label < legend.size(); ++label) legend.classes[label].value = label + 1;
  const Corpus painted = paintedCorpus(data, painting);
  const std::vector<int> taught = painted.learnableSamples();
  std::vector<std::filesystem::path> images(taught.size());
  std::ranges::transform(taught, images.begin(), [&](int image) { return data.dataset().samples[image].path; });
  const std::vector<std::filesystem::path> files = mapFiles(images, folder / "scribbles", false);
  run.reads(data.dataset()).writesInto(folder / "scribbles");
  for (const std::filesystem::path& file : files) run.writes(file, OutputKind::Labels);
  run.writes(folder / kClassNamesFile, OutputKind::Labels);

  makeFolder(folder / "scribbles");
  for (std::size_t index = 0; index < files.size(); ++index) {
    job.report(double(index) / double(files.size()));
    const Shape shape = data.shape(taught[index]);
    const cv::Mat labels = painted.dataset().samples[taught[index]].pixelLabels->read({shape.width, shape.height});
    writeLabelImage(files[index], labels, legend, images[index], MadeBy::User);
  }
  writeClassNames(folder / kClassNamesFile, legend);
}

}  // namespace lbpw
