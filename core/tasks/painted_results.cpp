#include "core/tasks/painted_results.hpp"

#include "core/dataset/labels/label_export.hpp"

namespace lbpw {

std::vector<std::filesystem::path> scribbleFiles(const Corpus& data, const Painting& painting,
                                                 const std::filesystem::path& root,
                                                 const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const int image : paintedCorpus(data, painting).learnableSamples())
    files.push_back(data.dataset().samples[image].path);
  files = mapFiles(files, folder / "scribbles", false);
  files.push_back(folder / kClassNamesFile);
  return files;
}

void writeScribbles(const Corpus& data, const Painting& painting, const std::filesystem::path& root,
                    const std::filesystem::path& folder, const Job& job) {
  ClassLegend legend{painting.legend.classes, MaskCoding::Palette};
  for (int label = 0; label < legend.size(); ++label) legend.classes[label].value = label + 1;
  const Corpus painted = paintedCorpus(data, painting);
  const std::vector<int> taught = painted.learnableSamples();
  const std::vector<std::filesystem::path> files = scribbleFiles(data, painting, root, folder);
  for (std::size_t index = 0; index < taught.size(); ++index) {
    job.report(double(index) / double(taught.size()));
    const Sample& sample = painted.dataset().samples[taught[index]];
    const Shape shape = data.shape(taught[index]);
    makeFolder(files[index].parent_path());
    writeLabelImage(files[index], sample.pixelLabels->read({shape.width, shape.height}), legend, sample.path,
                    MadeBy::User);
  }
  writeClassNames(files.back(), legend);
}

}  // namespace lbpw
