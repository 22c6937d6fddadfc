#include "core/tasks/painted_results.hpp"

#include <set>

#include "core/codecs/folder_walk.hpp"
#include "core/dataset/labels/label_export.hpp"

namespace lbpw {

std::vector<std::filesystem::path> scribbleFiles(const Corpus& data, const Painting& painting,
                                                 const std::filesystem::path& root,
                                                 const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::set<std::filesystem::path> taken;
  for (const int image : paintedCorpus(data, painting).learnableSamples()) {
    const std::filesystem::path& path = data.dataset().samples[image].path;
    std::filesystem::path name = path.lexically_relative(root / "images");
    if (name.empty() || *name.begin() == "..") name = path.lexically_relative(root);
    if (name.empty() || *name.begin() == "..") name = path.filename();
    const Geometry& geometry = data.geometry(image);
    const std::string extension = geometry.frames() > 1   ? volumeExtension(geometry)
                                  : isGeoreferenced(path) ? ".tif"
                                                          : ".png";
    std::filesystem::path file = folder / "scribbles" / name.parent_path() / (sampleStem(path) + extension);
    // Loose images may share a name. It then gets as many of their folders as tell them apart.
    fs::path tail = file.filename();
    for (fs::path above = fs::absolute(path).lexically_normal(); !taken.insert(file).second;) {
      above = above.parent_path();
      tail = (above.has_filename() ? above.filename() : fs::path("other")) / tail;
      file = folder / "scribbles" / tail;
    }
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
    const SectionStore labels = painted.sectionLabels(taught[index]);
    const auto supply = [&](const SectionSink& sink) {
      for (int frame = 0; frame < labels.count(); ++frame) sink(labels.at(frame));
    };
    makeFolder(files[index].parent_path());
    if (labels.count() > 1)
      writeLabelVolume(files[index], data.geometry(taught[index]), legend, supply, MadeBy::User);
    else
      writeLabelImage(files[index], labels.at(0), legend, data.dataset().samples[taught[index]].path, MadeBy::User);
  }
  writeClassNames(files.back(), legend);
}

}  // namespace lbpw
