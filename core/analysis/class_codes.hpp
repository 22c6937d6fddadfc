#pragma once

#include "core/analysis/structure_lab.hpp"
#include "core/pattern/code_counts.hpp"

namespace lbpw {

/// One frame of one sample under one structure, at the scale of the patch that it belongs to.
struct CodeView {
  cv::Mat grey;    ///< CV_8UC1, the centres only.
  cv::Mat codes;   ///< CV_32SC1, of the same size.
  cv::Rect patch;  ///< The centres that `histogram` counts.
  CodeCounts histogram;
  int bits = 0;
  cv::Mat counted;  ///< CV_8UC1, of the same size: 0 where the sample's mask leaves a centre out. Empty if none.
  Picture around;   ///< All that the codes read: the frames about the chosen one, with their margins.

  bool counts(cv::Point centre) const {
    return patch.contains(centre) && (counted.empty() || counted.at<std::uint8_t>(centre) != 0);
  }
};

/// `sample` indexes `lab.corpus()`. `frame` moves to the nearest that has centres. Ternary shows the upper code.
CodeView viewCodes(const StructureLab& lab, int sample, int frame, const Structure& structure, int index,
                   const Job& job = {});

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
