#include "core/tasks/painted_results.hpp"

#include "core/codecs/image_writer.hpp"
#include "core/dataset/labels/label_export.hpp"

namespace lbpw {

std::vector<std::filesystem::path> scribbleFiles(const Corpus& data, const Painting& painting,
                                                 const std::filesystem::path& root,
                                                 const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const int image : paintedCorpus(data, painting).learnableSamples()) {
    const std::filesystem::path& path = data.dataset().samples[image].path;
    std::filesystem::path name = path.lexically_relative(root / "images");
    if (name.empty() || *name.begin() == "..") name = path.lexically_relative(root);
    if (name.empty() || *name.begin() == "..") name = path.filename();
    const char* extension = isGeoreferenced(path) ? ".tif" : ".png";
    std::filesystem::path file = (folder / "scribbles" / name).replace_extension(extension);
    // Loose images may share a name.
    if (std::ranges::count(files, file) > 0)
      file = (folder / "scribbles" / path.parent_path().filename() / path.filename()).replace_extension(extension);
    files.push_back(file);
  }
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
