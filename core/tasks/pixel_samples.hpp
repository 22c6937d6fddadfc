#pragma once

#include "core/dataset/dataset.hpp"

namespace lbpw {

/// Writes the built-in sample of a task, whose files it may replace. Refuses a folder that holds anything else.
/// For segmenting: mosaics of four generated textures, the first with one stroke a class and the tests with masks.
/// For inspecting: a generated weave in MVTec's layout, with holes, stains and pulled threads among its tests.
/// For regressing: heaps of grains, and a manifest of their sizes.
void writePixelSample(TaskKind task, const std::filesystem::path& folder, std::uint64_t seed = 1, const Job& job = {});
/// The same for measuring: bright particles in a matrix, the first image with strokes and the tests with masks.
void writeParticleSample(const std::filesystem::path& folder, std::uint64_t seed = 1, const Job& job = {});
/// The same for volumes of rods and grains. To classify: some of each. To segment: both in one volume, with strokes on
/// three sections, and a second volume with a mask.
void writeSolidsSample(TaskKind task, const std::filesystem::path& folder, std::uint64_t seed = 1, const Job& job = {});

}  // namespace lbpw
