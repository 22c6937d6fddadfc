#include "core/tasks/inspect/patch_memory.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/features/dense/tiles.hpp"

namespace lbpw {
namespace {

constexpr int kPatchesOfHalf = 4096;

Matrix unitPatches(const cv::Mat& rows) {
  Matrix unit = Eigen::Map<const Matrix>(rows.ptr<float>(), rows.rows, rows.cols);
  for (auto row : unit.rowwise()) row.normalize();
  return unit;
}

/// Some of the cells that count, in a few of the picture's windows.
cv::Mat drawnPatches(const FrozenNetwork& network, const Picture& part, int count, Random& random, const Job& job) {
  constexpr int kLeastOfWindow = 16;
  std::vector<NetworkWindow> windows = filtered(network.windowsOf(sizeOf(part)), [&](const NetworkWindow& window) {
    return part.mask.empty() || cv::countNonZero(part.mask(window.core)) > 0;
  });
  random.shuffle(windows);
  windows.resize(std::min<std::size_t>(windows.size(), count / kLeastOfWindow + 1));
  cv::Mat drawn;
  for (const NetworkWindow& window : windows) {
    job.throwIfCancelled();
    const cv::Mat rows = network.dense(part, window, DenseUse::Surfaces);
    const cv::Mat1f counted =
        part.mask.empty() ? cv::Mat() : resampled(cv::Mat1f(part.mask(window.outer)), window.grid);
    std::vector<int> cells = indicesWhere(rows.rows, [&](int cell) { return counted.empty() || counted(cell) > 0; });
    random.shuffle(cells);
    cells.resize(std::min(cells.size(), count / windows.size() + 1));
    for (const int cell : cells) drawn.push_back(rows.row(cell));
  }
  return drawn;
}

}  // namespace

PatchMemory::PatchMemory(FrozenNetwork network, const std::function<Picture(std::size_t)>& partOf,
                         const std::vector<int>& halves, std::uint64_t seed, const Job& job)
    : network_(std::move(network)) {
  const std::vector<int> sizes = sizesOfClasses(halves, 2);
  std::vector<cv::Mat> drawn(halves.size());
  parallelFor(halves.size(), job, [&](std::size_t image) {
    Random random(deriveSeed(seed, "patches", image));
    drawn[image] = drawnPatches(network_, partOf(image), kPatchesOfHalf / sizes[halves[image]], random, job);
  });
  std::array<cv::Mat, 2> rows;
  for (std::size_t image = 0; image < halves.size(); ++image) rows.at(halves[image]).push_back(drawn[image]);
  for (const int half : {0, 1}) {
    if (rows[half].empty()) throw Error("Too few pixels of the good images count for the network.");
    halves_[half] = unitPatches(rows[half]);
    roundToSteps(halves_[half], steps_[half] = roundingSteps(halves_[half]));
  }
}

PatchMemory::PatchMemory(const nlohmann::json& saved) : network_(FrozenNetwork::restore(saved.at("network"))) {
  for (const int half : {0, 1}) {
    const nlohmann::json& patches = saved.at("patches").at(half);
    halves_[half] = unpackMatrix(patches);
    steps_[half] = unpackRowVector(patches.at("steps"));
    requireConsistent(halves_[half].rows() > 0 && halves_[half].cols() == network_.denseCount(DenseUse::Surfaces));
  }
}

void PatchMemory::save(nlohmann::json& saved) const {
  saved["network"] = network_.save();
  saved["patches"] = {packRounded(halves_[0], steps_[0]), packRounded(halves_[1], steps_[1])};
}

cv::Mat PatchMemory::distancesIn(const Picture& part, std::optional<int> half, const Job& job) const {
  const std::vector<int> asked = half ? std::vector{*half} : std::vector{0, 1};
  const auto distances = [&](const cv::Mat& rows) {
    const Matrix patches = unitPatches(rows);
    cv::Mat found(rows.rows, 1, CV_32F, cv::Scalar(100));
    for (const int one : asked) {
      const Matrix cosines = patches * halves_.at(one).transpose();
      Eigen::Map<Eigen::VectorXf>(found.ptr<float>(), rows.rows) -=
          cosines.rowwise().maxCoeff() * (100 / float(asked.size()));
    }
    return found;
  };
  return network_.denseMaps(part, {{}, sizeOf(part)}, DenseUse::Surfaces, 1, distances, job).front();
}

}  // namespace lbpw
