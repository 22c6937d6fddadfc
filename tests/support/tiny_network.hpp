#pragma once

#include <filesystem>
#include <map>
#include <opencv2/core.hpp>
#include <string>

namespace lbpw::testing {

/// A network of one layer: `kChannels` random filters on patches of 8×8 pixels, rectified. It is written as exporters
/// write theirs.
struct TinyNetwork {
  static constexpr int kChannels = 12;
  static constexpr int kPatch = 8;
  /// Tokens start with the mean of the others. A vector is that mean.
  enum class Output { Map, Tokens, Vector };

  Output output = Output::Map;
  int side = 0;  ///< Of its input; 0 for any.
  int batch = 0;
  bool channelsLast = false;  ///< Of the input, and of a map.
  bool takesBytes = false;
  std::string weightFile;  ///< Where the filters are kept, if not in the file itself.
  std::map<std::string, std::string> metadata;
  int seed = 1;

  /// A row for each filter, in the order channel, row, column.
  cv::Mat1f filters() const;
  std::string bytes() const;
  /// Writes any `weightFile` too. Returns `file`.
  std::filesystem::path write(const std::filesystem::path& file) const;
};

/// An ONNX file that hands on a list of numbers.
std::string networkOfNoImages();

/// Whether tests can run networks. scripts/test installs the runtime and names it, and then they must.
bool hasOnnxRuntime();

}  // namespace lbpw::testing
