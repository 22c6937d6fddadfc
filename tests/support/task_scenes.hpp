#pragma once

#include <fstream>

#include "core/codecs/image_writer.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {

/// A small dataset of a task, in a layout that names it, as `part0_a.png`, `part0_b.png`, `part1_a.png` and so on. With
/// `duplicates`, each b is its a, mirrored and brightened. The compiler asks for a case for each new task.
inline void writeTaskScenes(TaskKind task, const std::filesystem::path& root, int parts, bool duplicates = false,
                            int seed = 0) {
  const cv::Size size(48, 48);
  for (int index = 0; index < 2 * parts; ++index) {
    const int part = index / 2;
    const int own = seed + (duplicates ? part : index);
    const std::string stem = "part" + std::to_string(part) + (index % 2 == 0 ? "_a" : "_b");
    const auto write = [&](const std::string& name, cv::Mat pixels, bool isImage) {
      if (duplicates && index % 2 == 1) cv::flip(pixels + (isImage ? 6 : 0), pixels, 1);
      create_directories((root / name).parent_path());
      writeImage(root / name, pixels);
    };
    const bool second = part % 3 == 2;
    switch (task) {
      case TaskKind::Classify:
        write((second ? "along/" : "across/") + stem + ".png",
              streaks(size, second ? cv::Size(1, 4) : cv::Size(4, 1), own), true);
        break;
      case TaskKind::Regress:
        write("images/" + stem + ".png", streaks(size, {1 + 2 * (part % 3), 1}, own), true);
        std::ofstream(root / "lengths.csv", std::ios::app)
            << (index == 0 ? "path,length\n" : "") << "images/" << stem << ".png," << 1 + 2 * (part % 3) << '\n';
        break;
      case TaskKind::Segment:
        write("images/" + stem + ".png", twoTextures(discMask(size), own), true);
        write("masks/" + stem + ".png", discMask(size), false);
        break;
      case TaskKind::Inspect:
        write((second ? "spot/" : "good/") + stem + ".png",
              streaks(size, {3, 1}, own) - (second ? 12 : 0) * discMask(size), true);
        if (second) write("ground_truth/spot/" + stem + "_mask.png", discMask(size) * 255, false);
    }
  }
}

}  // namespace lbpw::testing
