#include "core/tasks/predictions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/csv_writer.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/names.hpp"
#include "core/dataset/labels/label_export.hpp"
#include "core/dataset/run_files.hpp"

namespace lbpw {
namespace {

namespace fs = std::filesystem;

/// `judge` fills in the prediction and returns its map.
using JudgeImage = std::function<cv::Mat(const Picture&, PixelPrediction&, const Job&)>;
using WriteMap = std::function<void(const PixelPrediction&, const cv::Mat&)>;

std::vector<fs::path> safeMapFiles(const Dataset& files, const fs::path& folder, bool scores) {
  std::vector<fs::path> paths(files.samples.size());
  if (folder.empty()) return paths;
  std::ranges::transform(files.samples, paths.begin(), &Sample::path);
  const std::string name = lowerCased(fs::weakly_canonical(folder).filename().native());
  std::vector<fs::path> maps = mapFiles(paths, folder, scores);
  std::error_code failure;
  for (std::size_t index = 0; index < maps.size(); ++index) {
    if (fs::equivalent(fs::absolute(paths[index]).parent_path(), folder, failure)) {
      throw Error(
          fmt::format("The maps would lie among the images in {}, and could overwrite them. Choose another folder.",
                      folder.native()));
    }
    const bool labels = isOneOf(name, "masks scribbles") &&
                        fs::equivalent(fs::absolute(paths[index]).parent_path() / "..", folder / "..", failure);
    if (labels && fs::exists(maps[index], failure)) {
      throw Error(fmt::format("A map would overwrite the labels in {}. Choose another folder.", maps[index].native()));
    }
    if (fs::is_symlink(maps[index], failure) || fs::is_symlink(paths[index], failure))
      refuseToOverwriteInput(maps[index], {}, files);
  }
  fs::create_directories(folder, failure);
  if (failure) throw Error(fmt::format("Cannot make the folder {}: {}.", folder.native(), failure.message()));
  return maps;
}

PixelPredictions predictEach(const PixelInput& input, const Dataset& files, const std::vector<fs::path>& maps,
                             const JudgeImage& judge, const WriteMap& write, const Job& job) {
  constexpr std::uintmax_t kSmallFile = 1 << 20;
  constexpr std::size_t kSmallFilesAtOnce = 4;
  const std::size_t count = files.samples.size();
  std::vector<PixelPrediction> found(count);
  std::vector<std::string> failures(count);
  std::vector<char> uncertain(count);
  const auto predict = [&](std::size_t index, const Job& own) {
    found[index] = {files.samples[index].path, maps[index]};
    cv::Mat map;
    try {
      bool scaleIsUncertain = false;
      map = judge(input.open(files.samples[index].source(), own.quiet(), &scaleIsUncertain), found[index], own);
      uncertain[index] = char(scaleIsUncertain);
    } catch (const Error& error) {
      failures[index] = error.what();
    }
    if (!map.empty() && !maps[index].empty()) write(found[index], map);
  };
  std::error_code unreadable;
  for (std::size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && end - first < kSmallFilesAtOnce &&
           fs::file_size(files.samples[end].path, unreadable) < kSmallFile)
      ++end;
    end = std::max(end, first + 1);
    const Job own = job.part(double(first) / double(count), double(end) / double(count));
    parallelFor(end - first, own,
                [&](std::size_t index) { predict(first + index, end - first == 1 ? own : own.quiet()); });
  }

  PixelPredictions result{{}, files.skipped, files.warnings};
  std::vector<std::string> uncertainNames;
  for (std::size_t index = 0; index < count; ++index) {
    if (uncertain[index] != 0) uncertainNames.push_back(found[index].path);
    if (!failures[index].empty()) result.skipped.push_back({found[index].path, failures[index]});
    if (failures[index].empty()) result.predictions.push_back(std::move(found[index]));
  }
  if (!uncertainNames.empty()) result.warnings.push_back(uncertainScaleWarning(uncertainNames));
  return result;
}

}  // namespace

PixelPredictions predictFiles(const Segmenter& model, const Dataset& files, const fs::path& maps, const Job& job) {
  const auto judge = [&](const Picture& picture, PixelPrediction& prediction, const Job& own) {
    cv::Mat labels = model.segment(picture, {}, own).labels;
    prediction.areas = classAreas(labels, model.legend().size());
    return labels;
  };
  const auto write = [&](const PixelPrediction& prediction, const cv::Mat& labels) {
    writeLabelImage(prediction.map, labels, model.legend(), prediction.path);
  };
  return predictEach(model.input(), files, safeMapFiles(files, maps, false), judge, write, job);
}

PixelPredictions predictFiles(const Inspector& model, const Dataset& files, const fs::path& maps, const Job& job) {
  const auto judge = [&](const Picture& picture, PixelPrediction& prediction, const Job& own) {
    const Inspection found = model.inspect(picture, own);
    prediction.score = found.score;
    if (model.isDefective(found.score)) prediction.defects = defectsIn(found.map, model.threshold());
    return found.map;
  };
  const auto write = [&](const PixelPrediction& prediction, const cv::Mat& scores) {
    writeScoreImage(prediction.map, scores, prediction.path);
  };
  return predictEach(model.input(), files, safeMapFiles(files, maps, true), judge, write, job);
}

std::string predictionsCsv(const ClassLegend& legend, const std::vector<PixelPrediction>& predictions) {
  std::string text = "path";
  for (const PixelClass& one : legend.classes) text += "," + csvText(one.name);
  for (const PixelPrediction& one : predictions) {
    text += fmt::format("\n{},{:.6f}", csvText(one.path.native()), fmt::join(areaShares(one.areas), ","));
  }
  return text + "\n";
}

std::string predictionsCsv(const Inspector& model, const std::vector<PixelPrediction>& predictions) {
  std::string text = "path,label,score,defects,defect_area\n";
  for (const PixelPrediction& one : predictions) {
    text += fmt::format("{},{},{:.4f},{},{}\n", csvText(one.path.native()), verdictOf(model, one.score), one.score,
                        one.defects.size(), defectArea(one.defects));
  }
  return text;
}

}  // namespace lbpw
