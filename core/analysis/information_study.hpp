#pragma once

#include "core/base/number_text.hpp"
#include "core/dataset/corpus.hpp"
#include "core/pattern/pattern_space.hpp"

namespace lbpw {

struct Correlation {
  std::optional<double> value;  ///< Absent where either side does not vary.
  Interval interval{-1, 1};     ///< From Fisher's transform.
};

/// Pearson's r.
Correlation linearCorrelation(const std::vector<double>& x, const std::vector<double>& y);
/// Spearman's ρ. Equal values share their mean rank.
Correlation rankCorrelation(const std::vector<double>& x, const std::vector<double>& y);

struct StudySettings {
  PatternSpace space;
  int bits = 8;
  int trials = 100;
  std::uint64_t seed = 1;
  std::optional<int> patch;  ///< The one that is measured. If absent, all patches share the structure.
  bool operator==(const StudySettings&) const = default;

  /// `space` with one structure for `patch`, which is number `patch.value_or(0)`. Throws if it cannot be studied.
  PatternSpace studiedSpace(MediaKind kind) const;
};

/// One subset of the candidates.
struct StudyTrial {
  Structure neighbours;
  double trueInformation = 0;
  double mcmi = 0;
  double mmcmi = 0;
};

/// How well one approximation follows the true information.
struct StudyFit {
  std::optional<double> correlation;  ///< Pearson's; absent where either side does not vary.
  Interval interval;                  ///< Fisher's, over the subsets.
  double meanGap = 0;                 ///< True minus approximated.
  double shareBelow = 0;              ///< Of the trials in which it does not exceed the true value.
};

struct InformationStudy {
  StudySettings settings;
  std::vector<StudyTrial> trials;
  double positiveInteractionShare = 0;
  StudyFit mcmi;
  StudyFit mmcmi;
  std::vector<SkippedFile> skipped;
  /// What MCMI and MmCMI select on the same samples. The fits leave them out. An older project has none.
  std::vector<StudyTrial> learned;
};

/// Section 4.1 of Ren, Jiang and Yuan, on 80% of each class.
InformationStudy studyInformation(const Corpus& corpus, const StudySettings& settings, const Job& job = {});

}  // namespace lbpw
