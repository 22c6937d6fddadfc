#include "core/store/manifest_file.hpp"

#include <fmt/format.h>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {
namespace {

std::string manifestPath(const std::filesystem::path& path, const std::filesystem::path& folder) {
  if (path.empty()) return {};
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  const std::filesystem::path below = whole.lexically_relative(folder);
  // "./" keeps a name such as "=1.png" from being taken for a formula, or "#1.png" for a comment.
  return csvText((below.empty() || *below.begin() == ".." ? whole : "." / below).string());
}

}  // namespace

void saveManifest(const DataSource& source, const std::filesystem::path& file, Overwrite overwrite, const Job& job) {
  // Files that are left out are still the user's.
  DataSource uncorrected = source;
  uncorrected.corrections.clear();
  RunFiles(overwrite).reads(source).reads(listDataset(uncorrected, TaskKind::Classify, job.quiet())).writes(file);
  const Dataset dataset = listDataset(source, TaskKind::Classify, job);
  const std::filesystem::path folder = std::filesystem::absolute(file).lexically_normal().parent_path();
  const bool groups = dataset.hasGroups();
  const bool split = dataset.bringsSplit();
  const bool boxes = std::ranges::any_of(dataset.samples, [](const Sample& one) { return !one.region.box.empty(); });
  const bool masks = std::ranges::any_of(dataset.samples, [](const Sample& one) { return !one.region.mask.empty(); });
  std::string table = fmt::format("path,label{}{}{}{}\n", groups ? ",group" : "", split ? ",split" : "",
                                  boxes ? ",x,y,width,height" : "", masks ? ",mask" : "");
  for (const Sample& sample : dataset.samples) {
    if (!sample.region.stack.series.empty())
      throw Error("A manifest names a DICOM series by its folder. Give that of {} a folder of its own.",
                  sample.path.string());
    const cv::Rect& box = sample.region.box;
    table += manifestPath(sample.path, folder) + "," + csvText(dataset.classes[sample.label]);
    if (groups) table += "," + csvText(sample.group);
    if (split) table += sample.role == Role::Test ? ",test" : sample.role == Role::Train ? ",train" : ",val";
    if (boxes) table += box.empty() ? ",,,," : fmt::format(",{},{},{},{}", box.x, box.y, box.width, box.height);
    if (masks) table += "," + manifestPath(sample.region.mask, folder);
    table += '\n';
  }
  writeAtomically(file, table);
}

}  // namespace lbpw
