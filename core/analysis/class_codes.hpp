#pragma once

#include "core/analysis/structure_lab.hpp"

namespace lbpw {

/// A place where a code occurs.
struct CodeExample {
  int sample = 0;    ///< Into the lab's corpus.
  std::string name;  ///< Of its file.
  cv::Point pixel;   ///< In the sample at the scale of the patch.
  int frame = 0;
  /// The square about the pixel: CV_8UC1, or BGR where the pool tests colour. A clip's frames stand side by side.
  cv::Mat surroundings;
};

struct TellingCode {
  std::uint32_t code = 0;
  double share = 0;       ///< Of the class's pixels; every sample weighs the same.
  double otherShare = 0;  ///< The same among those that it is set against.
  double bits = 0;        ///< p log₂(p / q) of the two shares: its term of their Kullback–Leibler divergence.
  /// Drawn at random, each from another sample of the class that has at least half of `share`.
  std::vector<CodeExample> examples;
};

struct ClassCodeOptions {
  int label = 0;
  std::optional<int> against;  ///< If absent, all other classes.
  int codes = 5;
  int examples = 8;
  bool operator==(const ClassCodeOptions&) const = default;
};

struct ClassCodes {
  PatternSpace space;
  Structure structure;
  int index = 0;  ///< Of the structure in `space`.
  std::string className;
  std::optional<std::string> otherName;
  int samples = 0;  ///< Counted of the class, and of the others.
  int otherSamples = 0;
  std::vector<TellingCode> codes;  ///< Those commoner in the class, the most telling first.
};

/// The codes that speak for a class, from a few hundred of the lab's samples on each side. Of a ternary structure, the
/// upper codes. Throws if either side has no sample to learn from.
ClassCodes classCodes(const StructureLab& lab, const Structure& structure, int index, const ClassCodeOptions& options,
                      const Job& job = {});

}  // namespace lbpw
