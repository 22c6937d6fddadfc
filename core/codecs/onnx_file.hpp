#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lbpw {

/// ONNX's numbers for the element types that we feed or read.
enum class OnnxType { Other = 0, Float = 1, Byte = 2, Half = 10, Double = 11 };

/// An input or an output.
struct OnnxPort {
  std::string name;
  OnnxType type = OnnxType::Other;
  std::vector<std::int64_t> shape;  ///< A length that is free is not positive.
};

/// What an ONNX file says of itself.
struct OnnxFile {
  std::vector<OnnxPort> inputs;  ///< Those that must be given.
  std::vector<OnnxPort> outputs;
  std::map<std::string, std::string> metadata;  ///< Keys are in lower case.
  std::vector<std::filesystem::path> parts;     ///< The file, and then those that hold its weights.
  std::string hash;                             ///< XXH128 of all parts, in hexadecimal.
};

/// Throws the cause, without the path, if the file is no ONNX model or keeps weights outside its folder.
OnnxFile readOnnxFile(const std::filesystem::path& file);
/// The other files that hold its weights; none if it cannot be read.
std::vector<std::filesystem::path> onnxWeightFiles(const std::filesystem::path& file);

}  // namespace lbpw
