#include "core/tasks/experiment.hpp"
#include <array>

namespace lbpw {

const std::vector<SweepInfo>& allSweeps() {
  using Kind = Sweep::Kind;
  static const std::vector<SweepInfo> sweeps{
      {Kind::Bits, "bits", "Neighbours in the structure (m)", {2, 4, 6, 8, 10, 12}},
      {Kind::TrainPerClass, "train", "Training samples a class", {3, 6, 12, 23, 46}},
      {Kind::Rotation, "rotation", "Rotation of the test images (degrees)", {0, 15, 30, 45, 60, 75, 90}},
      {Kind::Noise, "noise", "Noise in the test images (σ, grey levels)", {0, 1, 2, 4, 8, 16}},
      {Kind::Blur, "blur", "Blur of the test images (σ, pixels)", {0, 0.5, 0.75, 1, 1.5}},
      {Kind::Gamma, "gamma", "Gamma of the test images", {0.5, 0.7, 1, 1.4, 2}},
  };
  return sweeps;
}

TaskSettings defaultSettingsOf(TaskKind task) {
  return std::array<TaskSettings, 3>{ClassifyTask(), SegmentTask(), InspectTask()}.at(std::size_t(task));
}

const SweepInfo& infoOf(Sweep::Kind kind) { return allSweeps()[int(kind)]; }

}  // namespace lbpw
