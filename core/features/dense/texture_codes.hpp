#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/base/job.hpp"
#include "core/features/dense/code_settings.hpp"
#include "core/image/picture.hpp"
#include "core/pattern/dense_pooling.hpp"
#include "core/pattern/pattern_space.hpp"

namespace lbpw {

/// Pixels of one picture, and their classes.
struct LabelledCentres {
  Picture picture;
  std::vector<cv::Point> places;
  std::vector<int> labels;
};

enum class CodeUse {
  Regions,  ///< A structure for each scale and kind of bit, and for each scale of each colour; and the tints.
  Flaws,    ///< A structure for each scale, of bits that are seldom 1 on a good surface.
};

/// How many pixels away a pixel can change a cell's histograms.
constexpr int kCodeReach = 16;

/// Small structures from the wide pool, each chosen within one part of it, so that together they cover it.
class TextureCodes {
 public:
  struct Chosen {
    Structure structure;
    std::vector<double> gains;  ///< Bits of information that each neighbour adds under the selector's criterion.
    double information = 0;     ///< Bits that the whole code of one pixel says about its class.
    bool operator==(const Chosen&) const = default;
  };

  static TextureCodes learn(std::span<const LabelledCentres> centres, CodeUse use, const CodeSettings& settings,
                            std::uint64_t seed, const Job& job);

  const std::vector<Chosen>& structures() const { return structures_; }
  /// Of all histograms together; 0 if there are no codes.
  int bins() const;
  /// The picture's sides are multiples of a cell's.
  CellHistograms count(const Picture& picture) const;

  nlohmann::json save() const;
  static TextureCodes restore(const nlohmann::json& saved, int bandCount);

 private:
  PatternSpace space_;
  std::vector<Chosen> structures_;
  /// For each band's difference from the grey, the levels that part its bins.
  std::vector<std::vector<float>> tintSteps_;
};

/// For instance "scale 2, magnitude" or "scale 4, red-green".
std::string partOfPool(const Structure& structure);

}  // namespace lbpw
